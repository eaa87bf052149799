"""Whole methods, fitted to an image and mapped over it in blocks: features, scores, neighbours."""
