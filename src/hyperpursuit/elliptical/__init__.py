"""Ellipsoidally symmetric densities c·f(u), with u² = (x − μ)ᵀA(x − μ) (Haralick, 1977)."""

from hyperpursuit.elliptical.custom import Custom
from hyperpursuit.elliptical.form import Form
from hyperpursuit.elliptical.named import Gamma, Normal, PearsonII, PearsonVII

__all__ = ["Custom", "Form", "Gamma", "Normal", "PearsonII", "PearsonVII"]
