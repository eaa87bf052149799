"""The ledger of claims. Every verdict is computed from the result tables."""
