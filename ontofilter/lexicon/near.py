"""Concepts that a span without a name of its own may stand for. The linker decides whether one is safe."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ontofilter.arrays import Array, Record, collect, joined
from ontofilter.document import TYPES
from ontofilter.lexicon.candidates import CANDIDATE, HEAD, LONG_FORM, MOST, OPENING, REWORDED, add, from_token, move
from ontofilter.lexicon.lexicon import NOTHING, Lexicon, Role
from ontofilter.lexicon.phrases import INFLECTED
from ontofilter.lexicon.propose import Proposal, rows_at
from ontofilter.machine import compiled, helper
from ontofilter.text.short_forms import definition_of
from ontofilter.text.tokens import Tokens

# A part of such a name names something else, not something broader.
INDIVISIBLE = tuple(map(TYPES.index, ("gene", "chemical", "cell_line")))
LONGEST = 300  # characters that are reworded
LETTERS = {"a": "alpha", "b": "beta", "g": "gamma", "d": "delta", "k": "kappa"}
NUMERALS = {"I": "1", "II": "2", "III": "3", "IV": "4", "V": "5", "1": "I", "2": "II", "3": "III", "4": "IV"}
PADDING = re.compile(
    r"^(?:(?:[Rr]h|[hmr]|p-)(?=[A-Z]\w)|pro-?(?=caspase|[A-Z])"
    r"|(?i:human|mouse|murine|recombinant|wild-type|purified|endogenous|phospho)[ -])"
    r"| (?:proteins?|genes?|mRNA|cDNA|cells|hydrochloride|HCl|family|strains?|subunits?|chain|isoforms?|sp\. nov\.)$"
)
INTERRUPTED = re.compile(r"(.+?) \(([^()]+)\)(.+)")
VARIANT = re.compile(  # of a gene: an isoform, or the other members of "Smad1/5"
    r"(?<=\d)(?:[a-zA-Zα-ω]\d?|[ -]?(?:alpha|beta))$|(?<=\w)[vV]\d$"
    r"|(?<=\d)(?:(?:/|,? and |,? or |, )-?\d{1,2})+$"
)
STRAIN = re.compile(r"(?<=[a-z]{3})(?: strain)?(?: [A-Z]{2,5})? [A-Z\d][\w-]*\d[\w-]*(?:\(T\))?$")
PART_OF = re.compile(r"(\w+)[ -](?:subunit|chain|isoform) of (?:the )?(.+)")
MICRO_RNA = re.compile(r"(?i)(?:hsa-|mmu-)?mi(?:cro)?r(?:na)?-?(\d+[a-z]?)(?:-[35]p)?")
TYPED = re.compile(r"(?i:(type|class)) (\w{1,3}) (.+)")
LONE_LETTER = re.compile(r"(?<![a-z])[abgdk](?![a-z])")
NUMERAL = re.compile(r"(?<=[ -])(?:I{1,3}|I?V|[1-4])\b")


def near_names(spans: Array, proposal: Proposal, lexicon: Lexicon) -> Array:
    """Concepts of each span's type, at that span. A short form is judged by its long form."""
    short_forms = proposal.short_forms
    wordings = np.empty(len(spans), CANDIDATE)
    _expand(wordings, spans, short_forms.definitions, short_forms.uses)
    matches, size = proposal.matches.compress(~lexicon.is_users(proposal.matches["concept"])), len(spans)
    by_short_form = collect(_by_short_form, CANDIDATE, size, spans, matches, short_forms.definitions)
    related = joined([by_short_form, collect(_by_parts, CANDIDATE, size, spans, wordings, matches)])
    return joined([_reworded(spans, wordings, proposal.tokens, lexicon), related])


def _rewordings(text: str) -> Iterator[str]:
    yield PADDING.sub("", text)
    yield from (VARIANT.sub("", text), STRAIN.sub("", text))
    if found := MICRO_RNA.fullmatch(text):  # which may have several genes
        yield from (f"MIR{found[1]}", f"MIR{found[1]}-1")
    if found := PART_OF.fullmatch(text):
        yield f"{found[2]} {found[1]}"
    yield LONE_LETTER.sub(lambda letter: LETTERS[letter[0]], text)  # a-actin, where the Greek has been lost
    yield NUMERAL.sub(lambda numeral: NUMERALS[numeral[0]], text)
    if found := INTERRUPTED.fullmatch(text):  # tumor necrosis factor (TNF)-alpha
        yield from (found[1] + found[3], found[2] + found[3])
    if found := TYPED.fullmatch(text):  # type I collagen
        for number in (found[2], NUMERALS.get(found[2], found[2])):
            yield from (f"{found[3]} {found[1]} {number}", f"{found[3]} {number}")


@lru_cache(1 << 14)
def _other_wordings(text: str) -> list[str]:
    return sorted({*_rewordings(text)} - {text})


def _reworded(spans: Array, wordings: Array, tokens: Tokens, lexicon: Lexicon) -> Array:
    texts = enumerate(tokens.strings(wordings["first"], wordings["last"]))
    others = [(span, other) for span, text in texts if len(text) <= LONGEST for other in _other_wordings(text)]
    if not others:
        return NOTHING
    names = Tokens.of_names([other for _, other in others], tokens.vocabulary)
    found = lexicon.match(names, Role.DICTIONARY, Role.LEARNED)
    return collect(_whole, CANDIDATE, len(found), found, names.table, spans.take([span for span, _ in others]))


@compiled
def _expand(wordings: Array, spans: Array, definitions: Array, uses: Array) -> None:
    for number in range(len(spans)):
        wording, definition = add(wordings, number, spans[number]), definition_of(uses, spans[number])
        if definition >= 0:
            wording.first, wording.last = definitions[definition].long_first, definitions[definition].long_last


@helper
def _offer(rows: Array, count: int, name: Record, span: Record, routes: int) -> int:
    row = add(rows, count, name)
    move(row, span)
    row.routes = routes
    return count + int(name.type == span.type and name.id != 0)


@compiled
def _whole(rows: Array, found: Array, tokens: Array, spans: Array) -> int:
    count = 0
    for number in range(len(found)):
        name, block = found[number], tokens[found[number].first].block
        if tokens[name.first - 1].block != block != tokens[name.last + 1].block and name.level <= INFLECTED:
            count = _offer(rows, count, name, spans[tokens[name.first].passage], REWORDED)
    return count


@compiled
def _by_short_form(rows: Array, spans: Array, matches: Array, definitions: Array) -> int:
    count = passed = 0
    for number in range(len(spans)):
        while passed < len(definitions) and definitions[passed].long_last < spans[number].first:
            passed += 1
        for definition in range(passed, min(passed + 2, len(definitions))):
            if definitions[definition].long_last == spans[number].last:
                begin, end = rows_at(matches, definitions[definition].short_first, definitions[definition].short_last)
                for row in range(begin, end):
                    count = _offer(rows, count, matches[row], spans[number], LONG_FORM)
    return count


@compiled
def _by_parts(rows: Array, spans: Array, wordings: Array, matches: Array) -> int:
    """The longest names that open and that close each span: "familial gastric cancer" is a gastric cancer."""
    count = 0
    for number in range(len(spans)):
        span, first, last = spans[number], wordings[number].first, wordings[number].last
        if span.type in INDIVISIBLE:
            continue
        opening = head = 0
        for offering in (False, True):
            for row in range(from_token(matches, first), from_token(matches, last + 1)):
                name, size = matches[row], matches[row].last - matches[row].first + 1
                if name.last <= last and name.type == span.type:
                    opens, closes = name.first == first, name.last == last
                    opening, head = max(opening, size * opens), max(head, size * closes)
                    routes = OPENING * (opens and size == opening) | HEAD * (closes and size == head)
                    if offering and routes:
                        count = _offer(rows, count, name, span, routes | MOST * (2 * size > last - first))
    return count
