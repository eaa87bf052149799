"""What the workflow runs: the two papers, and our own comparisons."""
