"""The first stage: every candidate of a batch, from the names in use and from what each document defines."""

from typing import NamedTuple

from ontofilter.arrays import Array, Record, collect, joined
from ontofilter.document import TYPES
from ontofilter.lexicon.candidates import CANDIDATE, SHORT_FORM, add, from_token, in_order
from ontofilter.lexicon.inner import within_words
from ontofilter.lexicon.interrupted import interrupted
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.phrases import INFLECTED
from ontofilter.lexicon.rephrased import rephrased
from ontofilter.machine import compiled, helper
from ontofilter.text.short_forms import ShortForms, definition_of
from ontofilter.text.tokens import Tokens

GENE = TYPES.index("gene")


class Proposal(NamedTuple):
    tokens: Tokens
    short_forms: ShortForms
    matches: Array  # the plain ones, which the taggers read
    candidates: Array  # in order; a concept may recur where two indexes have it


def propose(tokens: Tokens, lexicon: Lexicon) -> Proposal:
    matches, short_forms = lexicon.match(tokens), ShortForms(tokens)
    defined = short_forms.definitions, short_forms.uses
    parts = [
        collect(_not_overruled, CANDIDATE, len(matches), matches, *defined, lexicon.users_names),
        inherited(matches, short_forms),
        within_words(tokens, lexicon),
        lexicon.match_probes(joined([*rephrased(tokens, matches), *interrupted(tokens, lexicon, short_forms)])),
    ]
    return Proposal(tokens, short_forms, matches, in_order(*parts))


def inherited(rows: Array, short_forms: ShortForms) -> Array:
    """What stands at a long form, at every use of its short form."""
    return collect(_inherit, CANDIDATE, len(rows) // 4, rows, short_forms.definitions, short_forms.uses)


@helper
def rows_at(rows: Array, first: int, last: int) -> tuple[int, int]:
    """The range of the sorted plain matches that have a span."""
    begin = from_token(rows, first)
    while begin < len(rows) and rows[begin].first == first and rows[begin].last < last:
        begin += 1
    end = begin
    while end < len(rows) and rows[end].first == first and rows[end].last == last:
        end += 1
    return begin, end


@compiled
def _inherit(found: Array, rows: Array, definitions: Array, uses: Array) -> int:
    count = 0
    for token in range(len(uses)):
        if uses[token].definition >= 0:
            defined = definitions[uses[token].definition]
            begin, end = rows_at(rows, defined.long_first, defined.long_last)
            for sense in range(begin, end):
                row, count = add(found, count, rows[sense]), count + 1
                row.first, row.last, row.routes = token, uses[token].last, SHORT_FORM
    return count


@compiled
def _not_overruled(kept: Array, matches: Array, definitions: Array, uses: Array, users_names: Array) -> int:
    count = 0
    for row in range(len(matches)):
        rival = add(kept, count, matches[row])
        number = definition_of(uses, rival)
        count += number < 0 or not _is_overruled(rival, matches, definitions[number], users_names)
    return count


@helper
def _is_overruled(rival: Record, matches: Array, defined: Record, users_names: Array) -> bool:
    """Another sense of a short form whose long form is known: after "heart failure (HF)", HF is no chemical.

    Genes stay for the filter to judge, since a gene's long form is often also the name of something else. A user's
    concept yields to the dictionary's only if it has other names, which do not fit, and is another kind of thing.
    """
    begin, end = rows_at(matches, defined.long_first, defined.long_last)
    overruled = False
    for row in range(begin, end):
        sense = matches[row]
        if sense.id == rival.id:
            return False
        if sense.level <= INFLECTED and sense.id:
            is_users = rival.concept < len(users_names) <= sense.concept
            if is_users and (users_names[rival.concept] == 1 or sense.type == rival.type or sense.type == GENE):
                return False
            overruled = rival.type != GENE
    return overruled
