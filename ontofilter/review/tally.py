"""Counts and examples for each sense of each term. Python runs once for a new spelling, and arrays do the rest."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import attrgetter

import numpy as np

from ontofilter.arrays import Array, run_starts
from ontofilter.decisions import Decisions
from ontofilter.decisions.sense import Sense
from ontofilter.document import Alternative, Document, Passage
from ontofilter.review.sightings import Form, Sightings
from ontofilter.review.term import ConceptCount, Quote, Term, around, one_line

QUOTES = 3
LONGEST_PASSAGE = 2400  # characters; of a longer one, a quote keeps a third of this on either side


class Counts:
    """For each of a growing number of groups: its documents, its kept and dropped mentions, and their scores."""

    def __init__(self) -> None:
        self.documents, self.kept, self.dropped = np.zeros((3, 0), np.int64)
        self.total = np.zeros(0)

    def add(self, size: int, group: Array, document: Array, kept: Array, score: Array) -> tuple[Array, Array]:
        """Count mentions. Returns a group's first row in each document, and how many documents it had before that."""
        self.documents, self.kept, self.dropped, self.total = (
            _room(column, size) for column in (self.documents, self.kept, self.dropped, self.total)
        )
        np.add.at(self.kept, group[kept], 1)
        np.add.at(self.dropped, group[~kept], 1)
        np.add.at(self.total, group, score)
        order = np.sort(group << 32 | np.arange(len(group))) & 0xFFFFFFFF
        first = order[run_starts(group[order], document[order])]
        position = np.arange(len(first))
        earlier = self.documents[group[first]] + position - np.maximum.accumulate(position * run_starts(group[first]))
        np.add.at(self.documents, group[first], 1)
        return first, earlier


class Tally:
    """Takes the sightings of one batch after another. The result does not depend on how they were batched."""

    def __init__(self, decisions: Decisions | None = None) -> None:
        self.decisions = decisions
        self.senses: dict[Sense, int] = {}
        self.counts = Counts()
        self._forms: dict[Form, int] = {}
        self._concepts: dict[tuple[str, str | None], int] = {}
        self._concept_counts = Counts()
        self._groups = np.zeros((0, 2), np.int64)  # each form's sense and concept
        self._uses = np.zeros(0, np.int64)  # of each form
        self._alternatives: list[tuple[Alternative, ...]] = []  # of each form
        self._quotes: dict[int, list[Quote]] = defaultdict(list)

    def add(self, batch: Sightings, counts: Array) -> None:
        """Add the documents of a batch for which `counts` is true."""
        rows = np.flatnonzero(counts[batch.document])
        document, kept, score = batch.document[rows], batch.kept[rows], batch.score[rows]
        form = self._numbers(batch)[batch.form[rows]]
        sense, concept = self._groups[form].T
        np.add.at(self._uses, form, 1)
        self._concept_counts.add(len(self._concepts), concept[kept], document[kept], kept[kept], score[kept])
        first, earlier = self.counts.add(len(self.senses), sense, document, kept, score)
        quoted = first[earlier < QUOTES]
        passages: dict[tuple[int, int], str] = {}  # quotes from one passage share its text
        columns = (sense[quoted], document[quoted], batch.start[rows[quoted]], batch.end[rows[quoted]])
        for number, owner, start, end in zip(*(column.tolist() for column in columns), strict=True):
            self._quotes[number].append(_quote(batch.documents[owner], start, end, owner, passages))

    def terms(self, numbers: list[int]) -> Iterator[Term]:
        """The terms of the senses that have these numbers."""
        senses, forms, uses = list(self.senses), list(self._forms), self._uses.tolist()
        by_sense: dict[int, list[int]] = defaultdict(list)
        for form, sense in self._used_forms(0):
            by_sense[sense].append(form)
        columns = (self.counts.documents, self.counts.kept, self.counts.dropped, self.counts.total)
        for number, documents, kept, dropped, total in zip(
            numbers, *(c[numbers].tolist() for c in columns), strict=True
        ):
            own = by_sense[number]
            spelling, type, id, long_form, name = forms[own[0]]
            text, *variants = (
                [one_line(spelling)] if len(own) == 1 else _commonest([(forms[f][0], uses[f]) for f in own])
            )
            others = {other.id: other for form in own for other in self._alternatives[form] if other.id != id}
            score, quotes = round(total / (kept + dropped), 3), self._quotes[number]
            described = (text, variants, long_form and one_line(long_form), type, id, name)
            yield Term(senses[number], *described, score, documents, kept, dropped, quotes, tuple(others.values()))

    def concepts(self) -> Iterator[ConceptCount]:
        """The concepts that have a kept mention."""
        forms, counts = list(self._forms), self._concept_counts
        by_concept: dict[int, list[Form]] = defaultdict(list)
        for form, concept in self._used_forms(1):
            by_concept[concept].append(forms[form])
        documents, kept = counts.documents.tolist(), counts.kept.tolist()
        for number, own in by_concept.items():
            _, type, id, _, name = own[0]
            if id and kept[number]:
                yield ConceptCount(type, id, name, documents[number], kept[number], [form[0] for form in own])

    def _used_forms(self, column: int) -> Iterator[tuple[int, int]]:
        """The forms that have a mention, the commonest first, each with its sense (0) or concept (1)."""
        forms = np.argsort(-self._uses, kind="stable")[: np.count_nonzero(self._uses)]
        return zip(forms.tolist(), self._groups[forms, column].tolist(), strict=True)

    def _numbers(self, batch: Sightings) -> Array:
        """Our number for each of the batch's forms."""
        numbers = np.array([self._forms.get(form, -1) for form in batch.forms], np.int64)
        new, known = np.flatnonzero(numbers < 0), len(self._forms)
        numbers[new] = np.arange(known, known + len(new))
        self._groups, self._uses = _room(self._groups, known + len(new)), _room(self._uses, known + len(new))
        groups = [self._enter(batch.forms[form], batch.alternatives[form]) for form in new.tolist()]
        self._groups[numbers[new]] = np.array(groups, np.int64).reshape(-1, 2)
        return numbers

    def _enter(self, form: Form, alternatives: tuple[Alternative, ...]) -> tuple[int, int]:
        text, type, id, long_form, _ = form
        self._forms[form] = len(self._forms)
        self._alternatives.append(alternatives)
        sense = Sense.of(text, type, id, long_form)
        if self.decisions and (decision := self.decisions.covering(sense)):
            sense = decision.sense  # a corrected mention stays in the row that corrected it
        return self.senses.setdefault(sense, len(self.senses)), self._concepts.setdefault(
            (type, id), len(self._concepts)
        )


def _commonest(spellings: list[tuple[str, int]]) -> list[str]:
    totals: Counter[str] = Counter()
    for spelling, uses in spellings:
        totals[one_line(spelling)] += uses
    return [spelling for spelling, _ in totals.most_common()]


def _room(column: Array, size: int) -> Array:
    """The column, or a copy with zeros after it, so that it has at least `size` rows."""
    if size <= len(column):
        return column
    return np.concatenate([column, np.zeros((max(size - len(column), len(column)), *column.shape[1:]), column.dtype)])


def _quote(document: Document, start: int, end: int, owner: int, passages: dict[tuple[int, int], str]) -> Quote:
    position = bisect_right(document.passages, start, key=attrgetter("start")) - 1
    passage = document.passages[position] if position >= 0 else None
    if passage is None or passage.end < end:
        passage, position = Passage("paragraph", 0, len(document.text)), -1
    low, high = passage.start, passage.end
    if high - low > LONGEST_PASSAGE:
        low, high = around(document.text, low, high, start, end, LONGEST_PASSAGE // 3)
        text = document.text[low:high]
    else:
        text = passages.get((owner, position)) or passages.setdefault((owner, position), document.text[low:high])
    return Quote(document.id, passage.label or passage.kind, text, start - low, end - low)
