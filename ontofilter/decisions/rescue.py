"""A document's kept mentions, to which accepted ones are added without making rivals."""

from collections import defaultdict
from collections.abc import Iterator

from ontofilter.document import Mention, Span

Place = tuple[str, tuple[Span, ...]]  # a type and the parts of a span, which hold one concept
STRETCH = 64  # characters; overlaps are looked for among the mentions that touch the same stretch


class Kept:
    def __init__(self) -> None:
        self._mentions: dict[Place, Mention] = {}
        self._decided: set[Place] = set()
        self._near: dict[int, list[Place]] = defaultdict(list)

    def __iter__(self) -> Iterator[Mention]:
        return iter(self._mentions.values())

    def __contains__(self, mention: Mention) -> bool:
        """Whether a mention of this type is kept at this span."""
        return (mention.type, mention.parts) in self._mentions

    def add(self, mention: Mention, decided: bool) -> None:
        """Where a correction has put two concepts in one place, the curator's stays."""
        place = (mention.type, mention.parts)
        if decided or place not in self._mentions:
            self._mentions[place] = mention
        if decided:
            self._decided.add(place)
        if self._near:
            self._index(place)

    def rescue(self, mention: Mention, insist: bool, hopeless: bool) -> bool:
        """Add a mention in the place of the shorter ones of its type within it, unless another overlaps it.

        Another concept at the same span is another sense, and yields only if it is undecided and the curator insists.
        So is a mention of any type that holds one which the filter found hopeless, as "T cell" holds "T".
        """
        if not self._near:
            for place in self._mentions:
                self._index(place)
        own = (mention.type, mention.parts)
        near = {place for stretch in _stretches(own) for place in self._near.get(stretch, ())}
        others = [m for m in map(self._mentions.get, near) if m and m.start < mention.end and mention.start < m.end]
        rivals = [other for other in others if other.type == mention.type]
        if any(rival.start < mention.start or rival.end > mention.end for rival in rivals):
            return False
        if hopeless and not insist and any(m.start <= mention.start and mention.end <= m.end for m in others):
            return False
        if own in self._mentions and (not insist or own in self._decided):
            return False
        for rival in rivals:
            del self._mentions[rival.type, rival.parts]
        self.add(mention, decided=True)
        return True

    def _index(self, place: Place) -> None:
        for stretch in _stretches(place):
            self._near[stretch].append(place)


def _stretches(place: Place) -> range:
    _, parts = place
    return range(parts[0][0] // STRETCH, parts[-1][1] // STRETCH + 1)
