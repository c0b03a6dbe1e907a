"""The paper's three corrections of a tagger's output. All taggers are treated at once: `type` numbers the tagger."""

import numpy as np

from ontofilter.arrays import Array, bounds_of, expand, join, run_starts
from ontofilter.taggers.spans import Found, SpanIndex, best_of_namesakes
from ontofilter.text.hashing import hash_lines
from ontofilter.text.tokens import HYPHEN, Tokens
from ontofilter.text.vocabulary import (
    DIGITS,
    GREEK,
    LETTERS,
    PUNCTUATION,
    Describe,
    Words,
    one_of,
    spelled_form,
    word_shape,
)

SEPARATOR = one_of("/ and or , (")
OPENING, CLOSING = one_of("( [ {"), one_of(") ] }")
PLAUSIBLE, PLAUSIBLE_PART, PLAUSIBLE_KIN, CONVINCED = 0.02, 0.2, 0.1, 0.5


class PostProcessor:
    """The rules were written for one corpus's genes. So that they serve any type, most ask the tagger's `lattice`
    whether it finds their result at all plausible."""

    def __init__(self, tokens: Tokens, definitions: Array, lattice: Found) -> None:
        self.tokens, self.definitions, self.lattice = tokens, definitions, lattice
        self._index, self._probability = SpanIndex(*lattice[:3]), np.append(lattice.confidence, 0)

    def __call__(self, found: Found) -> Found:
        found = self.extend_prefixes(self.separate(self.balance_brackets(found)))
        return self.repeat(self.add_short_forms(found))

    def separate(self, found: Found) -> Found:
        """[DER/Egfr] is [DER]/[Egfr], and so for "and", a comma, and a second name in brackets."""
        span, token = expand(found.first + 1, np.maximum(found.last, found.first + 1))
        at = np.flatnonzero(self.tokens.vocabulary.column(SEPARATOR)[self.tokens["word"][token]])
        span, token, whole = span[at], token[at], found.take(span[at])
        bracketed = self._is(OPENING, token) & self._is(CLOSING, whole.last)
        left, right = whole._replace(last=token - 1), whole._replace(first=token + 1, last=whole.last - bracketed)
        splits = np.flatnonzero(np.minimum(self._belief(left), self._belief(right)) >= PLAUSIBLE_PART)
        splits = splits[run_starts(span[splits])]
        kept = np.ones(len(found.first), bool)
        kept[span[splits]] = False
        return Found.concatenate([found.take(kept), left.take(splits), right.take(splits)])

    def extend_prefixes(self, found: Found) -> Found:
        """m-[Stat5b] is [m-Stat5b]."""
        tokens, hyphen, letter = self.tokens, np.maximum(found.first - 1, 0), np.maximum(found.first - 2, 0)
        attached = tokens.table["attached"]
        prefixed = attached[found.first] & attached[hyphen] & ~attached[letter]
        prefixed &= (tokens["initial"][hyphen] == HYPHEN) & (tokens["end"][letter] - tokens["start"][letter] == 1)
        longer = found._replace(first=letter).take(prefixed)
        return _preferring(longer.take(self._belief(longer) >= PLAUSIBLE), found)

    def balance_brackets(self, found: Found) -> Found:
        """Take in the bracket that a span lacks if it stands right there; else cut the span at the odd bracket."""
        step = self.tokens.each(OPENING).astype(np.int64) - self.tokens.each(CLOSING)
        depth = bounds_of(step)
        odd = depth[found.last + 1] != depth[found.first]
        mended = []
        for first, last, tagger, confidence in zip(*(column.tolist() for column in found.take(odd)), strict=True):
            mended += [(*span, tagger, confidence) for span in self._balanced(first, last, step)]
        if not mended:
            return found.take(~odd)
        first, last, tagger, confidence = map(np.array, zip(*mended, strict=True))
        return _preferring(found.take(~odd), Found(first, last, tagger, confidence.astype(np.float32)))

    def add_short_forms(self, found: Found) -> Found:
        """A short form is a name if a name ends where its long form does, and covers that."""
        short_first, short_last, long_first, long_last = self.definitions.view((np.int32, 4)).T.astype(np.int64)
        order = np.argsort(long_last, kind="stable")
        span, definition = join(found.last, long_last[order])
        definition, long = order[definition], found.take(span)
        short = long._replace(first=short_first[definition], last=short_last[definition])
        return _preferring(found, short.take(long.first <= long_first[definition]))

    def repeat(self, found: Found) -> Found:
        """One sense per discourse: a name is one throughout its document, as are those that differ from it only in
        numbers, Greek letters or single letters."""
        names, added = found.take(found.confidence >= CONVINCED), []
        left_out = self.lattice.take(SpanIndex(*found[:3]).find(*self.lattice[:3]) < 0)
        for form, least in ((spelled_form, PLAUSIBLE), (_family_form, PLAUSIBLE_KIN)):
            others = left_out.take(left_out.confidence >= least)
            best = best_of_namesakes(self.tokens, form, names, *others[:3])
            added.append(others._replace(confidence=best).take(best > 0))
        return _preferring(found, Found.concatenate(added))

    def _balanced(self, first: int, last: int, step: Array) -> list[tuple[int, int]]:
        tokens, attached, surplus = self.tokens, self.tokens.table["attached"], step[first : last + 1].sum()
        if surplus == 1 and attached[last + 1] and step[last + 1] == -1:
            opening = first + np.flatnonzero(step[first : last + 1] == 1)[-1]
            if attached[opening]:
                return [(first, last + 1)]
        if surplus == -1 and attached[first] and step[first - 1] == 1 and step[last] == 0:
            return [(first - 1, last)]
        cuts = [first - 1, *(first + np.flatnonzero(step[first : last + 1])).tolist(), last + 1]
        parts = [(a + 1, b - 1) for a, b in zip(cuts, cuts[1:], strict=False) if b - a > 1]
        return [(a, b) for a, b in parts if PUNCTUATION not in tokens["kind"][[a, b]]]

    def _is(self, describe: Describe, token: Array) -> Array:
        flags: Array = self.tokens.vocabulary.column(describe)[self.tokens["word"][token]] > 0
        return flags

    def _belief(self, spans: Found) -> Array:
        probability: Array = self._probability[self._index.find(*spans[:3])]
        return probability


def _preferring(favoured: Found, others: Found) -> Found:
    """The favoured spans, and the best of the others where there is room."""
    both = Found.concatenate([favoured, others.take(np.argsort(-others.confidence, kind="stable"))])
    return both.best_apart(np.zeros(len(both.first), np.int8))


def _family_form(words: Words) -> Array:
    form, kind = hash_lines(words.lines, words.count), words[word_shape]["kind"]
    form[(kind == DIGITS) | (kind == GREEK) | ((kind == LETTERS) & (words[word_shape]["length"] == 1))] = hash_lines(
        "*\n", 1
    )
    return form
