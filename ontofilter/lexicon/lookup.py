"""Dictionary matches as the sequence taggers see them: spans and types, without concepts."""

from typing import NamedTuple

from ontofilter.arrays import Array, collect
from ontofilter.lexicon.candidates import CANDIDATE, DICTIONARY, add, in_order
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.lexicon.walk import Walk
from ontofilter.machine import compiled
from ontofilter.text.hashing import hash_names, hash_phrase, mix
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import class_form


class Lookup(NamedTuple):
    """In order, a row for each span and type, with its best level and scope.

    Its `id` stands for the type and for the phrase in BioTagger-GM's normal form.
    """

    rows: Array
    types: tuple[str, ...]

    @classmethod
    def of(cls, tokens: Tokens, lexicon: Lexicon, matches: Array) -> "Lookup":
        """Of `matches`, only the dictionaries' count."""
        walk = Walk(tokens)
        found = in_order(matches, *[matcher.match_classes(walk) for matcher in lexicon.matchers(Role.DICTIONARY)])
        arguments = tokens.table, tokens.vocabulary.column(class_form), hash_names(*lexicon.types)
        return cls(collect(_best, CANDIDATE, len(found), found, len(lexicon.users_names), *arguments), lexicon.types)


@compiled
def _best(rows: Array, found: Array, users_concepts: int, tokens: Array, classes: Array, types: Array) -> int:
    count = begin = 0
    for number in range(len(found)):
        own = found[number]
        if own.routes and (own.routes != DICTIONARY or own.concept < users_concepts):
            continue
        if count and (rows[begin].first != own.first or rows[begin].last != own.last):
            begin = count
        position = begin
        while position < count and rows[position].type != own.type:
            position += 1
        if position == count or (own.level, own.scope) < (rows[position].level, rows[position].scope):
            add(rows, position, own).id = mix(hash_phrase(classes, tokens, own.first, own.last), types[own.type])
            count += position == count
    return count
