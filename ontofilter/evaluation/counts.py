"""Precision, recall and F1, micro-averaged."""

from collections.abc import Hashable, Set
from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    right: int = 0
    spurious: int = 0
    missed: int = 0

    @classmethod
    def of_sets(cls, gold: Set[Hashable], predicted: Set[Hashable]) -> "Counts":
        return cls(len(gold & predicted), len(predicted - gold), len(gold - predicted))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.right + other.right, self.spurious + other.spurious, self.missed + other.missed)

    @property
    def gold(self) -> int:
        return self.right + self.missed

    @property
    def precision(self) -> float:
        return share(self.right, self.right + self.spurious)

    @property
    def recall(self) -> float:
        return share(self.right, self.gold)

    @property
    def f1(self) -> float:
        return share(2 * self.right, 2 * self.right + self.spurious + self.missed)

    @property
    def figures(self) -> tuple[float, float, float]:
        return self.precision, self.recall, self.f1


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
