"""Scenes, labels, maps and models as files."""
