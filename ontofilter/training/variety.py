"""The same gold in the shapes that users bring: without marked titles, a sentence at a time, and with new names.

Without these, the filter would learn to lean on features that only a whole, well-marked article has.
"""

import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
from msgspec import structs

from ontofilter.corpora.example import Example
from ontofilter.document import Document, Mention
from ontofilter.features.view import View
from ontofilter.lexicon.candidates import DICTIONARY
from ontofilter.text.sentences import sentence_starts

UNMARKED, SENTENCES_ALONE = 0.4, 0.12  # shares of the documents, and of the sentences
SILENCED = 0.5  # of the new names in lone sentences
LONGEST_SENTENCE = 300


def partly_unmarked(examples: Iterable[Example], seed: int) -> Iterator[Example]:
    chance = random.Random(seed)
    for example in examples:
        plain = [structs.replace(passage, kind="paragraph") for passage in example.document.passages]
        unmarked = chance.random() < UNMARKED
        yield replace(example, document=structs.replace(example.document, passages=plain)) if unmarked else example


def lone_sentences(examples: Iterable[Example], seed: int) -> Iterator[Example]:
    chance = random.Random(seed)
    for example in examples:
        document = example.document
        for passage in document.passages if len(document.text) > LONGEST_SENTENCE else ():
            starts = sentence_starts(document.text, passage.start, passage.end)
            for start, end in pairwise([passage.start, *starts, passage.end]):
                if end - start <= LONGEST_SENTENCE and chance.random() < SENTENCES_ALONE:
                    yield _cut(example, start, end)


def silence_taggers(view: View, seed: int) -> None:
    """Take the taggers' opinion from some dictionary names that are new to them, as if they came from another field.

    Otherwise the filter would drop a name such as COVID-19 because no tagger has met its like.
    """
    _, values = view.blocks["taggers"]
    new = view.spans.heads["routes"] == DICTIONARY
    silenced = new & (np.random.default_rng(seed).random(len(new)) < SILENCED)
    if silenced.any():
        values[silenced] = values.min(axis=0)


def _cut(example: Example, start: int, end: int) -> Example:
    document = Document.from_text(example.document.text[start:end], example.document.id)

    def moved(mentions: list[Mention]) -> list[Mention]:
        return [
            structs.replace(
                document.mention_at([(a - start, b - start) for a, b in m.parts], m.type, m.id), xrefs=m.xrefs
            )
            for m in mentions
            if start <= m.start and m.end <= end
        ]

    document.mentions = moved(example.document.mentions)
    # What reaches out of the sentence is neither right nor wrong within it.
    cut = [m for m in example.document.mentions + example.masked if m.start < end and start < m.end]
    cut = [m for m in cut if m.start < start or end < m.end]
    masks = [document.mention_at([(max(m.start - start, 0), min(m.end, end) - start)], m.type) for m in cut]
    return replace(example, document=document, masked=moved(example.masked) + masks, accepted=moved(example.accepted))
