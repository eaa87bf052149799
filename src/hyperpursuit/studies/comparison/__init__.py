"""Beyond the papers: `auto` against its peers."""
