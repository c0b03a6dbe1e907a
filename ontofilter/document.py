"""What users receive. Offsets count code points in `Document.text`, from 0, with the end excluded."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module

from msgspec import Struct

from ontofilter.errors import UsageError
from ontofilter.settings import Settings

TYPES = (
    "gene",
    "chemical",
    "disease",
    "organism",
    "cell",
    "cell_line",
    "anatomy",
    "biological_process",
    "cellular_component",
    "molecular_function",
    "sequence",
)

BATCH_CHARACTERS = 250_000  # enough to outweigh a batch's fixed cost; more would only take memory

Span = tuple[int, int]


def type_spelling(name: str) -> str:
    """What the ways of typing a type's name share: "Cell line" and "cell-line" are "cell_line"."""
    return name.lower().replace(" ", "_").replace("-", "_")


class Passage(Struct, omit_defaults=True, gc=False):
    """A stretch of text that no mention crosses."""

    kind: str  # title, abstract, heading, paragraph, caption or table
    start: int
    end: int
    label: str | None = None  # such as METHODS in a structured abstract


class Alternative(Struct, frozen=True, gc=False):
    """A concept that the same words could also name."""

    id: str
    name: str


class Mention(Struct, omit_defaults=True, gc=False):
    """A span and the concept that it names. `text` is always `document.text[start:end]`."""

    start: int
    end: int
    text: str
    type: str
    id: str | None
    name: str | None
    xrefs: tuple[str, ...]
    score: float | None = None
    spans: tuple[Span, ...] = ()  # the parts of a discontinuous mention
    alternatives: tuple[Alternative, ...] = ()
    long_form: str | None = None  # what this document defines the short form to mean
    votes: dict[str, float] | None = None  # from `tag`: the confidence of each tagger that found it

    @property
    def parts(self) -> tuple[Span, ...]:
        return self.spans or ((self.start, self.end),)


class Document(Struct, omit_defaults=True):
    """A text with its passages, in order, and its mentions, sorted by start and end."""

    id: str
    text: str
    passages: list[Passage]
    mentions: list[Mention]
    dropped: list[Mention] = []  # what the filter narrowly dropped, where that was asked for
    settings: Settings | None = None  # on the output of `candidates`: what the filter is to run with
    filtered: bool = False  # tells the filter's output from a plain document where it has no mention

    @classmethod
    def from_text(cls, text: str, id: str = "") -> "Document":
        return cls(id, text, [Passage("paragraph", 0, len(text))], [])

    def mention_at(self, parts: Sequence[Span], type: str, id: str | None = None, name: str | None = None) -> Mention:
        """Make a mention of one span, or of several in order, without adding it to the document."""
        start, end = parts[0][0], parts[-1][1]
        spans = tuple(parts) if len(parts) > 1 else ()
        return Mention(start, end, self.text[start:end], type, id, name, (), spans=spans)

    def _repr_html_(self) -> str:
        """The text with its mentions highlighted, in a notebook."""
        return str(import_module("ontofilter.formats.html").fragment(self))


def as_documents(texts: Iterable[str | Document | None]) -> Iterator[Document]:
    """Number texts from 0, or by the index of a pandas column or the keys of a mapping. Missing ones are empty."""
    if isinstance(texts, str | bytes | Document):
        raise UsageError("expected several texts; for one, call the recognizer itself")
    for key, text in texts.items() if hasattr(texts, "items") else enumerate(texts):
        if isinstance(text, Document):
            yield text
        elif isinstance(text, str):
            yield Document.from_text(text, str(key))
        elif str(text) in ("None", "nan", "<NA>"):
            yield Document.from_text("", str(key))
        else:
            raise UsageError(f"expected a string or a Document, not {type(text).__name__}")


def batches(documents: Document | Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    size = 0
    for document in [documents] if isinstance(documents, Document) else documents:
        batch.append(document)
        size += len(document.text) + 100  # so that empty documents fill a batch too
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
