import shutil

import pytest

from ontofilter.decisions import Decisions
from ontofilter.review import rank, write_review

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def tab():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_context(viewport={"width": 1400, "height": 800}, offline=True).new_page()
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a review. The test fails if the page raises an error, opens a dialogue or asks for anything."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def show(review, name="terms.html"):
        write_review(review, tmp_path / name)
        tab.goto((tmp_path / name).as_uri())
        return tab

    yield show
    tab.evaluate("dispatchEvent(new Event('pagehide')); localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


@pytest.fixture
def page(show, documents):
    return show(rank(documents))


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def listed(page):
    return page.locator("#rows b").all_text_contents()


def signs(page):
    return "".join(sign or "." for sign in page.locator("#rows .sign").all_text_contents())


def save(page, tmp_path):
    with page.expect_download() as download:
        press(page, "s")
    download.value.save_as(tmp_path / "saved.csv")
    return tmp_path / "saved.csv"


def outcomes(path):
    return {d.cells["term"]: (d.verdict, d.id, d.cells["note"]) for d in Decisions.read(path).decided}


def test_an_hour_by_keyboard_alone(page, tmp_path):
    expect(page.locator("#quotes mark")).to_have_text(["asthma", "Asthma", "asthma"])
    press(page, "a n")
    page.keyboard.type('=mice, "a" few')
    press(page, "Enter 1 r j c")
    page.keyboard.type("CHEBI:48775")
    press(page, "Enter +")
    page.keyboard.type("cachectin")
    press(page, "Tab")
    page.keyboard.type("NCBIGene:7124\n")
    assert signs(page) == "✓✓✗.✓..✓"
    expect(page.locator("#reviewed")).to_have_text("75% of mentions reviewed")
    assert outcomes(save(page, tmp_path)) == {
        "asthma": ("accept", "MONDO:0004979", ""),
        "TNF-α": ("accept", "NCBIGene:21926", '=mice, "a" few'),
        "CD": ("reject", "MONDO:0005011", ""),
        "Cd": ("accept", "CHEBI:48775", ""),
        "cachectin": ("accept", "NCBIGene:7124", ""),
    }


def test_the_saved_file_is_the_one_that_the_command_writes(page, sheet, tmp_path):
    assert save(page, tmp_path).read_bytes() == sheet.path.read_bytes()


def test_bulk_decisions_and_undo(page):
    press(page, "r Shift+A")
    assert signs(page) == "✗✓✓✓✓✓✓"
    press(page, "z Shift+ArrowDown Shift+ArrowDown End Space r")
    assert signs(page) == "✗✗✗✗..✗"
    press(page, "z z")
    assert signs(page) == "......."
    press(page, "y")
    assert signs(page) == "✗......"


def test_search_filters_and_sorting(page):
    press(page, "/")
    page.keyboard.type("tnfalpha")
    assert listed(page) == ["TNF-α"]
    press(page, "Enter r")
    page.click("#reset")
    page.click("#types >> text=gene")
    assert listed(page) == ["TNF-α", "DEC1"]
    page.click("#statuses >> text=Undecided")
    assert listed(page) == ["DEC1"]
    page.click("#reset")
    page.click("#statuses >> text=Narrowly dropped")
    assert listed(page) == ["lungs"]
    page.click("#reset")
    page.click("#scores button >> nth=7")
    assert listed(page) == ["Cd"]
    page.fill("#lowest", "0.5")
    page.click("#columns >> text=Score")
    page.click("#columns >> text=Score")
    assert listed(page) == ["DEC1", "Cd"]
    page.fill("#search", "nothing like it")
    press(page, "Enter a 1 j c Space")
    expect(page.locator("#nothing")).to_be_visible()


def test_autosave_outlives_a_reload_a_move_and_a_new_review(page, show, documents, tmp_path):
    press(page, "a r n")
    page.keyboard.type("half a thou")
    page.reload()
    assert signs(page) == "✓✗....."
    expect(page.locator("#note")).to_have_value("half a thou")
    assert signs(show(rank(documents), "moved.html")) == "✓✗....."
    assert signs(show(rank(documents[3:]))) == "✓..✗."
    assert outcomes(save(page, tmp_path))["TNF-α"] == ("reject", "NCBIGene:7124", "")


def test_a_newer_file_wins_over_what_the_browser_kept(page, show, sheet, documents, tmp_path):
    press(page, "a")
    save(page, tmp_path)
    sheet.row("asthma")["decision"] = "reject"
    assert signs(show(rank(documents, decisions=sheet.decisions()))) == "......✗"


@pytest.mark.parametrize("form", ["xlsx", "semicolons", "utf-16"])
def test_loading_a_spreadsheet_loses_nothing(show, sheet, documents, tmp_path, form):
    sheet.row("TNF").update(decision="No", mine="x")
    sheet.row("DELEC1").update({"corrected identifier": "NCBIGene:1", "note": "a;b\nc"})
    sheet.rows.append({"term": "cachectin", "identifier": "NCBIGene:7124"})
    expected, path = outcomes(sheet.save()), tmp_path / "terms.xlsx"
    if form == "xlsx":
        write_review(rank(documents, decisions=sheet.decisions()), path)
    else:
        path = sheet.save(";", "cp1252", "Round one\n") if form == "semicolons" else sheet.save("\t", "utf-16")
    page = show(rank(documents[:2]))
    page.set_input_files("#file", path)
    expect(page.locator("#message")).to_contain_text("Loaded 3 rows")
    assert outcomes(save(page, tmp_path)) == expected
    assert sheet.read(tmp_path / "saved.csv")[1]["mine"] == "x"
    press(page, "z")
    assert signs(page) == "...."


def test_a_wrong_file_is_named(page, tmp_path):
    (tmp_path / "other.csv").write_text("id,name\n1,gout\n")
    page.set_input_files("#file", tmp_path / "other.csv")
    expect(page.locator("#message")).to_contain_text("other.csv was not loaded")


def test_hostile_text_is_text(show, annotated):
    hostile = "</script><img src=x onerror=alert(1)><!--<script>"
    document = annotated(f"😀 {hostile} {{{hostile}|tnf|0.9|{hostile}}} /* style */ <!-- data -->", hostile)
    document.mentions[0].type = document.mentions[0].name = hostile
    document.mentions[0].id = "javascript:alert(1)"
    page = show(rank([document]))
    assert listed(page) == [hostile] and page.locator("#quotes mark").text_content() == hostile
    assert page.locator("img, #concept a").count() == 0


def test_one_sense_is_decided_in_all_documents(show, documents):
    page = show(rank(documents, per_document=True, top=1))
    press(page, "j r")
    assert signs(page) == ".✗✗✗"


def test_an_empty_review(show):
    expect(show(rank([])).locator("#nothing")).to_be_visible()


def test_twenty_thousand_terms_need_few_elements(show, annotated):
    texts = (" ".join(f"{{G{a}x{b}|tnf|0.9}}." for b in range(5)) for a in range(4000))
    page = show(rank(map(annotated, texts)))
    press(page, "End r Shift+A")
    assert listed(page)[-1] == "G3999x4" and len(listed(page)) < 60
    page.reload()
    expect(page.locator("#decided")).to_have_text("20,000 of 20,000 terms")
