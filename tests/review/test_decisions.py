import subprocess
import sys

import pytest
from msgspec.structs import replace

from ontofilter.decisions import Decisions
from ontofilter.errors import InputError, OntofilterWarning
from ontofilter.review import rank, write_review
from ontofilter.review.examples import decision_examples

pytestmark = pytest.mark.filterwarnings("error")


def kept(document):
    return [(mention.text, mention.id) for mention in document.mentions]


def verdicts(decisions):
    return {decision.sense.term: decision.corrected or decision.verdict for decision in decisions.decided}


def typed(tmp_path, text):
    (tmp_path / "typed.csv").write_text(text, encoding="utf-8")
    return Decisions.read(tmp_path / "typed.csv")


def test_a_rejection_covers_the_variants_and_only_that_sense(sheet, annotated, concept_of):
    sheet.row("TNF")["decision"] = sheet.row("Crohn disease")["decision"] = "reject"
    document = annotated(
        "{tnf-alphas|tnf|0.9} {TNFα|mouse_tnf|0.9} {TNF|tnf|0.9} {CD|crohn|0.9|Crohn's Disease} "
        "{CD|crohn|0.9|colonic disease} {Cd|cadmium|0.9}"
    )
    assert sheet.decisions().apply(document, concept_of) == 2
    assert [mention.text for mention in document.mentions] == ["TNFα", "TNF", "CD", "Cd"]
    assert [mention.text for mention in document.dropped] == ["tnf-alphas", "CD"]


def test_acceptance_rescues_whatever_the_score(sheet, annotated, concept_of):
    sheet.row("lung")["decision"] = "Accept"
    decisions = sheet.decisions()
    document = annotated("{Lung|lung|0.01} {lung|lung|0.9} {Cd|cadmium|0.01} {Cd|cadmium|0.4}")
    assert decisions.apply(document, concept_of, floor=0.2) == 1
    assert [mention.score for mention in document.mentions] == [0.01, 0.9]
    assert [mention.score for mention in document.dropped] == [0.4]
    assert "lung" in decisions.keys and decisions.added_concepts(concept_of) == []


def test_a_rescue_makes_no_rivals(tmp_path, annotated, concept_of):
    rows = "cancer,disease,,accept\nlung cancer,disease,,accept\nlung,anatomy,,accept\n"
    decisions = typed(tmp_path, f"term,type,id,decision\n{rows}")
    for long, short, changed in ((0.9, 0.1, 1), (0.1, 0.9, 2), (0.1, 0.2, 2)):
        document = annotated(f"{{lung cancer|lung_cancer|{long}}}")
        inner = annotated(f"{{lung|lung|0.1}} {{cancer|cancer|{short}}}")
        document.mentions += inner.mentions
        document.dropped += inner.dropped
        assert decisions.apply(document, concept_of) == changed
        assert [mention.text for mention in document.mentions] == ["lung", "lung cancer"]


@pytest.mark.parametrize(("score", "rescued"), [(0.3, 1), (0.01, 0)])
def test_a_hopeless_mention_is_not_rescued_from_within_another(sheet, annotated, concept_of, score, rescued):
    sheet.row("lung")["decision"] = "accept"
    document = annotated("{lung cancer|lung_cancer|0.9}")
    document.dropped = annotated(f"{{lung|lung|{score}}}").dropped
    assert sheet.decisions().apply(document, concept_of, floor=0.2) == rescued


def test_acceptance_leaves_another_sense_at_the_span(sheet, annotated, concept_of):
    sheet.row("TNF")["decision"] = "accept"
    document = annotated("{TNFα|mouse_tnf|0.9}")
    document.dropped = annotated("{TNFα|tnf|0.3}").dropped
    assert sheet.decisions().apply(document, concept_of) == 0
    assert kept(document) == [("TNFα", "NCBIGene:21926")]


@pytest.mark.parametrize(
    "cell",
    ["MONDO:0005011", "mondo_0005011", "MONDO:0005011 Crohn disease", "http://purl.obolibrary.org/obo/MONDO_0005011"],
)
def test_a_correction_brings_the_whole_concept(sheet, annotated, concept_of, cell):
    sheet.row("cadmium atom")["corrected identifier"] = cell
    document = annotated("{Cd|cadmium|0.9} {Cd|cadmium|0.1}")
    assert sheet.decisions().apply(document, concept_of) == 2
    assert {(m.type, m.id, m.name, m.xrefs) for m in document.mentions} == {concept_of("MONDO:0005011")}


def test_an_identifier_that_is_typed_over_is_a_correction(sheet):
    sheet.row("TNF")["identifier"] = "NCBIGene:21926"
    assert verdicts(sheet.decisions()) == {"tnfalpha": "NCBIGene:21926"}


def test_unknown_identifiers_are_reported(sheet, annotated, concept_of):
    sheet.row("TNF")["corrected identifier"] = "LAB:1"
    sheet.row("asthma")["corrected identifier"] = "wheeze"
    decisions = sheet.decisions()
    with pytest.warns(OntofilterWarning) as caught:
        decisions.added_concepts(concept_of)
    assert "could not use row 2 (asthma)" in str(caught[0].message) and "LAB:1" in str(caught[1].message)
    document = annotated("{asthma|asthma|0.9} {TNFα|tnf|0.9}")
    decisions.apply(document, concept_of)
    assert kept(document) == [("asthma", "MONDO:0004979"), ("TNFα", "LAB:1")]


def test_added_terms(sheet, annotated, concept_of):
    copied = sheet.row("asthma") | {"term": "wheezing illness", "decision": "accept"}
    sheet.rows += [{"term": "cachectin", "identifier": "NCBIGene:7124"}, {"term": "Xy1", "type": "Gene"}, copied]
    decisions = sheet.decisions()
    assert [(c.id, c.type, c.synonyms[0][0]) for c in decisions.added_concepts(concept_of)] == [
        ("NCBIGene:7124", "gene", "cachectin"),
        ("", "gene", "Xy1"),
        ("MONDO:0004979", "disease", "wheezing illness"),
    ]
    document = annotated("{Cachectin|mouse_tnf|0.9} {XY-1|unlinked|0.1}")
    document.dropped += annotated("{Cachectin|tnf|0.1}").dropped
    assert decisions.apply(document, concept_of) == 2
    assert kept(document) == [("Cachectin", "NCBIGene:7124"), ("XY-1", None)]


def test_a_typed_stop_list_covers_every_sense_but_a_decided_one(tmp_path, annotated, concept_of):
    decisions = typed(tmp_path, "Term;Decision;ID\nCD;no;\nCD;yes;MONDO:0005130\n")
    document = annotated("{CD|crohn|0.9|Crohn's disease} {CDs|cadmium|0.9} {Cd|cadmium|0.9} {CD|celiac|0.9}")
    assert decisions.apply(document, concept_of) == 2
    assert kept(document) == [("Cd", "CHEBI:22977"), ("CD", "MONDO:0005130")]


def test_unusable_rows_are_named_and_the_rest_are_used(sheet):
    sheet.row("asthma")["decision"] = "maybe"
    sheet.row("TNF").update({"decision": "reject", "corrected identifier": "NCBIGene:1"})
    sheet.row("Crohn disease")["corrected identifier"] = sheet.row("Crohn disease")["alternatives"]
    sheet.row("celiac disease").update({"decision": "accept", "type": "gene"})
    sheet.row("cadmium atom")["decision"] = "accept"
    sheet.row("lung")["decision"] = "reject"
    sheet.rows += [
        sheet.row("cadmium atom") | {"decision": "r"},
        {"decision": "accept"},
        {"term": "x", "decision": "a"},
    ]
    with pytest.warns(OntofilterWarning, match='row 2 \\(asthma\\): the decision is "maybe"'):
        decisions = sheet.decisions()
    places = ["row 10", "row 11 (x)", "row 2 (asthma)", "row 3 (TNF-α)", "row 4 (CD)", "row 5 (CD)", "rows 6, 9 (Cd)"]
    assert sorted(problem.partition(":")[0] for problem in decisions.problems) == places
    assert verdicts(decisions) == {"lung": "reject"}


@pytest.mark.parametrize(
    "options",
    [
        {"separator": ";", "encoding": "cp1252"},
        {"separator": "\t", "encoding": "utf-16"},
        {"above": "Round one\n\n"},
        {"without": ["key"]},
        {"without": ["term", "identifier", "type"]},
    ],
)
def test_files_as_spreadsheets_save_them(sheet, options):
    sheet.row("TNF")["decision"], sheet.row("DELEC1")["decision"] = " REJECT. ", "accept"
    clean = [decision.sense for decision in sheet.decisions().decided]
    sheet.rows = [{"mine": "x"} | dict(reversed(row.items())) for row in reversed(sheet.rows[1:])]
    assert [decision.sense for decision in sheet.decisions(**options).decided] == clean[::-1]


def test_the_key_mends_a_term_that_became_a_date(sheet):
    sheet.row("DELEC1").update(decision="reject", term="01-Dec")
    assert verdicts(sheet.decisions()) == {"dec#1": "reject"}


def test_a_key_column_that_was_left_out_of_a_sort_is_not_followed(sheet):
    keys = [row["key"] for row in sheet.rows]
    sheet.row("asthma")["decision"] = "reject"
    for row, key in zip(sheet.rows, reversed(keys), strict=True):
        row["key"] = key
    assert verdicts(sheet.decisions()) == {"asthma": "reject"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a review file"),
        ("id,name\nG1,asthma\n", "not a review file"),
        ("decision,term,key\n,x,v2/x/gene//\n", "newer release"),
        ("choice,corrected identifier,term,key\naccept,,x,v1/x/gene//\n", 'no column "decision"'),
    ],
)
def test_files_that_are_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        typed(tmp_path, content)


def test_the_page_itself_is_no_decision_file(tmp_path, documents):
    write_review(rank(documents), tmp_path / "terms.html")
    with pytest.raises(InputError, match='press "Save"'):
        Decisions.read(tmp_path / "terms.html")


def test_the_next_review_keeps_everything_and_puts_undecided_terms_first(sheet, documents, concept_of, tmp_path):
    sheet.row("asthma").update(decision="reject", owner="AB")
    sheet.row("TNF")["corrected identifier"] = "NCBIGene:21926"
    sheet.row("cadmium atom")["note"] = "=ask"
    sheet.row("DELEC1")["decision"] = "accept"
    sheet.rows.append({"term": "cachectin", "identifier": "NCBIGene:7124"})
    first = sheet.decisions()
    documents = documents[:3]
    for document in documents:
        first.apply(document, concept_of)
    write_review(rank(documents, top=1, decisions=first), sheet.path)
    rows = sheet.read(sheet.path)
    assert [(row["term"], row["decision"], row["mentions kept"], row["mentions dropped"]) for row in rows] == [
        ("CD", "", "1", "0"),
        ("Cd", "", "1", "0"),
        ("TNF-α", "", "3", "0"),
        ("asthma", "reject", "0", "3"),
        ("'DEC1", "accept", "0", "0"),
        ("cachectin", "accept", "0", "0"),
    ]
    assert (rows[1]["note"], rows[3]["owner"]) == ("'=ask", "AB")
    assert (rows[2]["identifier"], rows[2]["preferred name"]) == ("NCBIGene:7124", "TNF")
    assert "«DEC1»" in rows[4]["example 1"]
    second = Decisions.read(sheet.path)
    assert {d.sense: d.id for d in second.decided} == {d.sense: d.id for d in first.decided}
    assert second.added_concepts(concept_of) == first.added_concepts(concept_of)


def test_decisions_as_training_examples(sheet, concept_of):
    sheet.row("cadmium atom")["corrected identifier"] = "MONDO:0005011"
    sheet.row("Crohn disease").update({"decision": "reject", "example 1": "[d3] Then «CD» eased."})
    rejected, corrected = decision_examples(sheet.decisions(), concept_of)
    assert rejected.document.text == "Crohn's disease (CD). Then CD eased."
    assert (rejected.document.mentions, rejected.labelled_ids) == ([], {"disease": {"MONDO:0005011"}})
    assert [mask.text for mask in rejected.masked] == ["Crohn's disease (CD). Then ", " eased."]
    assert (kept(corrected.document), corrected.types) == ([("Cd", "MONDO:0005011")], {"chemical", "disease"})


def test_an_accepted_term_that_no_dictionary_links_is_added(tmp_path, annotated, concept_of):
    document = annotated("{Xy1|unlinked|0.9}")
    document.mentions.append(replace(document.mentions[0], long_form="xylo one"))
    write_review(rank([document]), tmp_path / "terms.tsv")
    text = (tmp_path / "terms.tsv").read_text(encoding="utf-8").replace("\n\t", "\naccept\t")
    assert typed(tmp_path, text).added_concepts(concept_of, {"Xy1": {"chemical"}}.get) == []
    [concept] = typed(tmp_path, text).added_concepts(concept_of)
    assert (concept.id, [name for name, _ in concept.synonyms]) == ("", ["Xy1"])


def test_reading_decisions_imports_nothing_heavy():
    code = "import sys, ontofilter.decisions; sys.exit(bool({'numba', 'pandas'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
