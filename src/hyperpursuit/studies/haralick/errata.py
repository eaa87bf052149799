"""The errata of Haralick (1977), each put to a numerical test."""

from collections.abc import Callable
from math import comb, gamma, sqrt
from typing import Any

import numpy as np
import pandas as pd
from scipy import integrate, optimize, stats

from hyperpursuit.elliptical import Normal
from hyperpursuit.elliptical.approximations import (
    bahadur_bounds,
    bahadur_formula,
    binomial_radius_cdf,
)
from hyperpursuit.studies.haralick import forms
from hyperpursuit.studies.haralick.tables import BOUNDS, COVARIANCE_SCALES
from hyperpursuit.studies.verdicts import Erratum

_BOUND = "Section “Correct classification bound”"


def errata() -> pd.DataFrame:
    """Return one row an erratum."""
    return pd.DataFrame([*_misprints(), *_missing_conditions()])


def _misprints() -> list[Erratum]:
    normal, student, heavy = forms.normal(), forms.pearson7(5), forms.pearson7(3)
    laplace, uniform = forms.gamma(1), forms.pearson2(0)
    rising = forms.Example(heavy.form, lambda u: (1 + u**2) ** 3)
    unrooted = forms.Example(normal.form, lambda u: normal.f(u**2))
    c = np.exp(Normal().log_normalizer(1))
    return [
        Erratum(
            "H1", "error", "Section “Covariance matrix”",
            "The covariance scale of Pearson VII",
            r"$s=\frac{1}{\Gamma(m-N/2-1)}$", r"$s=\frac{1}{2m-N-2}$",
            "s at N = 2, m = 5",
            1 / gamma(5 - 2 / 2 - 1), student.form.covariance_scale(2),
            student.covariance_scale(2),
        ),
        Erratum(
            "H2", "error", "Table 1",
            "The covariance scale of the gamma form",
            r"$s=\frac{(N+m-1)(N+m-2)}{N}$", r"$s=\frac{(N+k-1)(N+k)}{N}$",
            "s at N = 2, k = 1",
            COVARIANCE_SCALES["gamma"].value(laplace, 2, 0), laplace.form.covariance_scale(2),
            laplace.covariance_scale(2),
        ),
        Erratum(
            "H3", "scan", "Table 1",
            "The covariance scale of Pearson II",
            r"$s=\frac{1}{2m+N+1}$", r"$s=\frac{1}{2m+N+2}$",
            "s at N = 1, m = 0, which is the uniform law",
            COVARIANCE_SCALES["pearson2"].value(uniform, 1, 0), uniform.form.covariance_scale(1),
            uniform.covariance_scale(1),
        ),
        Erratum(
            "H4", "error", "Table 2, and the text before it",
            "The divisor of the Pearson VII bound",
            r"$\frac{\Gamma(N/2)\,\Gamma(m)}{\Gamma(N/2+m)}$",
            r"$\frac{\Gamma(N/2)\,\Gamma(m-N/2)}{\Gamma(m)}$",
            "the bound at N = 2, m = 3, r0 = 4",
            BOUNDS["pearson7"].value(heavy, 2, 4), float(heavy.form.accuracy_bound(2, 4)),
            heavy.bound(2, 2),
        ),
        Erratum(
            "H5", "scan", "Table 2, and the text before it",
            "The upper limits of the bound's integrals",
            r"$r_0^2/2$, $r_0^2$ and $r_0^2/4+r_0^2$", r"$r_0/2$, $r_0/2$ and $r_0^2/(4+r_0^2)$",
            "the gamma bound at N = 2, k = 1, r0 = 4",
            BOUNDS["gamma"].value(laplace, 2, 4), float(laplace.form.accuracy_bound(2, 4)),
            laplace.bound(2, 2),
        ),
        Erratum(
            "H6", "scan", "Table 2",
            "The sign of the Pearson VII exponent",
            r"$(1+u^2)^{m}$", r"$(1+u^2)^{-m}$",
            "the probability that u < 1, at N = 2, m = 3, with Table 1's constant",
            rising.moment(1, 1) / heavy.moment(1), float(heavy.form.radius_cdf(2, 1)),
            heavy.moment(1, 1) / heavy.moment(1),
        ),
        Erratum(
            "H7", "scan", _BOUND,
            "The determinant in the general density",
            r"$\det(A)^{-1/2}$", r"$\det(A)^{1/2}$",
            "the normal c at N = 1, A = 4",
            c / sqrt(4), c * sqrt(4), 1 / _integral(lambda x: normal.f(sqrt(4 * x * x))),
        ),
        Erratum(
            "H8", "scan", "Sections “Normalization constant” and “Covariance matrix”",
            "Slips of notation in the derivations",
            r"$f(z^Tz)$ and $E[x^Tx]$", r"$f((z^Tz)^{1/2})$ and $E[xx^T]$",
            "the normal c at N = 1",
            unrooted.normalizer(1), c, stats.norm.pdf(0),
        ),
    ]  # fmt: skip


def _missing_conditions() -> list[Erratum]:
    peaked, odd, student = forms.gamma(5), forms.pearson7(4), forms.pearson7(5)
    larger_density = _integral(lambda x: max(peaked.f(abs(x)), peaked.f(abs(x - 2))))
    subsets = [(2, 3.0), (20, 4.0)]
    by_distance = max(subsets, key=lambda subset: subset[1])
    return [
        Erratum(
            "H9", "condition", "Tables 1 and 2",
            "The gamma form among the decreasing forms",
            r"$u^{k-1}e^{-u}$, $u\ge 0$", r"It decreases only if $k\le 1$",
            "the best possible accuracy at N = 1, k = 5, r0 = 2",
            float(peaked.form.accuracy(1, 2)), _likelihood_rule_accuracy(peaked, 2),
            peaked.normalizer(1) * larger_density / 2,
        ),
        Erratum(
            "H10", "condition", _BOUND,
            "The Pearson VII bound as a binomial tail",
            r"$p_1\ge\frac{1}{2}+\frac{1}{2}P(x\ge N/2)$", "$N$ must be even and $m$ whole",
            "the probability that u < 1, at N = 3, m = 4",
            float(binomial_radius_cdf(3, 4, 1)), float(odd.form.radius_cdf(3, 1)),
            odd.moment(2, 1) / odd.moment(2),
        ),
        Erratum(
            "H11", "condition", _BOUND,
            "Bahadur's bounds on a binomial tail",
            r"The factor $\frac{(1-p)(k+1)}{k+1-(N+1)p}$",
            r"It needs $Np<k\le N$; otherwise bound the complement",
            "an upper bound on 5 or more heads in 20 tosses",
            float(bahadur_formula(20, 0.5, 5)[1]), bahadur_bounds(20, 0.5, 5)[1],
            sum(comb(20, k) for k in range(5, 21)) / 2**20, "at least",
        ),
        Erratum(
            "H12", "condition", _BOUND,
            "The name of the distance r0",
            "“$r_0$, the Mahalanobis distance”", r"That is $r_0/\sqrt{s}$, so it needs $s=1$",
            "that distance for Pearson VII at N = 2, m = 5, r0 = 1",
            1.0, 1 / sqrt(student.form.covariance_scale(2)), 1 / sqrt(student.covariance_scale(2)),
        ),
        Erratum(
            "H13", "remark", _BOUND,
            "Selecting features by r0, and not by the bound",
            "$r_0$ as the basis for selecting features",
            "That is right. The bound itself cannot rank sets of different sizes",
            "the accuracy of the set that r0 picks from N = 2, r0 = 3 and N = 20, r0 = 4",
            np.nan, float(Normal().accuracy(*by_distance)),
            max(stats.norm.cdf(r0 / 2) for _, r0 in subsets),
        ),
    ]  # fmt: skip


def _integral(function: Callable[[Any], Any]) -> float:
    return integrate.quad(function, -60, 60, points=[0, 1, 2], epsabs=0, epsrel=1e-11, limit=500)[0]


def _likelihood_rule_accuracy(example: forms.Example, r0: float) -> float:
    """For a peaked f in one dimension, the densities cross at r0/2 and once beyond each mean."""
    outer = optimize.brentq(lambda x: example.f(x) - example.f(x - r0), r0, 60, xtol=1e-14)
    left, middle, right = example.form.radius_cdf(1, [outer - r0, r0 / 2, outer]) / 2
    # The class at 0 wins left of r0 − outer, and between r0/2 and outer.
    return float(0.5 - left + right - middle)
