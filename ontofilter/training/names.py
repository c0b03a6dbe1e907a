"""Names learned from the gold mentions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ontofilter.corpora.example import Example
from ontofilter.document import Document, Mention
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.interrupted import GAP
from ontofilter.lexicon.lexicon import BORROWED
from ontofilter.text.english import zipf
from ontofilter.text.vocabulary import Words
from ontofilter.training.identifiers import Identifiers

TOO_COMMON = 62  # ten times a Zipf frequency: one figure's label "a" must not make every article a candidate


def _is_learnable(document: Document, mention: Mention) -> bool:
    """Before a gap, only one word is looked for, alone or with "of"."""
    start, pause = mention.parts[0]
    return not mention.spans or (len(mention.spans) == 2 and document.text[start:pause].removesuffix(" of").isalpha())


def learn_names(examples: Iterable[Example], identifiers: Identifiers, types: Sequence[str]) -> list[Concept]:
    """Each concept with the texts that named it, and for each type a concept for names without an identifier."""
    texts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter, {(type, ""): Counter() for type in types})
    given_names: dict[str, str] = {}
    articles: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for example in examples:
        for mention in example.document.mentions:
            if mention.type in example.types - example.foreign and _is_learnable(example.document, mention):
                # "cytokines" is no name of IL10, whichever members an article has in mind.
                several = mention.xrefs or (mention.start, mention.end) in example.families
                id = "" if several else next(iter(identifiers.of(mention)), "")
                # One article's use of "infertility" for female infertility does not make it a name of that.
                articles[mention.text, id].add(example.group)
                if len(articles[mention.text, id]) > 1 or not identifiers.is_synonym_of_another(
                    mention.text, mention.type, id
                ):
                    parts = (example.document.text[start:end] for start, end in mention.parts)
                    texts[mention.type, id][" ".join(f" {GAP} ".join(parts).split())] += 1
                if mention.name:
                    given_names.setdefault(id, mention.name)
    short = [text for counts in texts.values() for text in counts if text.isalpha() and text[1:] == text[1:].lower()]
    function_words = {
        text for text, frequency in zip(short, zipf(Words.of(short)), strict=True) if frequency > TOO_COMMON
    }
    concepts = []
    for (type, id), counts in sorted(texts.items()):
        borrowed = bool(id and identifiers.lexicon.concept(id))
        name = "" if borrowed or not id else given_names.get(id) or counts.most_common(1)[0][0].replace(f"{GAP} ", "")
        synonyms = [(text, Scope.EXACT) for text in sorted(counts) if text not in function_words]
        concepts.append(Concept(id, name, type, BORROWED if borrowed else "learned", synonyms))
    return concepts
