"""Haralick (1977): his two tables, the claims in his text, and the errata."""
