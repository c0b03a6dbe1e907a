"""The measure of the CRAFT 2019 shared task, which gives partial credit for a near span or a related concept."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from ontofilter.corpora.craft import ONTOLOGIES, Craft
from ontofilter.corpora.example import Example
from ontofilter.document import Document
from ontofilter.evaluation.counts import share
from ontofilter.evaluation.tables import FIGURES, Cell, Table
from ontofilter.formats.sources import open_source

DECAY = 0.65
Annotation = tuple[frozenset[int], str]  # its characters and its identifier


class Hierarchy:
    """The classes of an OBO file, over `is_a` and those `intersection_of` lines that name no relation."""

    def __init__(self, file: Path) -> None:
        self.parents: dict[str, list[str]] = {}
        self._weights: dict[str, dict[str, float]] = {}
        stanza = id = ""
        with open_source(file) as source:
            for line in source.lines():
                tag, _, value = line.strip().partition(":")
                if tag.startswith("["):
                    stanza = tag
                elif stanza == "[Term]" and tag in ("id", "is_a", "intersection_of"):
                    words = value.partition("!")[0].partition("{")[0].split()
                    if tag == "id" and words:
                        id = words[0]
                    self.parents.setdefault(id, []).extend(words if tag != "id" and len(words) == 1 else ())

    def similarity(self, one: str, other: str) -> float:
        """Wang et al. (2007): both sides' weights on their shared ancestors, as a share of all their weights."""
        ours, theirs = self.weights(one), self.weights(other)
        shared = sum(weight + theirs[id] for id, weight in ours.items() if id in theirs)
        return shared / (sum(ours.values()) + sum(theirs.values()))

    def weights(self, id: str) -> dict[str, float]:
        if id not in self._weights:
            weights, queue = {id: 1.0}, [id]
            for child in queue:  # breadth first, so the shortest distance counts
                for parent in self.parents.get(child, ()):
                    if parent not in weights:
                        weights[parent] = weights[child] * DECAY
                        queue.append(parent)
            self._weights[id] = weights
        return self._weights[id]


@dataclass
class Slots:
    matched: float = 0.0  # the sum of the pairs' scores
    gold: int = 0
    predicted: int = 0
    unpaired: int = 0  # predictions

    @property
    def f1(self) -> float:
        return share(2 * self.matched, self.gold + self.predicted)

    @property
    def slot_error_rate(self) -> float:
        return share(self.gold - self.matched + self.unpaired, self.gold)


def official(examples: Sequence[Example], predicted: Sequence[Document], type: str, hierarchy: Hierarchy) -> Slots:
    slots = Slots()
    for example, document in zip(examples, predicted, strict=True):
        gold, offered = _annotations(example.document, type, hierarchy), _annotations(document, type, hierarchy)
        scores = _pair(gold, offered, hierarchy)
        slots.matched += sum(scores)
        slots.gold += len(gold)
        slots.predicted += len(offered)
        slots.unpaired += len(offered) - len(scores)
    return slots


def official_table(
    corpus: Craft,
    examples: Sequence[Example],
    predicted: Sequence[Document],
    title: str,
    current: Callable[[str], str] = str,
) -> Table:
    """A row for each ontology whose file the corpus has, and whose identifiers the gold uses.

    `current` maps a retired identifier to today's, so that a prediction can be given the one that the file has.
    """
    linked = {mention.type for example in examples for mention in example.document.mentions if mention.id}
    rows: list[list[Cell]] = []
    for ontology, type in ONTOLOGIES.items():
        if type in linked and (file := corpus.ontology_file(ontology)):
            hierarchy = Hierarchy(file)
            earlier: dict[str | None, str] = {
                current(id): id for id in hierarchy.parents if current(id) not in hierarchy.parents
            }
            own = [replace(d, mentions=[replace(m, id=earlier.get(m.id, m.id)) for m in d.mentions]) for d in predicted]
            slots = official(examples, own, type, hierarchy)
            dropped = sum(m.type == type and m.id not in hierarchy.parents for d in own for m in d.mentions)
            precision, recall = share(slots.matched, slots.predicted), share(slots.matched, slots.gold)
            rows.append([ontology, slots.gold, precision, recall, slots.f1, slots.slot_error_rate, dropped])
    note = (
        "Only the ontologies whose files are in the CRAFT folder. "
        "A prediction is dropped if that file lacks its identifier, as it does those of later releases."
    )
    return Table(title, ["ontology", "gold", *FIGURES, "slot error rate", "dropped"], rows, note)


def _annotations(document: Document, type: str, hierarchy: Hierarchy) -> list[Annotation]:
    own = {(m.parts, m.id) for m in document.mentions if m.type == type and m.id and m.id in hierarchy.parents}
    return [(frozenset(offset for part in parts for offset in range(*part)), id) for parts, id in sorted(own)]


def _pair(gold: list[Annotation], offered: list[Annotation], hierarchy: Hierarchy) -> list[float]:
    """The scores of overlapping annotations, paired one to one and the best first."""
    at = defaultdict(list)
    for number, (characters, _) in enumerate(gold):
        for offset in characters:
            at[offset].append(number)
    ranked = []
    for theirs, (characters, id) in enumerate(offered):
        for ours in {number for offset in characters for number in at.get(offset, ())}:
            jaccard = len(characters & gold[ours][0]) / len(characters | gold[ours][0])
            ranked.append((-jaccard * hierarchy.similarity(gold[ours][1], id), ours, theirs))
    scores, paired_gold, paired_offers = [], set(), set()
    for negated, ours, theirs in sorted(ranked):
        if ours not in paired_gold and theirs not in paired_offers:
            scores.append(-negated)
            paired_gold.add(ours)
            paired_offers.add(theirs)
    return scores
