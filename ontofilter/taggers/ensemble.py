"""A trained set of taggers for any number of types, which run in one pass."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, joined
from ontofilter.lexicon.lookup import Lookup
from ontofilter.storage import map_packed, read_manifest, write_manifest
from ontofilter.taggers import part_of_speech
from ontofilter.taggers.context import token_attributes
from ontofilter.taggers.decoding import Chains
from ontofilter.taggers.plan import KINDS
from ontofilter.taggers.rescorer import Rescorer
from ontofilter.taggers.rows import Rows
from ontofilter.taggers.screen import Screen
from ontofilter.taggers.tagging import Tagging
from ontofilter.taggers.weights import Weights
from ontofilter.text.short_forms import ShortForms
from ontofilter.text.tokens import Tokens

FORMAT = 1


class Tagger(NamedTuple):
    type: str
    kind: str
    transitions: Array
    rescorer: Rescorer | None = None


class Taggers:
    """`weights` has a column for each of `members`. `grammar` is the part-of-speech tagger, if they read one."""

    def __init__(self, members: Sequence[Tagger], weights: Weights, screen: Screen, grammar: Weights | None) -> None:
        self.members, self.weights, self.screen, self.grammar = members, weights, screen, grammar
        self.types = tuple(dict.fromkeys(member.type for member in members))
        self._chains = Chains.of([(KINDS[member.kind], member.transitions) for member in members])

    def kinds(self, type: str) -> tuple[str, ...]:
        return tuple(member.kind for member in self.members if member.type == type)

    def run(self, tokens: Tokens, lookup: Lookup, short_forms: ShortForms) -> Tagging:
        rows, tags = Rows(tokens), part_of_speech.tag(tokens, self.grammar) if self.grammar else None
        sums = self.weights.of_tokens(tokens, rows)
        attributes = token_attributes(tokens, rows, tags, self.screen.apply(lookup), short_forms)
        self.weights.add(sums, rows.of_token, joined(attributes))
        lattice = self._chains.decode(sums, rows)
        for number, member in enumerate(self.members):
            lattice = member.rescorer(tokens, lattice, number) if member.rescorer else lattice
        types = list(dict.fromkeys([*lookup.types, *self.types]))
        return Tagging(tokens, types, [(member.type, member.kind) for member in self.members], lattice)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        arrays = {"false_positives": self.screen.false_positives, **_named("weights", self.weights)}
        arrays |= _named("grammar", self.grammar) if self.grammar else {}
        members = []
        for number, (type, kind, transitions, rescorer) in enumerate(self.members):
            members.append({"type": type, "kind": kind, "transitions": transitions.round(5).tolist()})
            if rescorer:
                members[-1]["rescorer"] = rescorer.coefficients.round(5).tolist()
                arrays |= _named(f"rescorer{number}", rescorer.weights)
        np.savez_compressed(folder / "arrays.npz", allow_pickle=False, **arrays)
        screen = {"hidden_types": self.screen.hidden_types, "longest_only": self.screen.longest_only}
        write_manifest(folder, "taggers", FORMAT, {"members": members, "screen": screen})

    @classmethod
    def load(cls, folder: Path) -> "Taggers":
        manifest, arrays = read_manifest(folder, "taggers", FORMAT), map_packed(folder / "arrays.npz")
        members = []
        for number, saved in enumerate(manifest["members"]):
            rescorer = None
            if "rescorer" in saved:
                rescorer = Rescorer(_weights(f"rescorer{number}", arrays), np.array(saved["rescorer"]))
            members.append(Tagger(saved["type"], saved["kind"], np.array(saved["transitions"]), rescorer))
        grammar = _weights("grammar", arrays) if "grammar_values" in arrays else None
        screen = Screen(arrays["false_positives"], **manifest["screen"])
        return cls(members, _weights("weights", arrays), screen, grammar)


def _named(prefix: str, weights: Weights) -> dict[str, Array]:
    return {f"{prefix}_{name}": array for name, array in weights.arrays.items()}


def _weights(prefix: str, arrays: Mapping[str, Array]) -> Weights:
    return Weights({name.removeprefix(f"{prefix}_"): array for name, array in arrays.items()})
