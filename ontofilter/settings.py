"""Everything that decides a result, as plain data that can travel down a pipe or to a worker."""

import os
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Stage = Literal["candidates", "tag", "filter"]


class Settings(Struct, frozen=True, omit_defaults=True):
    model: str = "mlp"  # mlp, lightgbm or a folder
    classifier: str | None = None  # for a folder that holds both
    dictionaries: tuple[str, ...] = ()  # default, none or folders; empty for the model's own
    terms: tuple[str, ...] = ()
    types: tuple[str, ...] = ()  # empty for all
    overlaps: Literal["all", "longest"] = "all"
    threshold: float | None = None  # None for the model's tuned value
    decisions: str | None = None
    votes: int = 2  # how many taggers must agree in `tag`; 0 for what each reports

    def with_absolute_paths(self) -> "Settings":
        """The same settings, for a process in another folder."""
        is_folder = self.model not in ("mlp", "lightgbm") and os.path.exists(self.model)
        return replace(
            self,
            model=os.path.abspath(self.model) if is_folder else self.model,
            dictionaries=tuple(n if n in ("default", "none") else os.path.abspath(n) for n in self.dictionaries),
            terms=tuple(map(os.path.abspath, self.terms)),
            decisions=self.decisions and os.path.abspath(self.decisions),
        )
