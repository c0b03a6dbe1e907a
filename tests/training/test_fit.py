import json
import random
import shutil

import pytest

import ontofilter
from ontofilter.document import Document

DEVICES = ["flux valve", "zorb pump", "quill sensor", "brindle coil", "torque lens", "plasmo clamp"]
OTHERS = ["room", "report", "nurse", "schedule"]


def corpus(size, seed=0, linked=True):
    rng, documents = random.Random(seed), []
    for number in range(size):
        text, spans = "", []
        for _ in range(5):
            device = rng.choice(DEVICES)
            text += f"The {rng.choice(OTHERS)} was checked. We implanted a "
            spans.append((len(text), len(text) + len(device), f"DEV:{DEVICES.index(device)}" if linked else None))
            text += f"{device} today. The word {rng.choice(DEVICES)} is misspelt here. "
        document = Document.from_text(text, f"{seed}-{number}")
        document.mentions = [document.mention_at([(start, end)], "Device", id) for start, end, id in spans]
        documents.append(document)
    return documents


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "model"
    return folder, ontofilter.train(corpus(20), folder)


def test_twenty_documents_teach_a_new_type_with_its_identifiers(model):
    folder, scores = model
    assert scores["Device"]["f1"] > 0.95
    gold = corpus(5, seed=1)
    predicted = list(ontofilter.load(folder).pipe(gold))
    assert ontofilter.evaluate(gold, predicted, "concept")["all"].f1 > 0.95
    assert {m.name for document in predicted for m in document.mentions} <= set(DEVICES)
    assert "Device" in (folder / "CARD.md").read_text()


def test_the_same_seed_gives_the_same_model(model, tmp_path):
    ontofilter.train(corpus(20), tmp_path / "again")
    assert (tmp_path / "again" / "model.json").read_bytes() == (model[0] / "model.json").read_bytes()


def test_lightgbm_without_identifiers_or_a_dictionary(tmp_path):
    ontofilter.write(corpus(20, linked=False), tmp_path / "gold.pubtator")
    ontofilter.train(tmp_path / "gold.pubtator", tmp_path / "model", classifier="lightgbm", dictionary="none")
    document = ontofilter.load(tmp_path / "model")(
        "We implanted a zorb pump today. The word zorb pump is misspelt here."
    )
    assert [(m.start, m.text, m.id) for m in document.mentions] == [(15, "zorb pump", None)]


def test_a_model_holds_its_term_list(tmp_path):
    terms = tmp_path / "devices.csv"
    terms.write_text(
        "id,name,type\n" + "".join(f"DEV:{n},{name},Device\n" for n, name in enumerate([*DEVICES, "gyro stent"]))
    )
    ontofilter.train(corpus(20), tmp_path / "model", dictionary="none", terms=terms, features="set4")
    terms.unlink()
    (tmp_path / "model").rename(tmp_path / "moved")
    assert [m.id for m in ontofilter.load(tmp_path / "moved").candidates("a gyro stent").mentions] == ["DEV:6"]


def test_training_refuses_too_little_and_overwrites_nothing_else(tmp_path):
    with pytest.raises(ontofilter.UsageError, match="at least 4 documents"):
        ontofilter.train(corpus(2), tmp_path / "model")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ontofilter.ModelError, match="is not a model"):
        ontofilter.train(corpus(20), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_what_is_no_model_or_a_newer_one_is_named(model, tmp_path):
    (tmp_path / "model.json").write_text("<html>moved</html>")
    with pytest.raises(ontofilter.ModelError, match="not an ontofilter model"):
        ontofilter.load(tmp_path)
    manifest = json.loads((model[0] / "model.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(ontofilter.ModelError, match="format 99"):
        ontofilter.load(tmp_path)
    shutil.copytree(model[0], tmp_path, dirs_exist_ok=True)
    (tmp_path / "mlp.npz").write_bytes(b"cut")
    with pytest.raises(ontofilter.ModelError, match="damaged"):
        ontofilter.load(tmp_path)("We implanted a zorb pump.")
