"""The first stage: every candidate of a batch, from the names in use and from what each document defines."""

from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, among, first_occurrences
from ontofilter.document import TYPES
from ontofilter.lexicon.candidates import Candidates, Route, span_order
from ontofilter.lexicon.inner import within_words
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.lexicon.phrases import FOLDED, INFLECTED
from ontofilter.lexicon.rephrased import coordinated, reordered
from ontofilter.text.hashing import combine, find, index_keys
from ontofilter.text.occurrences import occurrences
from ontofilter.text.short_forms import Definitions, find_definitions
from ontofilter.text.tokens import Tokens

GENE, ORGANISM = TYPES.index("gene"), TYPES.index("organism")


class ShortForms:
    """The short forms that the documents define, and where they use them."""

    def __init__(self, tokens: Tokens) -> None:
        self.definitions: Definitions = find_definitions(tokens)
        names = tokens.strings(self.definitions.short_first, self.definitions.short_last)
        other_number = [name[:-1] if name[-1] == "s" and name[-2].isupper() else f"{name}s" for name in names]
        document = np.tile(tokens.document[self.definitions.short_first], 2)
        first, last, found = occurrences(tokens, names + other_number, document)
        used = (found < len(names)) | (tokens.end[last] - tokens.start[first] > 2)  # "As" is no plural
        self.first, self.last, self.definition = first[used], last[used], found[used] % max(len(names), 1)
        self._slots, _ = index_keys(span_order(self.first, self.last).view(np.uint64))

    def definition_at(self, first: Array, last: Array) -> Array:
        """The number of the definition that each span uses, or -1."""
        use = find(self._slots, span_order(first, last).view(np.uint64))
        definition: Array = np.append(self.definition, -1)[use]
        return definition


class Proposal(NamedTuple):
    tokens: Tokens
    short_forms: ShortForms
    dictionary_matches: Candidates  # the plain matches of the dictionaries, which the taggers read
    candidates: Candidates  # sorted by span; a concept may recur where two indexes have it


def propose(tokens: Tokens, lexicon: Lexicon) -> Proposal:
    in_dictionary = lexicon.match(tokens, Role.DICTIONARY)
    in_order = lexicon.match(tokens, Role.TERMS), in_dictionary, lexicon.match(tokens, Role.LEARNED)
    matches = Candidates.concatenate(in_order).sorted()
    short_forms = ShortForms(tokens)
    inherited = _inherited(short_forms, matches)
    parts = [
        matches,
        inherited,
        _abbreviated_species(tokens, matches),
        within_words(tokens, lexicon),
        reordered(tokens, lexicon),
        coordinated(tokens, lexicon, matches),
    ]
    found = Candidates.concatenate(parts)
    order, kept = span_order(found.first, found.last).argsort(kind="stable"), np.ones(found.size, bool)
    kept[: matches.size] = ~_overruled(matches, inherited, lexicon)
    return Proposal(tokens, short_forms, in_dictionary, found.take(order[kept[order]]))


def distinct(candidates: Candidates, lexicon: Lexicon, order: Array | None = None) -> Candidates:
    """One row for each span and identifier, with all its routes. A row without one yields to those of its type."""
    ids, spans = lexicon.ids(candidates.concept), candidates.span_keys()
    typed = combine(spans, candidates.type)
    slots, unlinked = index_keys(typed[ids == 0])
    linked = np.ones(candidates.size, bool)
    linked[ids == 0] = np.bincount(find(slots, typed[ids != 0]) + 1, minlength=len(unlinked) + 1)[unlinked + 1] > 0
    _, group = index_keys(np.where(ids != 0, combine(spans, ids), typed))
    routes = np.zeros(len(group), np.int64)
    np.bitwise_or.at(routes, group, candidates.routes)
    leads = first_occurrences(group) & ((ids != 0) | ~linked)
    rows = np.flatnonzero(leads) if order is None else order[leads[order]]
    kept = candidates.take(rows)
    kept.routes[:] = routes[group[rows]]
    return kept


def _inherited(short_forms: ShortForms, matches: Candidates) -> Candidates:
    """The long form's concepts, at every use of its short form."""
    definitions, used = short_forms.definitions, short_forms.definition
    use, found = matches.at(definitions.long_first[used], definitions.long_last[used])
    return found.moved(short_forms.first[use], short_forms.last[use], Route.SHORT_FORM)


def _overruled(matches: Candidates, inherited: Candidates, lexicon: Lexicon) -> Array:
    """Other senses of a short form whose long form is known: after "heart failure (HF)", HF is no chemical.

    Genes stay for the filter to judge, since a gene's long form is often also the name of something else. A user's
    concept yields to the dictionary's only if it has other names, which do not fit, and is another kind of thing.
    """
    ids, overruled = lexicon.ids(inherited.concept), np.zeros(matches.size, bool)
    known = inherited.take((inherited.level <= INFLECTED) & (ids != 0))
    position, rows = matches.rows_at(known.first, known.last)
    rivals, sense = matches.take(rows), known.take(position)
    facts = lexicon.facts(rivals.concept)
    agrees = among(combine(rivals.span_keys(), facts["id"]), np.sort(combine(inherited.span_keys(), ids)))
    users = lexicon.is_users(rivals.concept) & ~lexicon.is_users(sense.concept)
    spared = users & ((facts["names"] == 1) | (sense.type == rivals.type) | (sense.type == GENE))
    overruled[rows[~agrees & (rivals.type != GENE)]] = True
    overruled[rows[spared]] = False
    return overruled


def _abbreviated_species(tokens: Tokens, matches: Candidates) -> Candidates:
    """ "B. napus", in a document that names Brassica napus."""
    species = matches.take((matches.type == ORGANISM) & (matches.last == matches.first + 1) & (matches.level <= FOLDED))
    words = [name.split() for name in tokens.strings(species.first, species.last)]
    binomial = np.array([len(name) == 2 and name[0].istitle() and name[1].islower() for name in words], bool)
    species = species.take(binomial)
    names = [f"{name[0][0]}. {name[1]}" for name, is_binomial in zip(words, binomial, strict=True) if is_binomial]
    first, last, found = occurrences(tokens, names, tokens.document[species.first])
    return species.take(found).moved(first, last, Route.GENUS)
