"""A curator's decisions: read from a review file, and obeyed over the model."""

from ontofilter.decisions.decisions import ConceptOf, Decisions

__all__ = ["ConceptOf", "Decisions"]
