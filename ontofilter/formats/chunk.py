"""Pieces of input that any process can parse, and the account of what came of them."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ontofilter.document import BATCH_CHARACTERS, Document
from ontofilter.errors import InputError, OntofilterWarning
from ontofilter.formats import limits

CHARACTERS = BATCH_CHARACTERS  # of text in a full chunk


class Options(NamedTuple):
    """Which columns of a table, or fields of JSON records, to read. By default they are known by their names."""

    id_column: str | None = None
    text_columns: Sequence[str] = ()


@dataclass
class Report:
    """What a chunk held besides documents."""

    path: str
    last: bool = False  # of its file
    errors: list[InputError] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    @property
    def broke_off(self) -> bool:
        """Whether the file could not be read to its end."""
        return self.last and bool(self.errors) and not self.counts["documents"]

    def fail(self, cause: str, place: str | None = None) -> None:
        self.errors.append(InputError(self.path, cause, place))


@dataclass
class Chunk:
    """Whole records of one file, still unparsed. It can be pickled."""

    path: str
    size: int  # roughly how many characters of text it holds
    parser: Callable[..., Iterable[Document]]  # takes a Report, then `arguments`
    arguments: tuple[Any, ...] = ()
    last: bool = False

    @classmethod
    def of_error(cls, error: InputError) -> "Chunk":
        return cls(error.path, 0, _raise, (error,))

    @classmethod
    def of_count(cls, path: str, name: str, count: int) -> "Chunk":
        return cls(path, 0, _count, (name, count))

    def parse(self) -> tuple[list[Document], Report]:
        report, documents = Report(self.path, self.last), []
        try:
            for document in self.parser(report, *self.arguments):
                if len(document.text) > limits.DOCUMENT_CHARACTERS:
                    report.fail(limits.LONG_DOCUMENT, f"document {document.id!r}")
                else:
                    documents.append(document)
        except InputError as error:
            report.errors.append(error)
        report.counts["documents"] = len(documents)
        report.counts["with text"] = sum(not document.text.isspace() for document in documents if document.text)
        report.counts["errors"] = len(report.errors)
        return documents, report


def _raise(report: Report, error: InputError) -> Iterable[Document]:
    raise error


def _count(report: Report, name: str, count: int) -> Iterable[Document]:
    report.counts[name] = count
    return ()


class Tally:
    """Adds up reports, passes their errors on, and warns once for each file that needs it.

    `counts` has documents, errors, deleted (citations), skipped (files), mended and lost (annotations).
    """

    def __init__(self, on_error: Callable[[InputError], object] | None = None) -> None:
        self.on_error = on_error
        self.counts: Counter[str] = Counter()
        self._open: dict[str, Counter[str]] = {}

    def add(self, report: Report) -> None:
        self.counts.update(report.counts)
        self._open.setdefault(report.path, Counter()).update(report.counts)
        if report.last:
            for message in _remarks(self._open.pop(report.path)):
                warnings.warn(f"{report.path}: {message}", OntofilterWarning, stacklevel=2)
        for error in report.errors:
            if self.on_error is None:
                raise error
            self.on_error(error)


def _remarks(counts: Counter[str]) -> Iterable[str]:
    if counts["skipped"]:
        yield f"left out {counts['skipped']} file(s) that are not documents, such as images, PDFs and licences"
    elif not counts["with text"] and not counts["errors"]:
        yield "holds no text"
    if mismatched := counts["mended"] + counts["lost"]:
        yield (
            f"{mismatched} annotation(s) did not match the text at their offsets:"
            f" {counts['mended']} mended, {counts['lost']} left out"
        )
