"""The two stages behind one object."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec.structs import replace

from ontofilter.arrays import Array
from ontofilter.columns import Columns, Label
from ontofilter.document import Document, Mention, as_documents, batches, type_spelling
from ontofilter.edits import banned_keys, from_first_stage, missing_rows
from ontofilter.errors import UsageError
from ontofilter.filters.overlaps import longest
from ontofilter.lexicon.candidates import distinct
from ontofilter.lexicon.index import Index
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.lexicon.propose import Proposal, propose
from ontofilter.model import Model
from ontofilter.results import candidate_columns, mention_columns, rounded
from ontofilter.settings import Settings, Stage
from ontofilter.storage import digest
from ontofilter.text.hashing import hash_strings
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from ontofilter.decisions import Decisions
    from ontofilter.explain import Explanation
    from ontofilter.judge import Judge

Postfilter = Callable[[Document], Iterable[Mention] | None]
LARGEST_VOCABULARY = 100_000  # words; then a new one begins, so that memory stays level
NARROWLY = 0.4  # of the threshold: what scores this much was dropped narrowly


class Recognizer:
    """Finds concepts in text. Make one with `ontofilter.load`; threads may share it, and it can be pickled."""

    def __init__(self, settings: Settings, postfilter: Postfilter | None = None) -> None:
        if settings.threshold is not None and not 0 <= settings.threshold <= 1:
            raise UsageError(f"the threshold is a probability from 0 to 1, not {settings.threshold}")
        if settings.overlaps not in ("all", "longest"):
            raise UsageError(f"overlaps is 'all' or 'longest', not {settings.overlaps!r}")
        self.settings, self.postfilter = settings, postfilter
        self.model = Model(settings.model, settings.classifier)
        self.threshold = self.model.tuning.threshold if settings.threshold is None else settings.threshold
        lexicon = Lexicon.open(settings.dictionaries or self.model.dictionaries, settings.terms)
        self._at_home = not settings.dictionaries or self.model.is_at_home_in(lexicon)
        learned = self.model.learned_names(complete=self._at_home)
        self.lexicon = lexicon.plus(Role.LEARNED, learned, self.model.manifest.headings)
        self.decisions: Decisions | None = None
        if settings.decisions:
            from ontofilter import decisions

            self.decisions = decisions.Decisions.read(Path(settings.decisions))
            self._added = Index.of(self.decisions.added_concepts(self.concept, self._types_named))
            self.lexicon = self.lexicon.plus(Role.TERMS, self._added)
        self.types = self._reported_types()
        self._local = threading.local()
        # Once it has freed a block this large, glibc keeps smaller ones for reuse instead of asking the kernel again.
        np.empty(30_000_000, np.uint8)

    def __reduce__(self) -> tuple[Any, ...]:
        return Recognizer, (self.settings.with_absolute_paths(), self.postfilter)

    def __call__(self, text: str | Document) -> Document:
        """The document with the mentions that the filter keeps."""
        return self.annotate(list(as_documents([text]))).to_documents()[0]

    def candidates(self, text: str | Document) -> Document:
        """The document with every dictionary match, unscored."""
        return self.annotate(list(as_documents([text])), "candidates").to_documents()[0]

    def tag(self, text: str | Document) -> Document:
        """The document with the spans on which the sequence taggers agree."""
        return self.annotate(list(as_documents([text])), "tag").to_documents()[0]

    def pipe(self, texts: Iterable[str | Document | None], stage: Stage = "filter") -> Iterator[Document]:
        """A document for each text, lazily and in batches. A pandas column gives its index as the identifiers."""
        for batch in batches(as_documents(texts)):
            yield from self.annotate(batch, stage).to_documents()

    def explain(self, text: str | Document, phrase: str | Mention) -> "list[Explanation]":
        """Why a mention was kept, or why each occurrence of a phrase was or was not."""
        from ontofilter.explain import explain

        return explain(self, next(as_documents([text])), phrase)

    def concept(self, id: str) -> Label | None:
        return self.lexicon.concept(id)

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever a result could: with the settings, or the content of what they name."""
        choices = replace(self.settings, model="", dictionaries=(), terms=(), decisions=None)
        parts = [self.model.manifest.digest, self.model.classifier, self.lexicon.fingerprint, repr(choices)]
        return digest([*parts, *([Path(self.settings.decisions)] if self.settings.decisions else [])])

    def annotate(self, documents: Sequence[Document], stage: Stage = "filter", with_dropped: bool = False) -> Columns:
        """One batch, as columns. `with_dropped` fills `Document.dropped`."""
        proposal = self.propose(documents)
        if stage == "filter":
            return self._filter(proposal, with_dropped)
        settings = self.settings.with_absolute_paths() if stage == "candidates" else None
        documents = [replace(document, dropped=[], settings=settings, filtered=False) for document in documents]
        if stage == "candidates":
            return self._selected(candidate_columns(documents, proposal.tokens, self.lexicon, self._listed(proposal)))
        from ontofilter.voting import vote_columns

        return self._selected(vote_columns(documents, proposal, self.lexicon, self.model, self.settings.votes))

    def annotate_with_dropped(self, documents: Sequence[Document]) -> list[Document]:
        """One batch through the filter, with what it narrowly dropped in `Document.dropped`."""
        return self.annotate(documents, with_dropped=True).to_documents()

    def propose(self, documents: Sequence[Document]) -> Proposal:
        if not 0 < len(getattr(self._local, "vocabulary", ())) < LARGEST_VOCABULARY:
            self._local.vocabulary = Vocabulary()
        return propose(Tokens(documents, self._local.vocabulary), self.lexicon)

    @cached_property
    def judge(self) -> "Judge":
        from ontofilter.judge import Judge

        return Judge(self.model, self.lexicon, self.types, self._at_home)

    def _filter(self, proposal: Proposal, with_dropped: bool) -> Columns:
        tokens, floor = proposal.tokens, NARROWLY * self.threshold
        documents = [replace(document, dropped=[], settings=None, filtered=True) for document in tokens.documents]
        judged = self.judge(proposal, self.threshold, self._decided, self._removed(proposal))
        kept = [(verdicts, verdicts.stands & (rounded(verdicts.score) >= self.threshold)) for verdicts in judged]
        columns = mention_columns(documents, tokens, self.lexicon, kept)
        if with_dropped or self.decisions:
            near = [(v, ~taken & (v.wanted | (v.stands & (v.score >= floor)))) for v, taken in kept]
            dropped = mention_columns(documents, tokens, self.lexicon, near).to_documents()
            for document, rest in zip(documents, dropped, strict=True):
                document.dropped = rest.mentions
        if self.decisions:
            documents = columns.to_documents()
            changed = sum(self.decisions.apply(document, self.concept, floor) for document in documents)
            columns = Columns.of(documents)
            columns.changed = changed
        for document in documents:
            document.dropped = [mention for mention in document.dropped if with_dropped and mention.type in self.types]
        return self._postfiltered(self._selected(columns))

    def _selection(self, columns: Columns) -> Array:
        """The rows that `types` and `overlaps` leave."""
        rows = np.arange(len(columns))
        if self.types != self.lexicon.types or self.decisions:
            rows = rows[np.array([label.type in self.types for label in columns.labels], bool)[columns.label]]
        return rows[longest(columns.take(rows))] if self.settings.overlaps == "longest" else rows

    def _selected(self, columns: Columns) -> Columns:
        rows = self._selection(columns)
        return columns if len(rows) == len(columns) else columns.take(rows)

    def _postfiltered(self, columns: Columns) -> Columns:
        if self.postfilter is None:
            return columns
        documents = columns.to_documents()
        for document in documents:
            result = self.postfilter(document)
            mentions = document.mentions if result is None else result
            document.mentions = sorted(mentions, key=lambda mention: (mention.start, mention.end))
        filtered = Columns.of(documents)
        filtered.changed = columns.changed
        return filtered

    def _types_named(self, name: str) -> set[str]:
        return {entry.label.type for entry in self.lexicon.lookup(name)}

    def _listed(self, proposal: Proposal) -> Array:
        return distinct(proposal.candidates, len(self.lexicon.types))

    @cached_property
    def _decided(self) -> Array:
        return hash_strings(list(self.decisions.keys if self.decisions else ()))

    def _removed(self, proposal: Proposal) -> Array:
        """The rows that someone has taken out of the first stage's output on its way to the filter."""
        documents = proposal.tokens.documents
        if not (piped := from_first_stage(documents, self.settings)):
            return np.empty(0, np.uint64)
        listed = self._listed(proposal)
        columns = candidate_columns(documents, proposal.tokens, self.lexicon, listed)
        rows = self._selection(columns)
        if self.decisions:  # the first stage did not have the terms that they add
            rows = rows[~self.lexicon.is_from(self._added, listed["concept"][rows])]
        return banned_keys(listed.take(missing_rows(columns, rows, piped)))

    def _reported_types(self) -> tuple[str, ...]:
        """With its own dictionaries, a model reports the types that it was trained on."""
        known = self.lexicon.types_of(Role.TERMS) | set(self.model.manifest.types if self._at_home else ())
        known |= self.lexicon.types_of(Role.DICTIONARY) if self.settings.dictionaries else set()
        by_spelling = {type_spelling(name): name for name in sorted(known)}
        chosen = []
        for name in self.settings.types:
            spelling = type_spelling(name.strip())
            if name not in known and spelling not in by_spelling:
                close = get_close_matches(spelling, by_spelling, 1)
                hint = f"did you mean {by_spelling[close[0]]}?" if close else f"choose from {', '.join(sorted(known))}"
                raise UsageError(f"unknown type {name!r}; {hint}")
            chosen.append(name if name in known else by_spelling[spelling])
        return tuple(name for name in self.lexicon.types if name in (chosen or known))
