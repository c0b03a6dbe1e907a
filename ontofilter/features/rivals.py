"""Features that compare a span with others: those that overlap it, repeat it, or define it."""

import numpy as np

from ontofilter.arrays import Array, among, compiled, join
from ontofilter.features.spans import greatest_in_group
from ontofilter.features.view import Features, View
from ontofilter.lexicon.candidates import Route, span_order
from ontofilter.lexicon.phrases import NO_MATCH
from ontofilter.text.hashing import combine, index_keys

RELATIONS = ("same", "longer_left", "longer_right", "shorter", "crossing", "adjacent")
SAME, LONGER_LEFT, LONGER_RIGHT, SHORTER, CROSSING, ADJACENT = range(len(RELATIONS))
REACH = 3  # tokens, within which two spans are adjacent, as in "A, and B"


@compiled
def _strongest(first: Array, last: Array, type: Array, block: Array, strength: Array) -> Array:
    """The greatest strength among the spans in each relation to each span: of its own type, then of the others."""
    strongest = np.zeros((2 * len(RELATIONS), len(first)), np.float32)
    for one in range(len(first)):
        other = one + 1
        while other < len(first) and first[other] <= last[one] + REACH and block[first[other]] == block[first[one]]:
            if first[other] > last[one]:
                to_one, to_other = ADJACENT, ADJACENT
            elif first[other] == first[one]:
                to_one, to_other = (SAME, SAME) if last[other] == last[one] else (LONGER_RIGHT, SHORTER)
            elif last[other] <= last[one]:
                to_one, to_other = SHORTER, LONGER_LEFT if last[other] == last[one] else LONGER_RIGHT
            else:
                to_one, to_other = CROSSING, CROSSING
            offset = len(RELATIONS) * (type[one] != type[other])
            strongest[offset + to_one, one] = max(strongest[offset + to_one, one], strength[other])
            strongest[offset + to_other, other] = max(strongest[offset + to_other, other], strength[one])
            other += 1
    return strongest


def strongest(view: View, strength: Array) -> Features:
    spans = view.spans
    values = _strongest(spans.first, spans.last, spans.type, view.tokens.block, strength.astype(np.float32))
    return dict(
        zip([f"{whose}_{relation}" for whose in ("own", "other") for relation in RELATIONS], values, strict=True)
    )


def nesting(view: View) -> Features:
    """The most exact dictionary match around or within the span."""
    rows = view.spans.rows
    exactness = view.spans.greatest((NO_MATCH - rows.level) * (rows.routes & int(Route.DICTIONARY)))
    return strongest(view, exactness / NO_MATCH)


def rivals(view: View) -> Features:
    """The gate's scores: of the span, of its rivals, and of the same words elsewhere in the document."""
    score, term, spans = view.first_score, view.term, view.spans
    uses = np.bincount(term)[term]
    words = index_keys(combine(view.stem_key, view.document))[1]
    best = greatest_in_group(term, score, len(term))[term]
    of_type = index_keys(combine(view.document, spans.type))[1]
    length = np.bincount(view.tokens.document)[view.document]
    return {
        "gate": np.log((score + 1e-4) / (1 + 1e-4 - score)),
        **strongest(view, score),
        "term_mean": np.bincount(term, score)[term] / uses,
        "term_best": best,
        "term_behind": greatest_in_group(words, score, len(words))[words] - best,
        "type_density": np.log1p(100 * (np.bincount(of_type, score)[of_type] - score).clip(0) / (length + 20)),
        **_definitions(view),
    }


def _definitions(view: View) -> Features:
    """For a short form, how its long form scores; for a long form, how its short form does."""
    spans, score, defined = view.spans, view.first_score, view.proposal.short_forms.definitions
    features, by_end = {}, np.argsort(spans.last, kind="stable")
    short = np.flatnonzero(view.definition >= 0)
    use, ending = join(defined.long_last[view.definition[short]], spans.last[by_end])
    short, long = short[use], by_end[ending]
    whole = spans.first[long] <= defined.long_first[view.definition[short]]
    alike = spans.type[long] == spans.type[short]
    for name, pairs in (("own", alike & whole), ("other", ~alike & whole), ("head", alike & ~whole)):
        features[f"long_form_{name}"] = greatest_in_group(short[pairs], score[long[pairs]], len(spans)).clip(0)
    features["short_form"] = greatest_in_group(long[alike & whole], score[short[alike & whole]], len(spans)).clip(0)
    features["is_long_form"] = among(
        span_order(spans.first, spans.last), np.sort(span_order(defined.long_first, defined.long_last))
    )
    return features
