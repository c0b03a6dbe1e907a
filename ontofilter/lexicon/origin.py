"""What a dictionary records about each of its sources."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.sources import Report
from ontofilter.progress import track


@dataclass
class Origin:
    name: str
    credit: dict[str, str] = field(default_factory=dict)  # a recipe's title and licence
    report: Report = field(default_factory=Report)
    files: list[dict[str, str]] = field(default_factory=list)
    names: int = 0  # that the reader gave, before any pruning

    def note(self, path: Path, **more: str) -> None:
        with path.open("rb") as file:
            self.files.append({"name": path.name, **more, "sha256": hashlib.file_digest(file, "sha256").hexdigest()})

    def counted(self, records: Iterable[Concept]) -> Iterator[Concept]:
        for record in track(records, f"Reading {self.name}"):
            self.names += bool(record.name) + len(record.synonyms)
            yield record

    def description(self) -> dict[str, Any]:
        facts = {"version": self.report.version, "files": self.files, "names": self.names}
        return {"name": self.name, **self.credit, **facts, "skipped": dict((+self.report.skipped).most_common())}
