"""What a batch of examples says about the spans and concepts that were proposed for it."""

from collections.abc import Sequence

import numpy as np

from ontofilter.arrays import Array, expand
from ontofilter.corpora.example import Example
from ontofilter.document import Mention
from ontofilter.features.view import View
from ontofilter.lexicon.candidates import LONGEST_CUT, LONGEST_GAP, NEAR, candidates_of, span_keys
from ontofilter.text.hashing import combine, hash_strings
from ontofilter.text.tokens import Tokens
from ontofilter.training.identifiers import Identifiers

UNLABELLED, NATIVE, FOREIGN = range(3)


class Gold:
    def __init__(self, examples: Sequence[Example], tokens: Tokens, types: Sequence[str], ids: Identifiers) -> None:
        self.examples, self.tokens, self.types = examples, tokens, types
        self._labelling = np.array([[(t in e.types) + (t in e.foreign) for t in types] for e in examples])
        mentions = [(n, m) for n, e in enumerate(examples) for m in e.document.mentions if m.type in e.types]
        accepted = [(n, m) for n, e in enumerate(examples) for m in e.accepted if m.type in e.types]
        masked = [(n, m) for n, e in enumerate(examples) for m in e.masked if not m.type or m.type in types]
        self._inside, self._masked = self._coverage(mentions), self._coverage(masked)
        spans, exact = self._spans(mentions + accepted)
        keys = span_keys(spans)
        self._right, self._right_spans = keys[exact], _untyped(spans)[exact]
        right_ids = [ids.of(mention) for _, mention in mentions]
        owner = np.repeat(np.arange(len(mentions)), [len(own) for own in right_ids])
        self._identified = keys[owner]
        self._right_concepts = combine(keys[owner], hash_strings([id for own in right_ids for id in own]))
        native = np.array([m.type not in examples[n].foreign for n, m in mentions], bool)
        self.totals = np.bincount(spans["type"][: len(mentions)][native], minlength=len(types))

    def right(self, view: View) -> Array:
        return np.isin(self._keys(view), self._right)

    def right_rows(self, view: View) -> Array:
        """Where gold has an identifier that no near name has, it is right to give none."""
        spans = view.spans
        right = np.isin(combine(self._keys(view)[spans.owner], spans.rows["id"]), self._right_concepts)
        in_vain = (spans.heads["routes"] & NEAR > 0) & self.identified(view) & ~spans.any(right)
        rows: Array = right | (in_vain[spans.owner] & (spans.rows["id"] == 0))
        return rows

    def right_choice(self, view: View) -> Array:
        return np.isin(combine(self._keys(view), view.chosen["id"]), self._right_concepts)

    def identified(self, view: View) -> Array:
        """Whether gold gives each span an identifier."""
        return np.isin(self._keys(view), self._identified)

    def inside(self, view: View) -> Array:
        spans = view.spans.heads
        within: Array = self._inside[spans["first"], spans["type"]] & self._inside[spans["last"], spans["type"]]
        return within

    def nested(self, view: View) -> Array:
        """Whether a wrong span lies in a longer mention of any type, as "copper" does in an enzyme's name."""
        inside, spans = self._inside.max(axis=1), view.spans.heads
        whole = np.isin(_untyped(spans), self._right_spans)
        within: Array = inside[spans["first"]] & inside[spans["last"]] & ~whole
        return within

    def labelling(self, view: View) -> Array:
        """UNLABELLED, NATIVE or FOREIGN for each span."""
        spans = view.spans.heads
        masked = (
            self._masked[spans["first"], spans["type"]]
            | self._masked[spans["last"], spans["type"]]
            | self._unused(view)
        )
        labelling: Array = self._labelling[view.keys["document"], spans["type"]] * (self.right(view) | ~masked)
        return labelling

    def _unused(self, view: View) -> Array:
        """Whether a span's closest match is a concept that its corpus leaves out."""
        spans, rows = view.spans, view.spans.rows
        closest = (rows["level"] == np.minimum.reduceat(rows["level"], spans.bounds[:-1])[spans.owner]) & (
            rows["routes"] & NEAR == 0
        )
        unused = np.zeros(len(spans), bool)
        for example in {example.corpus: example for example in self.examples}.values():
            own = np.array([other.corpus == example.corpus for other in self.examples])[view.keys["document"]]
            unused |= own & spans.any(closest & _among(spans.rows["id"], example.masked_ids))
            for type, ids in example.labelled_ids.items():
                if type in self.types:
                    labelled = spans.any(_among(spans.rows["id"], ids) | (spans.rows["id"] == 0))
                    unused |= own & (spans.heads["type"] == self.types.index(type)) & ~labelled
        return unused

    def _keys(self, view: View) -> Array:
        return span_keys(view.spans.heads)

    def _spans(self, mentions: list[tuple[int, Mention]]) -> tuple[Array, Array]:
        """The tokens of each mention, and whether a candidate could be exactly that mention."""
        numbers = {name: number for number, name in enumerate(self.types)}
        rows = [(n, numbers.get(m.type, -1), len(m.parts), *m.parts[0], *m.parts[-1]) for n, m in mentions]
        document, type, parts, *offsets = np.array(rows, np.int64).reshape(-1, 7).T
        start, pause, resumption, end = (column + self.tokens.offsets[document] for column in offsets)
        first, before_gap, opens = self.tokens.spanning(start, pause)
        after_gap, last, closes = self.tokens.spanning(resumption, end)
        split = after_gap > before_gap + 1
        gap = {"gap_first": (before_gap + 1 - first) * split, "gap_last": (after_gap - 1 - first) * split}
        before, after = start - self.tokens.table["start"][first], self.tokens.table["end"][last] - end
        spans = candidates_of(
            first, last, type=type, cut=before.clip(0, LONGEST_CUT) << 8 | after.clip(0, LONGEST_CUT), **gap
        )
        return spans, (parts == 1) | (opens & closes & (parts == 2) & (gap["gap_last"] <= LONGEST_GAP))

    def _coverage(self, mentions: list[tuple[int, Mention]]) -> Array:
        """For each token and type, whether one of the mentions covers it. One without a type covers all."""
        spans, _ = self._spans(mentions)
        mention, token = expand(spans["first"], np.maximum(spans["first"], spans["last"] + 1))
        covered = np.zeros((len(self.tokens), len(self.types) + 1), bool)
        covered[token, spans["type"][mention]] = True
        return covered[:, :-1] | covered[:, -1:]


def _untyped(spans: Array) -> Array:
    spans = spans.copy()
    spans["type"] = 0
    return span_keys(spans)


def _among(hashed: Array, ids: frozenset[str]) -> Array:
    return np.isin(hashed, hash_strings(list(ids)))
