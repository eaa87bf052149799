"""How honest the estimate and the confidence are, and how many labels `suggest` saves."""
