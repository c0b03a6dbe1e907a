"""The review's ranking of each article's terms, beside the same terms ranked by frequency and by TF-IDF."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from ontofilter.corpora.example import Example
from ontofilter.document import Mention
from ontofilter.evaluation.ranking import average_precision, precision_at
from ontofilter.evaluation.tables import Cell, Table
from ontofilter.recognizer import Recognizer
from ontofilter.review import rank
from ontofilter.review.term import Term
from ontofilter.text.normal import loose_key
from ontofilter.training.benchmarks.run import Run, blank

CUT_OFFS = (10, 50, 100)
HEADER = [f"P@{cut_off}" for cut_off in CUT_OFFS]


def ranking_tables(run: Run, recognizer: Recognizer, examples: Sequence[Example]) -> Iterator[Table]:
    current = recognizer.lexicon.current

    def identity(term: Term | Mention) -> str:
        return current(term.id) if term.id and term.type != "gene" else f"{term.type} {loose_key(term.text)}"

    lists = [rank([own]).terms for batch in blank(examples) for own in recognizer.annotate_with_dropped(batch)]
    golds = [set(map(identity, example.document.mentions)) for example in examples]
    articles = Counter(key for terms in lists for key in {term.key for term in terms})

    def by(weight: Callable[[Term], float]) -> list[list[Term]]:
        return [sorted(terms, key=lambda term: (-weight(term), term.key)) for terms in lists]

    orders = {
        "review": lists,
        "frequency": by(lambda term: term.kept + term.dropped),
        "TF-IDF": by(lambda term: (term.kept + term.dropped) * math.log(len(lists) / articles[term.key])),
    }
    figures = {
        name: [_figures(list(map(identity, terms)), gold) for terms, gold in zip(own, golds, strict=True)]
        for name, own in orders.items()
    }
    means: list[Sequence[Cell]] = [(name, *map(fmean, zip(*own, strict=True))) for name, own in figures.items()]
    note = (
        "Means over the articles. A term is right if the article's gold has its concept or, for a gene, its spelling."
    )
    yield Table(run.title("ranked terms"), ["order", *HEADER, "MAP"], means, note)
    each: list[Sequence[Cell]] = [
        (e.document.id, len(gold), *own) for e, gold, own in zip(examples, golds, figures["review"], strict=True)
    ]
    yield Table(run.title("the review's ranking by article"), ["article", "gold terms", *HEADER, "AP"], each)


def _figures(ranked: list[str], gold: set[str]) -> list[float]:
    return [*(precision_at(cut_off, ranked, gold) for cut_off in CUT_OFFS), average_precision(ranked, gold)]
