"""Why a phrase became a mention, or did not."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ontofilter.columns import Label
from ontofilter.document import Document, Mention
from ontofilter.errors import UsageError
from ontofilter.features.sets import feature_matrix
from ontofilter.filters.steps import HOPELESS
from ontofilter.judge import Verdicts
from ontofilter.lexicon.candidates import Route
from ontofilter.lexicon.lexicon import Entry
from ontofilter.taggers.plan import KINDS
from ontofilter.text.vocabulary import base_form

if TYPE_CHECKING:
    from ontofilter.recognizer import Recognizer

MOST_FEATURES, MOST_LISTED = 6, 8


@dataclass
class Reading:
    """One span and type that the filter considered."""

    text: str
    type: str
    score: float
    outcome: str
    routes: list[str]  # how it was found
    concepts: list[tuple[Label, float]]  # with the linker's scores, the chosen one first
    votes: dict[str, float]  # each tagger's vote and confidence
    features: list[tuple[str, float, float]]  # name, value, and what it added to the log odds


@dataclass
class Explanation:
    """One occurrence of a phrase. `str()` gives a report."""

    document: str
    start: int
    end: int
    text: str
    threshold: float
    mentions: list[Mention]  # those in the result that overlap it
    names: list[Entry]  # the dictionary entries and learned names that it matches
    readings: list[Reading] = field(default_factory=list)  # of these words
    rivals: list[Reading] = field(default_factory=list)  # of overlapping spans

    def __str__(self) -> str:
        place = f"{self.start}-{self.end}" + (f" in {self.document}" if self.document else "")
        lines = [f"{self.text!r} at {place}"]
        lines += [f"  Result: {m.text!r} is {m.type} {m.id or 'without an identifier'}" for m in self.mentions]
        lines += [] if self.mentions else ["  Result: no mention"]
        lines.append(
            "  Names that match:" if self.names else "  No name matches. To add it, use --terms or --decisions."
        )
        for name, scope, source, label, match in self.names[:MOST_LISTED]:
            lines.append(f"    {name!r} of {label.id or label.type} ({source}, {scope.name.lower()}; {match})")
        lines += [f"    and {len(self.names) - MOST_LISTED} more"] * (len(self.names) > MOST_LISTED)
        for reading in self.readings:
            lines.append(f"  As {reading.type}: {reading.score:.3f} against {self.threshold}, {reading.outcome}")
            lines.append(f"    Found by: {', '.join(reading.routes)}")
            concepts = (f"{x.id or 'none'} {x.name or ''} ({score:.2f})" for x, score in reading.concepts[:MOST_LISTED])
            lines.append(f"    Concepts: {'; '.join(concepts)}")
            if reading.votes:
                lines.append(
                    f"    Taggers: {', '.join(f'{name} {value:.2f}' for name, value in reading.votes.items())}"
                )
            lines += [f"    {weight:+6.2f}  {name} = {value:.3g}" for name, value, weight in reading.features]
        lines += [f"  Overlapping: {r.text!r} as {r.type}, {r.score:.3f}, {r.outcome}" for r in self.rivals]
        return "\n".join(lines)


def explain(recognizer: "Recognizer", document: Document, phrase: str | Mention) -> list[Explanation]:
    places = [(phrase.start, phrase.end)] if isinstance(phrase, Mention) else _find(phrase, document.text)
    if not places:
        return []
    proposal, threshold = recognizer.propose([document]), recognizer.threshold
    first, last, _ = proposal.tokens.spanning(*np.array(places).T)
    nothing = np.empty(0, np.uint64)
    judged = recognizer.judge(proposal, threshold, nothing, nothing)
    # What the gate dropped has no score in the real run, so it gets one in a second.
    regardless = recognizer.judge(proposal, threshold, proposal.tokens.keys(base_form, first, last), nothing)
    mentions, explanations = recognizer(document).mentions, []
    for (start, end), low, high in zip(places, first, last, strict=True):
        text, overlapping = document.text[start:end], [m for m in mentions if m.start < end and start < m.end]
        explanation = Explanation(
            document.id, start, end, text, threshold, overlapping, recognizer.lexicon.lookup(text)
        )
        for verdicts, gated in [*((v, False) for v in judged), *((v, True) for v in regardless)]:
            view = verdicts.view
            exact = (view.spans.heads["first"] == low) & (view.spans.heads["last"] == high)
            near = (view.spans.heads["first"] <= high) & (view.spans.heads["last"] >= low)
            if gated:
                near = exact & (view.first_score < HOPELESS) if len(view.first_score) else exact & False
            for span in np.flatnonzero(near).tolist():
                reading = _reading(
                    verdicts, span, "hopeless at first sight" if gated else _outcome(verdicts, span, threshold)
                )
                (explanation.readings if exact[span] else explanation.rivals).append(reading)
        explanation.readings.sort(key=lambda reading: -reading.score)
        explanations.append(explanation)
    return explanations


def _find(phrase: str, text: str) -> list[tuple[int, int]]:
    """The phrase as whole words: in its own case if it occurs so, and otherwise in any."""
    if not phrase.strip():
        raise UsageError("the phrase to explain is empty")
    pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, phrase.split())) + r"(?!\w)"
    return [found.span() for found in list(re.finditer(pattern, text)) or re.finditer(pattern, text, re.IGNORECASE)]


def _outcome(verdicts: Verdicts, span: int, threshold: float) -> str:
    if round(float(verdicts.score[span]), 3) < threshold:
        return "below the threshold"
    return "kept by the filter" if verdicts.stands[span] else "displaced by a rival"


def _reading(verdicts: Verdicts, span: int, outcome: str) -> Reading:
    view, classifier = verdicts.view, verdicts.classifier
    rows = np.flatnonzero(view.spans.owner == span)
    rows = rows[np.lexsort((-view.link_score[rows], rows != view.choice[span]))]
    routes = Route(int(view.spans.heads["routes"][span]))
    case = feature_matrix(view, classifier.features)[span]
    weights, values = classifier.contributions(case), dict(zip(classifier.features, case.tolist(), strict=True))
    reported = {f"{kind}_{signal}" for kind in KINDS for signal in ("confidence", "vote")}
    one = slice(span, span + 1)
    return Reading(
        view.tokens.strings(view.spans.heads["first"][one], view.spans.heads["last"][one])[0],
        view.lexicon.types[view.spans.heads["type"][span]],
        round(float(verdicts.score[span]), 3),
        outcome,
        [str(route.name).lower().replace("_", " ") for route in routes],
        list(zip(view.lexicon.labels(view.spans.rows["concept"][rows]), view.link_score[rows].tolist(), strict=True)),
        {
            name.partition(".")[2]: value
            for name, value in values.items()
            if name.partition(".")[2] in reported and value
        },
        [
            (classifier.features[n], float(case[n]), float(weights[n]))
            for n in np.argsort(-abs(weights))[:MOST_FEATURES]
        ],
    )
