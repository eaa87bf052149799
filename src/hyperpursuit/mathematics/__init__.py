"""The methods, on arrays. No files, plots or scikit-learn, which is slow to import."""
