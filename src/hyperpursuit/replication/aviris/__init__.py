"""Jimenez & Landgrebe (1998) on a real scene, and the studies that explain the results."""
