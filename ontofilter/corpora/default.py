"""The default model's examples: all corpora under one set of conventions, with a fifth of the articles held out."""

import re
import tomllib
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ahocorasick
import msgspec

from ontofilter.corpora import bc2gm, craft, jnlpba, pubtator
from ontofilter.corpora.example import Example
from ontofilter.progress import track
from ontofilter.resources import data_folder

SHORTEST_TELLING = 40  # letters and digits; a shorter title or sentence may recur by chance
NOT_TELLING = re.compile(r"[^a-z0-9]+")


class Split(NamedTuple):
    training: list[Example]
    test: list[Example]


class CraftRules(msgspec.Struct, forbid_unknown_fields=True):
    ontologies: list[str]
    non_commercial: set[str]
    extension_only: set[str]
    ordinary_words: set[str]
    molecular_functions: frozenset[str]


class Rules(msgspec.Struct, forbid_unknown_fields=True):
    corpora: list[str]
    test_parts: list[str]
    foreign: dict[str, frozenset[str]]
    masked_names: dict[str, str]
    identifiers: dict[str, str]
    craft: CraftRules


def read_protocol(name: str) -> dict[str, Any]:
    return tomllib.loads((data_folder("eval") / f"{name}.toml").read_text(encoding="utf-8"))


def read_part(data: Path, corpus: str, part: str) -> list[Example]:
    """The `train` or `test` part of any corpus but CRAFT."""
    if corpus in pubtator.CORPORA:
        return pubtator.read_part(data, corpus, part)
    return {"bc2gm": bc2gm, "jnlpba": jnlpba}[corpus].read_part(data, part)  # type: ignore[no-any-return]


def hold_out(examples: Iterable[Example], salt: str = "") -> Split:
    """Set aside the articles whose identifier's CRC-32 is divisible by 5. A salt picks another fifth."""
    split = Split([], [])
    for example in examples:
        held_out = zlib.crc32(f"{salt}{example.group}".encode()) % 5 == 0
        (split.test if held_out else split.training).append(example)
    return split


def default_examples(data: Path, equivalents: Callable[[str], list[str]] = lambda id: []) -> Split:
    """`equivalents` lets the masks of CRAFT's old identifiers cover the current ones."""
    rules = msgspec.convert(read_protocol("default")["examples"], Rules)
    examples, tests = _craft(data, rules.craft, equivalents)
    for corpus in track(rules.corpora, "Reading corpora"):
        examples += read_part(data, corpus, "train")
        tests += read_part(data, corpus, "test") if corpus in rules.test_parts else []
    for example in examples:
        _conform(example, rules)
    training, held_out = hold_out(examples)
    return Split(apart_from(training, tests + held_out), held_out)


def apart_from(training: Sequence[Example], tests: Sequence[Example]) -> list[Example]:
    """The training examples that are not test documents under any identifier, and quote no test sentence.

    JNLPBA and BC2GM have no PubMed identifiers, so a first line that occurs on the other side counts too.
    """
    groups = {example.group for example in tests}
    test_lines, test_texts = _comparable(tests)
    lines, texts = _comparable(training)
    recurring = _occurrences(test_lines, texts)[1] | _occurrences(lines, test_texts)[0]
    return [example for n, example in enumerate(training) if n not in recurring and example.group not in groups]


def _comparable(examples: Sequence[Example]) -> tuple[list[str], list[str]]:
    """First lines and whole texts, without the case, spacing and punctuation in which corpora differ."""
    texts = [example.document.text.strip().lower() for example in examples]
    return [NOT_TELLING.sub("", t.partition("\n")[0]) for t in texts], [NOT_TELLING.sub("", t) for t in texts]


def _occurrences(lines: list[str], texts: list[str]) -> tuple[set[int], set[int]]:
    """The numbers of the lines that occur in a text, and of the texts in which one occurs."""
    numbers: dict[str, list[int]] = {}
    for number, line in enumerate(lines):
        if len(line) >= SHORTEST_TELLING:
            numbers.setdefault(line[:SHORTEST_TELLING], []).append(number)
    if not numbers:
        return set(), set()
    automaton = ahocorasick.Automaton()
    for opening, own in numbers.items():
        automaton.add_word(opening, own)
    automaton.make_automaton()
    pairs = [
        (line, number)
        for number, text in enumerate(texts)
        for end, own in automaton.iter(text)
        for line in own
        if text.startswith(lines[line], end + 1 - SHORTEST_TELLING)
    ]
    return {line for line, _ in pairs}, {text for _, text in pairs}


def _craft(data: Path, rules: CraftRules, equivalents: Callable[[str], list[str]]) -> Split:
    corpus, test = craft.Craft(data), set(read_protocol("craft")["test"])
    usable = [id for id in corpus.development() if id not in test | rules.non_commercial]
    unused = rules.extension_only.union(*map(corpus.unused_classes, rules.ontologies))
    masked_ids = frozenset(unused.union(*map(equivalents, unused)) - rules.ordinary_words)
    functions = rules.molecular_functions.union(*map(equivalents, rules.molecular_functions))
    examples = corpus.examples(usable, rules.ontologies)
    for example in examples:
        example.masked_ids, example.labelled_ids = masked_ids, {"molecular_function": functions}
    left_out = (test | rules.non_commercial | set(corpus.official_test())) & set(corpus.present())
    return Split(examples, corpus.examples(sorted(left_out), ()))


def _conform(example: Example, rules: Rules) -> None:
    example.foreign = rules.foreign.get(example.corpus, frozenset())
    mentions, example.document.mentions = example.document.mentions, []
    for mention in mentions:
        if mention.id in rules.identifiers:
            mention.id, mention.name = rules.identifiers[mention.id], None
        masked = mention.type in rules.masked_names and re.fullmatch(rules.masked_names[mention.type], mention.text)
        (example.masked if masked else example.document.mentions).append(mention)
