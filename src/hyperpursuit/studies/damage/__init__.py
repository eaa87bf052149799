"""The damage in the public Indian Pines cube: its evidence, and what it does to results."""
