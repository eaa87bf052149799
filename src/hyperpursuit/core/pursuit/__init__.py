"""Parametric projection pursuit."""
