"""Which decision covers a mention, and what it makes of it."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from msgspec.structs import replace

from ontofilter.columns import Label
from ontofilter.decisions.identifiers import as_curie
from ontofilter.decisions.reading import Decision, ReviewFile, read_review
from ontofilter.decisions.rescue import Kept
from ontofilter.decisions.sense import ANY, Sense, term_key
from ontofilter.document import Document, Mention
from ontofilter.errors import InputError, OntofilterWarning
from ontofilter.formats.sources import StrPath, open_source
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.text.normal import loose_key

ConceptOf = Callable[[str], Label | None]
TypesOf = Callable[[str], Collection[str]]  # the types of the concepts that have a name
SOURCE = "decisions"
MOST_NAMED = 20


class Decisions:
    def __init__(self, file: ReviewFile, path: str = "") -> None:
        self.file, self.path, self.problems = file, path, list(file.problems)
        self.decided = [decision for decision in file.decisions.values() if decision.verdict]
        accepted = [decision for decision in self.decided if decision.verdict == "accept"]
        # The loose keys whose candidates `apply` needs to see, however low they score.
        self.keys = frozenset(key for d in accepted for key in (loose_key(d.cells["term"]), d.sense.term.lower()))
        # The narrowest decision comes first. A correction also covers the sense that it makes.
        covered = [(decision.sense, decision) for decision in self.decided]
        covered += [(d.sense._replace(type=ANY, id=d.corrected), d) for d in self.decided if d.corrected]
        self._by_term: dict[str, list[tuple[Sense, Decision]]] = defaultdict(list)
        for sense, decision in sorted(covered, key=lambda pair: pair[0].count(ANY)):
            self._by_term[sense.term].append((sense, decision))
        self._labels: dict[str, Label | None] = {}

    def __len__(self) -> int:
        return len(self.decided)

    @classmethod
    def read(cls, path: StrPath) -> "Decisions":
        """Read a review file, and warn of the rows that cannot be used."""
        with open_source(path) as source:
            decisions = cls(read_review(source), source.name)
        if decisions.file.is_page:
            advice = (
                'what you decide on a page stays in the browser; press "Save" there and give the file that it saves'
            )
            raise InputError(path, advice)
        decisions._warn("could not use", decisions.problems)
        decisions._warn("a new term needs a new row, so the decision holds for the old one in", decisions.file.remarks)
        return decisions

    def covering(self, sense: Sense) -> Decision | None:
        return next((decision for own, decision in self._by_term.get(sense.term, ()) if own.covers(sense)), None)

    def label(self, decision: Decision, concept_of: ConceptOf) -> Label | None:
        """The concept of an accepted term, or None where the row does not say enough to have one."""
        id, type = decision.id, decision.sense.type
        if id not in self._labels:
            self._labels[id] = concept_of(id) if id else None
        if known := self._labels[id]:
            return known
        if type == ANY or (decision.corrected and not as_curie(id)):
            return None
        name = decision.cells["name"] if id == decision.sense.id else ""
        return Label(type, id or None, (name or decision.cells["term"]) if id else None, ())

    def added_concepts(
        self, concept_of: ConceptOf = lambda id: None, types_of: TypesOf = lambda name: ()
    ) -> list[Concept]:
        """The names that a dictionary lacks for every accepted term to be a candidate.

        The two functions ask the dictionaries without these names. Identifiers that they do not have are reported.
        """
        concepts: dict[tuple[str, str | None], Concept] = {}
        unusable, unknown = [], []
        for decision in self.decided:
            if decision.verdict == "reject":
                continue
            label, term = self.label(decision, concept_of), decision.cells["term"]
            is_known = self._labels[decision.id] is not None
            if label is None:
                lack = "the row has no type" if decision.sense.type == ANY else "it has no prefix, as in CHEBI:15365"
                unusable.append(f'{decision.place}: no dictionary has the identifier "{decision.id}", and {lack}')
                continue
            if not is_known and decision.id and (decision.corrected or decision.is_typed):
                unknown.append(f"{decision.place}: {decision.id}")
            if _needs_name(decision, concept_of, types_of):
                # A concept's name is matched too, and the preferred name's other senses are not to be disturbed.
                name = term if is_known else label.name or ""
                concept = Concept(label.id or "", name, label.type, SOURCE, xrefs=list(label.xrefs))
                concepts.setdefault((label.type, label.id), concept).synonyms.append((term, Scope.EXACT))
        self.problems = self.file.problems + unusable
        self._warn("could not use", unusable)
        self._warn("no dictionary has the identifier, which is used as it stands, in", unknown)
        return list(concepts.values())

    def apply(self, document: Document, concept_of: ConceptOf, floor: float = 0.0) -> int:
        """Move and relabel the document's `mentions` and `dropped`, and return how many mentions that changed.

        Of the mentions that were dropped and stay so, those that score under `floor` are forgotten.
        """
        kept, rejected, changed = Kept(), [], 0
        for mention in document.mentions:
            decision = self._decision_on(mention)
            if decision and decision.verdict == "reject":
                rejected.append(mention)
                continue
            outcome = (decision and self._accepted(mention, decision, concept_of)) or mention
            changed += outcome is not mention
            kept.add(outcome, decided=decision is not None)
        wanted, dropped = [], []
        for mention in document.dropped:
            decision = self._decision_on(mention)
            if decision and (accepted := self._accepted(mention, decision, concept_of)):
                wanted.append((accepted, decision.is_typed and bool(decision.id)))
            elif (mention.score or 0.0) >= floor:
                dropped.append(mention)
        wanted.sort(key=lambda pair: (pair[0].start - pair[0].end, not pair[1], -(pair[0].score or 0.0)))
        changed += sum(kept.rescue(mention, insist, (mention.score or 0.0) < floor) for mention, insist in wanted)
        document.mentions = sorted(kept, key=_position)
        document.dropped = sorted(rejected + [mention for mention in dropped if mention not in kept], key=_position)
        return changed + len(rejected)

    def _decision_on(self, mention: Mention) -> Decision | None:
        if term_key(mention.text) not in self._by_term:
            return None
        return self.covering(Sense.of(mention.text, mention.type, mention.id, mention.long_form))

    def _accepted(self, mention: Mention, decision: Decision, concept_of: ConceptOf) -> Mention | None:
        """The mention as the decision wants it: the same object if it is right already, None if it is not wanted."""
        if decision.verdict == "reject":
            return None
        if not decision.corrected and not (decision.is_typed and decision.id):
            return mention
        label = self.label(decision, concept_of)
        if label is None or label[:3] == (mention.type, mention.id, mention.name):
            return label and mention
        others = tuple(other for other in mention.alternatives if other.id != label.id)
        return replace(mention, **label._asdict(), alternatives=others)

    def _warn(self, what: str, rows: Sequence[str]) -> None:
        if rows:
            more = f"; and {len(rows) - MOST_NAMED:,} more" * (len(rows) > MOST_NAMED)
            warnings.warn(f"{self.path}: {what} {'; '.join(rows[:MOST_NAMED])}{more}", OntofilterWarning, stacklevel=3)


def _needs_name(decision: Decision, concept_of: ConceptOf, types_of: TypesOf) -> bool:
    """An added name outranks the term's other senses, which only a row that was typed with an identifier asks for."""
    sense, term = decision.sense, decision.cells["term"]
    if decision.is_typed:
        return bool(decision.id) or sense.type not in types_of(term)
    return not (sense.long_form or (sense.id and concept_of(sense.id)) or types_of(term))


def _position(mention: Mention) -> tuple[int, int]:
    return mention.start, mention.end
