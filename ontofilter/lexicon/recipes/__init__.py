"""Recipes: where a public terminology is published, which of its names to keep, and how it joins the others."""
