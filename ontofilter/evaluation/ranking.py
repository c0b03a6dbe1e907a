"""How good a ranked list of an article's terms is."""

from collections.abc import Hashable, Sequence, Set

from ontofilter.evaluation.counts import share


def precision_at(cut_off: int, ranked: Sequence[Hashable], gold: Set[Hashable]) -> float:
    """The cut-off is capped at the number of gold terms. A list that is shorter than that has misses at its end."""
    cut_off = min(cut_off, len(gold))
    return share(sum(term in gold for term in ranked[:cut_off]), cut_off)


def average_precision(ranked: Sequence[Hashable], gold: Set[Hashable]) -> float:
    """Each term counts at its first rank only, and a gold term that is not in the list counts as 0."""
    ranks = [rank for rank, term in enumerate(dict.fromkeys(ranked), 1) if term in gold]
    return share(sum(found / rank for found, rank in enumerate(ranks, 1)), len(gold))
