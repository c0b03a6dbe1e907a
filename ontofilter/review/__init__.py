"""From annotated documents to a ranked list of terms on which a curator decides."""

from ontofilter.review.output import write_review
from ontofilter.review.ranking import Review, rank
from ontofilter.review.term import Term

__all__ = ["Review", "Term", "rank", "write_review"]
