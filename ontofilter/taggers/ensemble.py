"""A trained set of taggers for any number of types, which run in one pass."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array
from ontofilter.lexicon.lookup import Lookup
from ontofilter.storage import map_arrays, read_manifest, save_arrays, write_manifest
from ontofilter.taggers import part_of_speech
from ontofilter.taggers.attributes import word_attributes
from ontofilter.taggers.chain import Chain
from ontofilter.taggers.characters import Rescorer
from ontofilter.taggers.context import token_attributes
from ontofilter.taggers.plan import KINDS
from ontofilter.taggers.rows import Rows
from ontofilter.taggers.screen import Screen
from ontofilter.taggers.spans import Found
from ontofilter.taggers.tagging import Tagging
from ontofilter.taggers.weights import Weights, lanes, spread
from ontofilter.text.short_forms import Definitions
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Words

FORMAT = 1


class Tagger(NamedTuple):
    type: str
    kind: str
    transitions: Array
    rescorer: Rescorer | None = None


class Taggers:
    """`weights` has the part-of-speech tagger's columns, and then one for each of `members`."""

    def __init__(self, members: Sequence[Tagger], weights: Weights, screen: Screen) -> None:
        self.members, self.weights, self.screen = members, weights, screen
        self.types = tuple(dict.fromkeys(member.type for member in members))
        self._chains = [Chain(KINDS[member.kind], member.transitions) for member in members]

    def kinds(self, type: str) -> tuple[str, ...]:
        return tuple(member.kind for member in self.members if member.type == type)

    def run(self, tokens: Tokens, lookup: Lookup, definitions: Definitions) -> Tagging:
        rows = Rows(tokens)
        sums = spread(tokens.vocabulary.column(self._of_words), tokens.word, rows)
        tags = part_of_speech.tags_from(sums, rows)
        attributes = token_attributes(tokens, rows, tags, self.screen.apply(lookup), definitions)
        self.weights.add(sums, rows.of_token, attributes)
        scores, lattices = lanes(sums)[part_of_speech.COLUMNS :], []
        for number, (member, chain) in enumerate(zip(self.members, self._chains, strict=True)):
            lattice = chain.decode(scores[number], rows)
            first, last, probability = member.rescorer(tokens, lattice) if member.rescorer else lattice
            lattices.append(Found(first, last, np.full(len(first), number), probability))
        types = list(dict.fromkeys([*lookup.types, *self.types]))
        taggers = [(member.type, member.kind) for member in self.members]
        return Tagging(tokens, definitions, types, taggers, Found.concatenate(lattices))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {"false_positives": self.screen.false_positives, **_named("weights", self.weights)}
        members = []
        for number, (type, kind, transitions, rescorer) in enumerate(self.members):
            members.append({"type": type, "kind": kind, "transitions": transitions.round(5).tolist()})
            if rescorer:
                members[-1]["rescorer"] = rescorer.coefficients.round(5).tolist()
                arrays |= _named(f"rescorer{number}", rescorer.weights)
        save_arrays(folder, arrays)
        screen = {"hidden_types": self.screen.hidden_types, "longest_only": self.screen.longest_only}
        write_manifest(folder, "taggers", FORMAT, {"members": members, "screen": screen})

    @classmethod
    def load(cls, folder: Path) -> "Taggers":
        manifest, arrays = read_manifest(folder, "taggers", FORMAT), map_arrays(folder)
        members = []
        for number, saved in enumerate(manifest["members"]):
            rescorer = None
            if "rescorer" in saved:
                rescorer = Rescorer(_weights(f"rescorer{number}", arrays), np.array(saved["rescorer"]))
            members.append(Tagger(saved["type"], saved["kind"], np.array(saved["transitions"]), rescorer))
        return cls(members, _weights("weights", arrays), Screen(arrays["false_positives"], **manifest["screen"]))

    def _of_words(self, words: Words) -> Array:
        return self.weights.of_words(len(words.text), word_attributes(words))


def _named(prefix: str, weights: Weights) -> dict[str, Array]:
    return {f"{prefix}_{name}": array for name, array in weights.arrays.items()}


def _weights(prefix: str, arrays: Mapping[str, Array]) -> Weights:
    return Weights({name.removeprefix(f"{prefix}_"): array for name, array in arrays.items()})
