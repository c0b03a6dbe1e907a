"""The features of Basaldella, Furrer, Tasso and Rinaldi's OntoGene/Distiller system."""

import math

import numpy as np

from ontofilter.arrays import Array, record
from ontofilter.features.affixes import NAMES, affix_keys
from ontofilter.features.evidence import log_count
from ontofilter.features.table import Table
from ontofilter.features.view import View
from ontofilter.machine import compiled
from ontofilter.text.tokens import HYPHEN, MINUS_SIGN
from ontofilter.text.vocabulary import DIGITS, GREEK, PUNCTUATION, SIGN

MANY_DOCUMENTS = 10_000
KEYPHRASE = record(float32="frequency height depth lifespan tf_idf in_abstract in_title")
TERM = record(float32="height depth", int32="uses places")
IN_ABSTRACT, IN_TITLE = 1, 2
PLACES = {"abstract": IN_ABSTRACT, "title": IN_TITLE}
SHAPE = record(
    float32="symbols uppercase lowercase digits spaces greek dash ends_in_number inner_capital all_uppercase"
    " all_lowercase"
)
IS_UPPER = np.array([chr(code).isupper() for code in range(0x500)])


def document_keys(view: View) -> Table:
    """Counted once in each training document, for the inverse document frequency."""
    return Table(("documents",), view.keys["stem"].reshape(-1, 1).copy())


def keyphrase(view: View) -> Table:
    tokens, seen = view.tokens, view.knowledge.counts.look_up(document_keys(view)).values
    places = np.array([PLACES.get(kind, 0) for kind in tokens.passage_kinds])
    documents = tokens.offsets, tokens.document_bounds
    return view.table(_keyphrase, KEYPHRASE, view.term, np.zeros(len(seen), TERM), places, *documents, seen)


@compiled
def _keyphrase(
    out: Array,
    spans: Array,
    tokens: Array,
    term_of: Array,
    terms: Array,
    places: Array,
    offsets: Array,
    bounds: Array,
    seen: Array,
) -> None:
    for number in range(len(spans)):
        term, token = terms[term_of[number]], tokens[spans[number].first]
        term.depth = (token.start - offsets[token.document]) / (offsets[token.document + 1] - offsets[token.document])
        term.height = term.height if term.uses else term.depth
        term.uses, term.places = term.uses + 1, term.places | places[token.passage]
    for number in range(len(spans)):
        own, term, document = out[number], terms[term_of[number]], tokens[spans[number].first].document
        rarity = max(math.log(MANY_DOCUMENTS) - seen[number, 0], 0)
        own.frequency, own.height, own.depth = log_count(term.uses - 1), term.height, term.depth
        own.tf_idf = math.log(1 + 1000 * term.uses / (bounds[document + 1] - bounds[document]) * rarity)
        own.lifespan = term.depth - term.height
        own.in_abstract, own.in_title = term.places & IN_ABSTRACT > 0, term.places & IN_TITLE > 0


def shape(view: View) -> Table:
    return view.table(_shape, SHAPE, view.tokens.codes)


@compiled
def _shape(out: Array, spans: Array, tokens: Array, codes: Array) -> None:
    for number in range(len(spans)):
        own, first, last = out[number], spans[number].first, spans[number].last
        symbols = upper = lower = digits = spaces = 0
        for position in range(first, last + 1):
            token, size = tokens[position], tokens[position].end - tokens[position].start
            spaces += position > first and not token.attached
            own.greek = own.greek > 0 or token.kind == GREEK
            own.dash = own.dash > 0 or token.initial in (HYPHEN, MINUS_SIGN)
            symbols = symbols + size * (token.kind in (PUNCTUATION, SIGN))
            digits = digits + size * (token.kind == DIGITS)
            for character in range(token.start, token.end * (token.kind not in (PUNCTUATION, SIGN, DIGITS))):
                is_upper = codes[character] < len(IS_UPPER) and IS_UPPER[codes[character]]
                upper, lower = upper + is_upper, lower + (not is_upper)
                own.inner_capital = own.inner_capital > 0 or (is_upper and character > token.start)
        own.symbols, own.digits, own.spaces = log_count(symbols), log_count(digits), log_count(spaces)
        own.uppercase = log_count(upper)
        own.lowercase = log_count(lower)
        own.ends_in_number = tokens[last].kind == DIGITS
        own.all_uppercase, own.all_lowercase = upper > 0 and not lower, lower > 0 and not upper


def affix(view: View) -> Table:
    """Prefixes are those of the first word, and suffixes those of the last."""
    keys, heads, word = view.tokens.vocabulary.column(affix_keys), view.spans.heads, view.tokens["word"]
    own = keys.take(word[heads["last"]], axis=0)
    own[:, :2] = keys.take(word[heads["first"]], axis=0)[:, :2]
    return Table(NAMES, view.knowledge.affixes.scores(own))
