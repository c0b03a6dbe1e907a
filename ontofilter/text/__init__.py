"""Tokens, their normal forms, and short forms."""
