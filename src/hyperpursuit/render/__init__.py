"""Figures, tables, pages and sentences."""
