"""Terminologies, dictionaries compiled from them, and matching."""
