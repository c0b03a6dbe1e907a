import json

import pytest

from ontofilter.errors import ModelError
from ontofilter.lexicon import name_table
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.name_table import read_concepts, read_info, write_name_table

CONCEPTS = [
    Concept(f"X:{n}", f"β\n{n}", "gene", "lab", [("b", Scope.BROAD)] * (n % 3), ["Y:1"], ["X:0"], ["X:1"], n)
    for n in range(25)
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(name_table, "BLOCK", 10)
    write_name_table(tmp_path / "d", CONCEPTS)
    return tmp_path / "d"


def test_round_trip(folder):
    assert list(read_concepts(folder)) == CONCEPTS
    assert read_info(folder)["types"] == {"gene": {"concepts": 25, "names": 49}}


def test_an_interrupted_build_leaves_the_earlier_dictionary(folder):
    def interrupted():
        yield from CONCEPTS[:15]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_name_table(folder, interrupted())
    assert list(read_concepts(folder)) == CONCEPTS


def test_another_folder_is_not_replaced(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(ModelError, match="is not a dictionary"):
        write_name_table(tmp_path, CONCEPTS)


def test_a_truncated_table(folder):
    table = folder / name_table.TABLE
    table.write_bytes(table.read_bytes()[:-30])
    with pytest.raises(ModelError, match="damaged"):
        list(read_concepts(folder))


@pytest.mark.parametrize(
    ("change", "cause"), [({"format": 99}, "newer"), ({"digest": "0"}, "damaged"), ({"names": None}, "damaged")]
)
def test_a_description_that_does_not_fit(folder, change, cause):
    (folder / "dictionary.json").write_text(json.dumps(read_info(folder) | change))
    with pytest.raises(ModelError, match=cause):
        list(read_concepts(folder))
