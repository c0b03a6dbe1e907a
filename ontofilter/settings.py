"""Everything that decides a result, as plain data that can travel down a pipe or to a worker."""

from typing import Literal

from msgspec import Struct

Stage = Literal["candidates", "tag", "filter"]


class Settings(Struct, frozen=True, omit_defaults=True):
    model: str = "mlp"  # mlp, lightgbm or a folder
    dictionaries: tuple[str, ...] = ()  # default, none or folders; empty for the model's own
    terms: tuple[str, ...] = ()
    types: tuple[str, ...] = ()  # empty for all
    overlaps: Literal["all", "longest"] = "all"
    threshold: float | None = None  # None for the model's tuned value
    decisions: str | None = None
    votes: int = 2  # how many taggers must agree in `tag`
