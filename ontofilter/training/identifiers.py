"""Gold identifiers in the dictionary's terms."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ontofilter.corpora.example import Example
from ontofilter.document import Mention
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.phrases import INFLECTED
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary

HEADING = "MESH:"


class Identifiers:
    """MeSH is coarser than Mondo and ChEBI: a corpus can only file "breast cancer" under Breast Neoplasms.

    Unless the model is to have the corpus's `own_concepts`, the concept that has the very name is right. If it has no
    MeSH identifier, `headings` gives the one that the corpus files it under.
    """

    def __init__(self, lexicon: Lexicon, own_concepts: bool, examples: Sequence[Example] = ()) -> None:
        self.lexicon, self.own_concepts = lexicon, own_concepts
        self._known: dict[tuple[str, str], list[str]] = {}
        filed = [m for e in examples for m in e.document.mentions if (m.id or "").startswith(HEADING) and not m.xrefs]
        self._named = {} if own_concepts else _named_concepts(lexicon, filed)
        filings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for mention in filed:
            label = lexicon.concept(self._finer(mention) or "")
            if label and not any(other.startswith(HEADING) for other in label.xrefs):
                filings[label.id or ""][mention.id or ""] += 1
        self.headings = {id: counts.most_common(1)[0][0] for id, counts in sorted(filings.items())}

    def of(self, mention: Mention) -> list[str]:
        """What counts as right for a mention, the best first. "" stands for a concept that the model cannot name."""
        if finer := self._finer(mention):
            return [finer]
        given = [id for id in (mention.id, *mention.xrefs) if id]
        known = [other for id in given for other in self._in_dictionary(id, mention.type)]
        return known or (given if self.own_concepts else [""] * bool(given))

    def is_synonym_of_another(self, text: str, type: str, id: str) -> bool:
        exact = self._named.get((text, type, Scope.EXACT), [])
        return bool(exact) and id not in exact

    def _finer(self, mention: Mention) -> str | None:
        named = self._named.get((mention.text, mention.type, Scope.PREFERRED), [])
        is_filed = len(named) == 1 and (mention.id or "").startswith(HEADING)
        return named[0] if is_filed and named[0] not in self._in_dictionary(mention.id or "", mention.type) else None

    def _in_dictionary(self, id: str, type: str) -> list[str]:
        """The concepts for an identifier: those of the mention's type, if there are any."""
        if (id, type) not in self._known:
            labels = [label for other in self.lexicon.equivalents(id) if (label := self.lexicon.concept(other))]
            self._known[id, type] = [label.id or "" for label in [x for x in labels if x.type == type] or labels]
        return self._known[id, type]


def _named_concepts(lexicon: Lexicon, mentions: list[Mention]) -> dict[tuple[str, str, int], list[str]]:
    """For each text, type and scope, the ontology concepts that have it as a name. Short forms name too many things."""
    texts = sorted({mention.text for mention in mentions if len(mention.text) > 5 or mention.text.islower()})
    tokens = Tokens.of_names(texts, Vocabulary())
    found = lexicon.match(tokens)
    text = tokens["passage"][found["first"]]
    whole = (found["last"] - found["first"] + 1 == np.bincount(tokens["passage"])[text]) & (found["level"] <= INFLECTED)
    named = defaultdict(list)
    labels = lexicon.labels(found["concept"][whole])
    for number, scope, label in zip(text[whole].tolist(), found["scope"][whole].tolist(), labels, strict=True):
        if label.id and not label.id.startswith(HEADING):
            named[texts[number], label.type, scope].append(label.id)
    return named
