"""The features of Basaldella, Furrer, Tasso and Rinaldi's OntoGene/Distiller system."""

import numpy as np

from ontofilter.arrays import Array, compiled
from ontofilter.features import affixes
from ontofilter.features.counts import salted
from ontofilter.features.spans import greatest_in_group
from ontofilter.features.view import Features, View
from ontofilter.text.vocabulary import DIGITS, GREEK, Words, word_kind

TALLIES = ("symbols", "uppercase", "lowercase", "digits", "greek", "dashes", "inner_capitals")
MANY_DOCUMENTS = 10_000


def document_keys(view: View) -> dict[str, Array]:
    """Counted once in each training document, for the inverse document frequency."""
    return {"documents": salted("documents", view.stem_key)}


def keyphrase(view: View) -> Features:
    tokens, term, document = view.tokens, view.term, view.document
    place = ((tokens.start[view.spans.first] - tokens.offsets[document]) / np.diff(tokens.offsets)[document]).astype(
        "f"
    )
    frequency = np.bincount(term)[term]
    height, depth = -greatest_in_group(term, -place, len(term))[term], greatest_in_group(term, place, len(term))[term]
    rarity = np.log(MANY_DOCUMENTS) - view.knowledge.counts.look_up(document_keys(view))["documents_seen"]
    length = np.bincount(tokens.document)[document]
    kinds, passage = np.array(tokens.passage_kinds), tokens.passage[view.spans.first]
    present = {f"in_{kind}": np.bincount(term, (kinds == kind)[passage])[term] > 0 for kind in ("abstract", "title")}
    return {
        "frequency": np.log(frequency),
        "height": height,
        "depth": depth,
        "lifespan": depth - height,
        "tf_idf": np.log1p(1000 * frequency / length * rarity),
        **present,
    }


def _tallies(words: Words) -> Array:
    rows = [
        (
            0 if word.isalnum() else sum(not character.isalnum() for character in word),
            0 if word.islower() else sum(map(str.isupper, word)),
            len(word) if word.isalpha() and word.islower() else sum(map(str.islower, word)),
            len(word) * word.isdigit(),
            kind == GREEK,
            word in "-−",
            word[1:] != word[1:].lower(),
        )
        for word, kind in zip(words.text, word_kind(words).tolist(), strict=True)
    ]
    return np.array(rows, np.float32).reshape(-1, len(TALLIES))


@compiled
def _sum_over_spans(values: Array, word: Array, attached: Array, first: Array, last: Array) -> Array:
    """A row for each column of `values`, and a last one that counts spaces."""
    sums = np.zeros((values.shape[1] + 1, len(first)), np.float32)
    for span in range(len(first)):
        for token in range(first[span], last[span] + 1):
            for column in range(values.shape[1]):
                sums[column, span] += values[word[token], column]
            sums[-1, span] += token > first[span] and not attached[token]
    return sums


def shape(view: View) -> Features:
    tokens, spans = view.tokens, view.spans
    sums = _sum_over_spans(tokens.vocabulary.column(_tallies), tokens.word, tokens.attached, spans.first, spans.last)
    symbols, upper, lower, digits, greek, dashes, inner_capitals, spaces = np.log1p(sums)
    return {
        "symbols": symbols,
        "uppercase": upper,
        "lowercase": lower,
        "digits": digits,
        "spaces": spaces,
        "greek": greek > 0,
        "dash": dashes > 0,
        "ends_in_number": tokens.vocabulary.column(word_kind)[tokens.word[spans.last]] == DIGITS,
        "inner_capital": inner_capitals > 0,
        "all_uppercase": (upper > 0) & (lower == 0),
        "all_lowercase": (lower > 0) & (upper == 0),
    }


def affix(view: View) -> Features:
    scores, half = view.tokens.vocabulary.column(view.knowledge.affixes.of_words), len(affixes.NAMES) // 2
    prefixes, suffixes = (
        scores.take(view.tokens.word[token], axis=0).T for token in (view.spans.first, view.spans.last)
    )
    return dict(zip(affixes.NAMES, [*prefixes[:half], *suffixes[half:]], strict=True))
