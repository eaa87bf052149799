"""Scenes, labels, features, class scores and mapping, on arrays: no files or scikit-learn."""
