"""Features of a span on its own: how it was found, what surrounds it, and what training and the taggers say."""

import re

import numpy as np

from ontofilter.arrays import Array
from ontofilter.features.counts import salted
from ontofilter.features.view import Features, View
from ontofilter.lexicon.candidates import LONGEST_CUT, Route
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.phrases import FOLDED, IDENTICAL, NO_MATCH
from ontofilter.text.english import zipf
from ontofilter.text.hashing import HASH, hash_strings
from ontofilter.text.vocabulary import DIGITS, LETTERS, LOWER, Words, one_of, word_case, word_kind

RUN = re.compile(r"(?<=xxx)x+|(?<=XXX)X+|(?<=999)9+")
SHAPES = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "X" * 26 + "x" * 26 + "9" * 10)
HYPHEN, OPENING, CLOSING = one_of("-"), one_of("(", "["), one_of(")", "]")
COMPARISON = one_of("=", "<", ">", "±", "%", ":")


def _word_key(words: Words) -> Array:
    return np.where(words.kinds == DIGITS, np.uint64(9), words.lower_keys)


def _ending_key(words: Words) -> Array:
    return hash_strings([word[-4:] for word in words.folded])[:, HASH]


def _shape_form(words: Words) -> Array:
    return hash_strings(RUN.sub("", "\n".join(words.text).translate(SHAPES)).split())


def kind(view: View) -> Features:
    """The span's type, and in training whether its label follows other conventions than the model is to."""
    numbers = {name: number for number, name in enumerate(view.lexicon.types)}
    foreign = np.zeros(len(view.spans)) if view.foreign is None else view.foreign
    return {**{name: view.spans.type == numbers.get(name, -1) for name in view.knowledge.types}, "_foreign": foreign}


def match(view: View) -> Features:
    """How the span was found, and how exactly it equals a name of the dictionary."""
    spans, rows, phrases = view.spans, view.spans.rows, view.phrases
    listed = (rows.routes & ~(Route.LEARNED | Route.TAGGER) != 0) & (rows.routes < Route.NAMESAKE)
    best = -spans.greatest(-np.where(listed, rows.level << 3 | rows.scope, NO_MATCH << 3 | len(Scope))).astype(np.int64)
    routes = np.zeros(len(spans), np.int64)
    np.bitwise_or.at(routes, spans.owner, rows.routes)
    return {
        **{f"by_{str(route.name).lower()}": (routes & int(route)) != 0 for route in Route if route < Route.NAMESAKE},
        "level": best >> 3,
        "identical": best >> 3 == IDENTICAL,
        "inflected_or_derived": best >> 3 > FOLDED,
        "scope": best & 7,
        "preferred": best & 7 == Scope.PREFERRED,
        "concepts": np.log1p(np.bincount(spans.owner, listed).astype("f")),
        "discontinuous": spans.heads.gap_first > 0,
        "cut_before": np.log1p(spans.heads.cut >> 8),
        "cut_after": np.log1p(spans.heads.cut & LONGEST_CUT),
        "defined": view.definition >= 0,
        "tokens": np.log((spans.last - spans.first + 1).astype("f")),
        "length": np.log1p(phrases["length"].astype("f")),
        "english": np.minimum(phrases["zipf"], 80) / np.float32(10),
        "coded": phrases["coded"],
        "capitalised": phrases["case"] != LOWER,
    }


def context(view: View) -> Features:
    """What stands on either side, in terms that hold for any type."""
    features: Features = {}
    for side, step, edge, bracket in (
        ("before", -1, view.spans.first, OPENING),
        ("after", 1, view.spans.last + 1, CLOSING),
    ):
        kind = view.beside(word_kind, step)
        features |= {
            f"{side}_attached": view.tokens.attached[edge],
            f"{side}_hyphen": view.beside(HYPHEN, step),
            f"{side}_bracket": view.beside(bracket, step),
            f"{side}_comparison": view.beside(COMPARISON, step),
            f"{side}_word": kind == LETTERS,
            f"{side}_number": kind == DIGITS,
            f"{side}_further_number": view.beside(word_kind, 2 * step) == DIGITS,
            f"{side}_capital": view.beside(word_case, step) != LOWER,
            f"{side}_english": view.beside(zipf, step),
        }
    opens = np.zeros(len(view.tokens) + 1, bool)
    opens[view.tokens.sentence_bounds] = True
    return features | {"opens_sentence": opens[view.spans.first]}


def name_keys(view: View) -> dict[str, Array]:
    return {
        "spelling": salted("spelling", view.type_key, view.spelled_key),
        "stem": salted("stem", view.type_key, view.stem_key),
    }


def overlap_keys(view: View) -> dict[str, Array]:
    """Counted as right where the span lies in a mention, so that corpora with other boundaries can contribute."""
    return {"inside": salted("inside", view.type_key, view.spelled_key)}


def phrase_keys(view: View) -> dict[str, Array]:
    return {
        "with_previous": salted("with_previous", view.type_key, view.stem_key, view.beside(_word_key, -1)),
        "with_next": salted("with_next", view.type_key, view.stem_key, view.beside(_word_key, 1)),
    }


def word_keys(view: View) -> dict[str, Array]:
    tokens, spans, type = view.tokens, view.spans, view.type_key
    words, previous, following = (
        tokens.vocabulary.column(_word_key),
        view.beside(_word_key, -1),
        view.beside(_word_key, 1),
    )
    several = spans.last > spans.first
    return {
        "previous": salted("previous", type, previous),
        "next": salted("next", type, following),
        "previous_two": salted("previous_two", type, previous, view.beside(_word_key, -2)),
        "next_two": salted("next_two", type, following, view.beside(_word_key, 2)),
        "first": salted("first", type, several, words[tokens.word[spans.first]]),
        "last": salted("last", type, several, words[tokens.word[spans.last]]),
        "ending": salted("ending", type, tokens.vocabulary.column(_ending_key)[tokens.word[spans.last]]),
        "shape": salted("shape", type, tokens.keys(_shape_form, spans.first, spans.last)),
    }


def _if_named(view: View, keys: dict[str, Array]) -> Features:
    """Counts exist only for names. For a span that taggers alone propose, their presence would give its label away."""
    named = view.spans.any(view.spans.rows.routes & int(Route.DICTIONARY | Route.LEARNED | Route.WITHIN_WORD))
    return {name: values * named for name, values in view.knowledge.counts.look_up(keys).items()}


def name(view: View) -> Features:
    """How often this name was right in training."""
    return _if_named(view, name_keys(view) | overlap_keys(view))


def neighbours(view: View) -> Features:
    """How often spans of this type were right beside these words, or with these first and last words."""
    return _if_named(view, phrase_keys(view)) | view.knowledge.counts.look_up(word_keys(view))


def taggers(view: View) -> Features:
    if view.tagging is None:
        return {}
    values = view.tagging.features(view.spans.first, view.spans.last, view.spans.type)
    return dict(zip(view.tagging.FEATURES, values.T, strict=True))
