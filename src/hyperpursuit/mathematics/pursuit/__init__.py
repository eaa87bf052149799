"""Parametric projection pursuit: one feature from each group of adjacent bands."""
