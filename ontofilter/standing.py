"""Which classifier a candidate goes to: that depends on whether training covered its concept."""

import numpy as np

from ontofilter.arrays import Array
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.machine import compiled
from ontofilter.model import Manifest
from ontofilter.text.hashing import hash_strings
from ontofilter.text.key_table import KeyTable, row_of
from ontofilter.text.tokens import Tokens

FAMILIAR, UNLABELLED, USERS, UNWANTED, PARTLY_LABELLED = range(5)  # the last is for types only
EXACT = int(Scope.EXACT)
SHORT_LIST = 1000  # concepts
SHORTEST_FUNCTION = 8  # characters; in a partly labelled type, shorter names are symbols of something else


class Standing:
    def __init__(self, manifest: Manifest, lexicon: Lexicon, wanted_types: tuple[str, ...]) -> None:
        known = np.isin(lexicon.sources, manifest.sources) | (lexicon.source_roles == Role.LEARNED)
        self._users_source = (lexicon.source_roles == Role.TERMS) | ~known
        sizes = [len(index.concepts) for index in lexicon.indexes for _ in index.sources]
        self.is_short_list = self._users_source & (np.array(sizes, np.int64) <= SHORT_LIST)  # by source
        by_type = dict.fromkeys(wanted_types, UNLABELLED) | dict.fromkeys(manifest.types, FAMILIAR)
        by_type |= dict.fromkeys(manifest.labelled_ids, PARTLY_LABELLED)
        self._by_type = np.array([by_type.get(name, UNWANTED) for name in lexicon.types])
        self._labelled = KeyTable.sorting(hash_strings([id for ids in manifest.labelled_ids.values() for id in ids]))[0]
        self.masked = KeyTable.sorting(hash_strings(manifest.unlabelled_ids))[0]

    def __call__(self, rows: Array, tokens: Tokens) -> Array:
        standing = np.empty(len(rows), np.uint8)
        _standing(standing, rows, tokens.table, self._by_type, self._users_source, self._labelled, self.masked)
        return standing


@compiled
def _standing(
    out: Array, rows: Array, tokens: Array, by_type: Array, users_source: Array, labelled: KeyTable, masked: KeyTable
) -> None:
    for number in range(len(rows)):
        row, standing = rows[number], by_type[rows[number].type]
        if standing == PARTLY_LABELLED and row_of(labelled, row.id) < 0:
            is_long = tokens[row.last].end - tokens[row.first].start >= SHORTEST_FUNCTION
            standing = UNLABELLED if is_long and row.scope <= EXACT else UNWANTED
        elif standing in (FAMILIAR, PARTLY_LABELLED):
            standing = FAMILIAR if row_of(masked, row.id) < 0 else UNLABELLED if row.scope <= EXACT else UNWANTED
        out[number] = USERS if users_source[row.source] else standing
