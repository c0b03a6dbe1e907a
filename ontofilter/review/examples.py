"""Decisions as training examples."""

from ontofilter.corpora.example import Example
from ontofilter.decisions import ConceptOf, Decisions
from ontofilter.decisions.layout import EXAMPLES
from ontofilter.decisions.reading import Decision
from ontofilter.decisions.sense import ANY
from ontofilter.document import TYPES, Document
from ontofilter.review.term import Quote

CORPUS = "decisions"


def decision_examples(decisions: Decisions, concept_of: ConceptOf = lambda id: None) -> list[Example]:
    """An example for each sentence that a decided row quotes. It says nothing of the sentence's other words."""
    quoted = ((decision, Quote.from_cell(decision.cells[name])) for decision in decisions.decided for name in EXAMPLES)
    examples = (_example(decisions, decision, quote, concept_of) for decision, quote in quoted if quote)
    return [example for example in examples if example]


def _example(decisions: Decisions, decision: Decision, quote: Quote, concept_of: ConceptOf) -> Example | None:
    sense, long_form = decision.sense, decision.cells["long_form"]
    # The decision is about the short form as its document defined it, so the definition comes along.
    is_defined = not long_form or long_form in quote.passage
    lead = "" if is_defined else f"{long_form} ({quote.passage[quote.start : quote.end]}). "
    document = Document.from_text(lead + quote.passage, quote.document)
    start, end = len(lead) + quote.start, len(lead) + quote.end
    masked = [document.mention_at([span], "") for span in ((0, start), (end, len(document.text))) if span[0] < span[1]]
    types = set() if sense.type == ANY else {sense.type}
    labelled_ids = {}
    if decision.verdict == "accept":
        if not (label := decisions.label(decision, concept_of)):
            return None
        document.mentions.append(document.mention_at([(start, end)], label.type, label.id, label.name))
        types.add(label.type)
    elif decision.id:
        labelled_ids = {type: frozenset([decision.id]) for type in types or TYPES}  # other senses may be right
    return Example(
        document, CORPUS, frozenset(types or TYPES), quote.document, masked=masked, labelled_ids=labelled_ids
    )
