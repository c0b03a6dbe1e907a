"""Compare predictions with gold."""
