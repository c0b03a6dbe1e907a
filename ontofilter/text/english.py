"""How common a word is in general English, from wordfreq. Its list may not be shipped, so it lives in the cache."""

from functools import cache
from pathlib import Path

import numpy as np

from ontofilter.arrays import Array
from ontofilter.storage import cached, map_arrays, save_arrays
from ontofilter.text.hashing import HASH, hash_strings
from ontofilter.text.key_table import KeyTable
from ontofilter.text.vocabulary import Words, folded_form


def _compile(folder: Path) -> None:
    import wordfreq

    frequencies = wordfreq.get_frequency_dict("en")
    table, order = KeyTable.sorting(hash_strings(list(frequencies)))
    zipf = 10 * np.log10(np.array(list(frequencies.values()))) + 90
    save_arrays(folder, {**table._asdict(), "zipf": np.append(zipf[order] + 0.01, 0).astype(np.uint8)})


@cache
def _table() -> tuple[KeyTable, Array]:
    arrays = map_arrays(cached("english", "2", _compile))
    return KeyTable(arrays["buckets"], arrays["fingerprints"]), arrays["zipf"]


def zipf(words: Words) -> Array:
    """Ten times the decimal logarithm of uses in a billion words: 77 for "the", 40 for "protein", 0 if unknown."""
    table, values = _table()
    found: Array = values.take(table.find(words[folded_form][:, HASH]))
    return found
