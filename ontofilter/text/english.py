"""How common a word is in general English, from wordfreq. Its list may not be shipped, so it lives in the cache."""

from functools import cache
from pathlib import Path

import numpy as np

from ontofilter.arrays import Array
from ontofilter.storage import cached, map_arrays, save_arrays
from ontofilter.text.hashing import HASH, find, hash_strings, index_keys
from ontofilter.text.vocabulary import Words


def _compile(folder: Path) -> None:
    import wordfreq

    frequencies = wordfreq.get_frequency_dict("en")
    slots, _ = index_keys(hash_strings(list(frequencies))[:, HASH])
    zipf = np.log10(np.array(list(frequencies.values()))) + 9
    save_arrays(folder, {"slots": slots, "zipf": np.append(zipf, 0).astype(np.float32)})


@cache
def _table() -> dict[str, Array]:
    return map_arrays(cached("english", "1", _compile))


def zipf(words: Words) -> Array:
    """The decimal logarithm of uses in a billion words: 7.7 for "the", 4 for "protein", 0 for what is unknown."""
    table = _table()
    values: Array = table["zipf"][find(table["slots"], words.folded_hashes[:, HASH].copy())]
    return values
