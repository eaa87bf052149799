"""Beyond the papers: `auto` against its peers, and the benchmark of speed."""
