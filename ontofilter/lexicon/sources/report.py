"""What a reader learns about a terminology beside its concepts."""

import warnings
from collections import Counter
from dataclasses import dataclass, field

from ontofilter.errors import InputError, OntofilterWarning

MOST_WARNINGS = 10


@dataclass
class Report:
    version: str = ""
    read: int = 0  # names that passed
    skipped: Counter[str] = field(default_factory=Counter)  # names, by reason
    replaced: dict[str, str] = field(default_factory=dict)  # for an obsolete identifier, its successor
    headings: dict[str, str] = field(default_factory=dict)  # MeSH descriptors' types, for the records mapped to them
    faults: int = 0

    def fault(self, file: str, place: str, cause: str, detail: str = "") -> None:
        """Count a record or a cell that cannot be used, and warn of the first few."""
        self.skipped[cause] += 1
        self.faults += 1
        if self.faults <= MOST_WARNINGS:
            more = "; further faults are only counted" if self.faults == MOST_WARNINGS else ""
            warnings.warn(f"{InputError(file, cause + detail, place)}; skipped{more}", OntofilterWarning, stacklevel=2)
