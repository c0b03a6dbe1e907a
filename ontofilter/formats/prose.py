"""The running text of JATS and PubMed markup."""

import re
from html.entities import html5

from ontofilter.formats.assembly import Part
from ontofilter.formats.xml import Element

LEFT_OUT = frozenset(
    """ref-list label object-id alt-text long-desc permissions sec-meta kwd-group contrib-group
    annotation annotation-xml element-citation mixed-citation nlm-citation citation index-term""".split()  # noqa: SIM905
)
BLOCKS = frozenset(
    """p sec title list list-item def-list def-item term def disp-quote disp-formula boxed-text statement speech speaker
    verse-line preformat code attrib fig fig-group caption table-wrap table-wrap-foot table array td th entry fn ack app
    notes glossary supplementary-material chem-struct-wrap DispFormula""".split()  # noqa: SIM905
)
KINDS = {"title": "heading", "caption": "caption", "fig": "caption", "table-wrap": "table", "array": "table"}
NOTE_MARKS = {"fn", "table-fn", "aff", "corresp", "author-notes"}
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"

_SPACE = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_NUMBERS = re.compile(r"\d+[a-z]?(?:[\s,;–−-]+\d+[a-z]?)*")
_IN_BRACKETS = re.compile(r"[\[(][\d\s,;–−-]*\Z")
_TEX_LETTER = re.compile(
    r"\s*(?:.*\\begin\{document\})?[\s${]*\\(?:up)?([A-Za-z]+)[\s$}]*(?:\\end\{document\}\s*)?", re.S
)


def name_of(element: Element) -> str:
    """The tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def passages(element: Element, kind: str) -> list[Part]:
    """Every word once, in order; a list or figure inside a paragraph ends one passage and begins another."""
    walk = _Walk()
    walk.content(element, kind)
    walk.flush(kind)
    return walk.parts


def line(element: Element) -> str:
    """The text as one passage."""
    if len(element):
        return " ".join(text for _, text, _ in passages(element, ""))
    return _tidy(element.text or "")


def _tidy(text: str) -> str:
    untidy = "\n" in text or "  " in text or "\t" in text or "\r" in text
    return (_SPACE.sub(" ", text) if untidy else text).strip()


class _Walk:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.pieces: list[str] = []

    def flush(self, kind: str) -> None:
        if text := _tidy("".join(self.pieces)):
            self.parts.append((kind, text, None))
        self.pieces.clear()

    def content(self, element: Element, kind: str) -> None:
        if element.text:
            self.pieces.append(element.text)
        for child in element:
            name, tail = name_of(child), child.tail or ""
            if name in BLOCKS:
                inner = kind if name == "title" and kind in ("caption", "table") else KINDS.get(name, kind)
                self.flush(kind)
                self.content(child, inner)
                self.flush(inner)
            elif name in ("xref", "sup") and self._is_marker(child, name):
                following = child.getnext()
                if following is not None and name_of(following) == "xref" and not tail.strip(" ,;–−-"):
                    tail = ""
                elif tail[:1].isalnum():
                    tail = " " + tail
            else:
                self._inline(child, name, kind)
            if tail:
                self.pieces.append(tail)

    def _inline(self, element: Element, name: str, kind: str) -> None:
        if name == "math":
            self.pieces.append(_formula(element))
        elif name == "tex-math":
            if not any(name_of(other) in ("math", "textual-form") for other in element.getparent()):
                letter = _TEX_LETTER.fullmatch((element.text or "")[-1000:])
                self.pieces.append(html5.get(f"{letter[1]};", " ") if letter else " ")
        elif name == "alternatives":
            # The same thing several times over: the first form with text will do.
            forms = [form for form in element if name_of(form) != "tex-math" and line(form)] or list(element)
            if forms:
                self._inline(forms[0], name_of(forms[0]), kind)
        elif name in LEFT_OUT or name in ("break", "br", "hr"):
            self.pieces.append(" ")
        else:
            if name == "xref" and element.get("ref-type") == "bibr" and self._ending()[-1:].isalnum():
                self.pieces.append(" ")
            self.content(element, kind)

    def _ending(self) -> str:
        return "".join(self.pieces[-12:])[-60:]

    def _is_marker(self, element: Element, name: str) -> bool:
        """Whether this points to a note or reference, and would read as a part of the word before it."""
        if name == "sup":
            return any(name_of(child) == "xref" for child in element)
        if element.get("ref-type") in NOTE_MARKS:
            return True
        numbers = element.get("ref-type", "bibr") == "bibr" and _NUMBERS.fullmatch("".join(element.itertext()).strip())
        return bool(numbers) and not _IN_BRACKETS.search(self._ending())


def _formula(element: Element) -> str:
    """MathML, in which white space between elements means nothing."""
    name = name_of(element)
    if name in LEFT_OUT:
        return ""
    if name == "mspace":
        return " "
    text = element.text or ""
    own = text if name == "mtext" else text.strip(" \t\r\n")
    return own + "".join(map(_formula, element)) + (" " if name == "mtd" else "")
