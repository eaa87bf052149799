"""Jimenez & Landgrebe (1998), sections II and III: geometry and simulations."""
