import shutil
import subprocess
import sys

import pytest

import ontofilter

spacy = pytest.importorskip("spacy")

TEXT = "BRCA1 mutations cause breast cancer."


def pipeline(**config):
    import ontofilter.spacy_component  # noqa: F401

    nlp = spacy.blank("en")
    nlp.add_pipe("ontofilter", config=config)
    return nlp


def found(doc):
    return [(span.text, span.label_, span.kb_id_) for span in doc.spans["ontofilter"]]


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


@pytest.fixture
def terms(tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("id,name,type\nX:1,zorbin,reagent\nX:2,zorbin kinase assay,method\nX:3,quillase,reagent\n")
    return path


def test_the_entry_point_registers_the_factory():
    script = f"import spacy; nlp = spacy.blank('en'); nlp.add_pipe('ontofilter'); print(nlp({TEXT!r}).ents[0].kb_id_)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "NCBIGene:672\n"


def test_spans_are_the_recognizers_mentions(nlp):
    doc, mentions = nlp(TEXT), ontofilter.load()(TEXT).mentions
    assert ("BRCA1", "gene", "NCBIGene:672") in found(doc)
    assert [span._.ontofilter for span in doc.spans["ontofilter"]] == mentions
    assert doc.spans["ontofilter"].attrs["scores"] == [mention.score for mention in mentions]
    assert doc.ents[0]._.ontofilter == mentions[0]
    assert doc[2:3]._.ontofilter is None


def test_ents_are_the_longest_and_keep_earlier_ones_that_are_apart(terms):
    nlp = pipeline(dictionary="none", terms=str(terms), threshold=0.0, types=["reagent", "method"])
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": "ORG", "pattern": "kinase"}, {"label": "GPE", "pattern": "Basel"}])
    doc = nlp("A zorbin kinase assay from Basel.")
    assert found(doc) == [("zorbin", "reagent", "X:1"), ("zorbin kinase assay", "method", "X:2")]
    assert [(ent.text, ent.label_) for ent in doc.ents] == [("zorbin kinase assay", "method"), ("Basel", "GPE")]


def test_mentions_inside_one_token_keep_their_own_offsets(terms):
    nlp = pipeline(dictionary="none", terms=str(terms), threshold=0.0, types="reagent", set_ents=False)
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words=["With", "zorbin/quillase"]))
    assert found(doc) == [("zorbin/quillase", "reagent", "X:1"), ("zorbin/quillase", "reagent", "X:3")]
    assert [(span._.ontofilter.start, span._.ontofilter.end) for span in doc.spans["ontofilter"]] == [(5, 11), (12, 20)]
    assert not doc.ents


def test_pipe_batches_and_gives_the_same_results(nlp, monkeypatch):
    texts = [TEXT, "", " \n", "Aspirin in asthma.", "TP53 in mice"]
    singly = [found(nlp(text)) for text in texts]
    recognizer, sizes = nlp.get_pipe("ontofilter").recognizer, []
    annotate = recognizer.annotate
    monkeypatch.setattr(recognizer, "annotate", lambda batch, stage: sizes.append(len(batch)) or annotate(batch, stage))
    assert [found(doc) for doc in nlp.pipe(texts, batch_size=3)] == singly
    assert sizes == [3, 2]


def test_details_survive_worker_processes_and_a_doc_bin(nlp):
    expected = nlp.get_pipe("ontofilter").recognizer(TEXT).mentions
    stored = spacy.tokens.DocBin(docs=nlp.pipe([TEXT, TEXT], n_process=2)).to_bytes()
    docs = spacy.tokens.DocBin().from_bytes(stored).get_docs(nlp.vocab)
    assert [[span._.ontofilter for span in doc.spans["ontofilter"]] for doc in docs] == [expected, expected]


def test_a_saved_pipeline_holds_its_files(terms, tmp_path):
    pipeline(dictionary="none", terms=[str(terms)], threshold=0.0, types="reagent").to_disk(tmp_path / "saved")
    terms.unlink()
    shutil.move(tmp_path / "saved", tmp_path / "moved")
    spacy.load(tmp_path / "moved").to_disk(tmp_path / "moved")
    assert found(spacy.load(tmp_path / "moved")("We added zorbin.")) == [("zorbin", "reagent", "X:1")]
