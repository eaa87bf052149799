"""Jimenez & Landgrebe (1998): every figure and table, the side studies and the claims."""
