"""The features of Basaldella, Furrer, Tasso and Rinaldi's OntoGene/Distiller system."""

import numpy as np

from ontofilter.arrays import Array, bounds_of
from ontofilter.features import affixes
from ontofilter.features.counts import salted
from ontofilter.features.spans import greatest_in_group, sum_over_spans
from ontofilter.features.view import Features, View
from ontofilter.text.normal import MINUS
from ontofilter.text.vocabulary import DIGITS, GREEK, Words, one_of, word_kind

DASH = one_of("-", MINUS)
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
    """Each word's symbols, capitals, small letters and digits; and if it is Greek, a dash, or has inner capitals."""
    text, lengths = "".join(words.text), np.fromiter(map(len, words.text), np.int64, len(words.text))
    characters, start = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "U1"), bounds_of(lengths)[:-1]
    upper = np.strings.isupper(characters)
    classes = ~np.strings.isalnum(characters), upper, np.strings.islower(characters), np.strings.isdigit(characters)
    counts = np.add.reduceat(np.array(classes, np.float32), start, axis=1)
    return np.vstack([counts, words.kinds == GREEK, DASH(words), counts[1] > upper[start]], dtype=np.float32).T


def shape(view: View) -> Features:
    tokens, spans = view.tokens, view.spans
    sums = sum_over_spans(tokens.vocabulary.column(_tallies), tokens.word, tokens.attached, spans.first, spans.last)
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
