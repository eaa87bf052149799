"""The default method, which has no settings."""
