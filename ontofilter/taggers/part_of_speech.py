"""A part-of-speech tagger with twelve classes: a softmax over the attributes of the words in a token's window."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from ontofilter.arrays import Array, bounds_of
from ontofilter.document import Document
from ontofilter.resources import PACKAGE
from ontofilter.storage import atomic, map_arrays, read_manifest, save_arrays, write_manifest
from ontofilter.taggers.attributes import word_attributes
from ontofilter.taggers.plan import Family, Kind
from ontofilter.taggers.rows import Rows
from ontofilter.taggers.weights import LANES, Column, Weights
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary

CLASSES = {
    "other": "",
    "noun": "NN NNP FW",
    "plural": "NNS NNPS",
    "adjective": "JJ JJR JJS AFX",
    "verb": "VB VBD VBP VBZ MD",
    "participle": "VBN",
    "gerund": "VBG",
    "adverb": "RB RBR RBS RP WRB",
    "preposition": "IN TO",
    "determiner": "DT PDT WDT PRP PRP$ WP WP$ EX",
    "conjunction": "CC",
    "number": "CD LS",
}
COLUMNS = len(CLASSES) // LANES
SHIPPED, FORMAT, EPOCHS, LEAST_WEIGHT = PACKAGE / "models" / "part_of_speech", 1, 6, 0.1
LEAF = re.compile(r"\((?!-NONE-)([^\s()]+) ([^\s()]+)\)")
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def tag(tokens: Tokens, weights: Weights) -> Array:
    """Each token's class."""
    rows = Rows(tokens)
    tags: Array = weights.of_tokens(tokens, rows)[:, : len(CLASSES)].argmax(axis=1)[rows.of_token[:-1]]
    return tags


@cache
def load_part_of_speech(folder: Path = SHIPPED) -> Weights:
    read_manifest(folder, "tagger", FORMAT)
    return Weights(map_arrays(folder))


def read_trees(files: Iterable[Path]) -> tuple[Tokens, Array]:
    """The leaves of Penn trees, one tree a line, and each token's class."""
    number = {tag: number for number, tags in enumerate(CLASSES.values()) for tag in tags.split()}
    words, classes = [], []
    for file in files:
        for line in file.read_text(encoding="utf-8").splitlines():
            leaves = LEAF.findall(line)
            words += [f"{BRACKETS.get(word, word)} " for _, word in leaves] + ["\n\n"]
            classes += [number.get(tag, 0) for tag, _ in leaves] + [0]
    tokens = Tokens([Document.from_text("".join(words))], Vocabulary())
    starts = bounds_of(np.array([len(word) for word in words]))
    return tokens, np.array(classes)[np.searchsorted(starts, tokens["start"], "right") - 1]


def train_part_of_speech(files: Iterable[Path], folder: Path = SHIPPED) -> None:
    from ontofilter.taggers.learning import Design, Epoch, fit

    tokens, classes = read_trees(files)
    design = Design(tokens, word_attributes(tokens.vocabulary.words()), [])
    edges = np.array([(0, label, 0) for label in range(len(CLASSES))], np.uint8)
    epochs = [Epoch(np.arange(len(tokens.sentence_bounds) - 1), 1 << classes)] * EPOCHS
    (key, offset, values), _ = fit(design, [epochs], Kind(0, ~Family(0), 0, local=True), edges, 0)
    values = np.pad(values, ((0, 0), (1, 0)))
    values -= np.median(values, axis=1, keepdims=True)
    columns = [Column(key, offset, part).above(LEAST_WEIGHT) for part in np.split(values, COLUMNS, axis=1)]
    with atomic(folder) as draft:
        draft.mkdir()
        save_arrays(draft, Weights.of(columns).arrays)
        write_manifest(draft, "tagger", FORMAT, {"classes": list(CLASSES)})
