"""The report, the notebooks' pages, and the tables that the docs quote."""
