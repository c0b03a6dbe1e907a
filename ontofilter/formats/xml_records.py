"""Cuts XML into records as bytes, so that workers can share a file and a broken record spoils only itself."""

import re
from collections.abc import Callable, Iterable, Iterator
from html.entities import html5
from typing import NamedTuple

from ontofilter.document import Document
from ontofilter.errors import InputError
from ontofilter.formats import limits
from ontofilter.formats.chunk import CHARACTERS, Chunk, Report
from ontofilter.formats.sources import Source
from ontofilter.formats.xml import SAFE, Element, syntax_error

_PROLOG = re.compile(
    rb"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[(?P<subset>.*?)\]\s*)?>)*+<(?P<root>[A-Za-z_][\w.:-]*)[\s/>]",
    re.DOTALL | re.IGNORECASE,
)
_OPAQUE = re.compile(rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")
# Entities that are long, nested or external stay undefined, so a record that uses one is refused.
_SHORT_ENTITY = re.compile(rb"""<!ENTITY\s+[\w.-]+\s+(?:"(?:[^"&%]|&#){0,200}"|'(?:[^'&%]|&#){0,200}')\s*>""")
_USUAL_PREFIXES = (b"mml", b"xlink", b"xsi", b"ali", b"oasis")  # which DTDs declare, so that files need not


class Layout(NamedTuple):
    """How a format keeps its records."""

    tags: tuple[bytes, ...]  # of records, which do not nest; the commonest first
    markup: int  # the usual number of bytes for each character of text
    read: Callable[[Element, Report, str], Iterable[Document]]  # also takes a fallback id; ValueError for a bad record
    trim: Callable[[bytes], bytes] | None = None  # leaves out what `read` does not need

    def cut(self, source: Source, options: object) -> Iterator[Chunk]:
        prolog = _PROLOG.match(source.head)
        if not prolog:
            raise InputError(source.name, "is not XML")
        opening, ends = _opening(source.head, prolog), [b"</%b>" % tag for tag in self.tags]
        held, line = b"", 1
        # An export of titles and abstracts alone has far less markup than usual, and its chunks would be huge.
        markup = min(self.markup, len(source.head) * 3 // (len(re.sub(rb"<[^<>]*>\s*", b"", source.head)) * 2 + 1) or 1)
        source.stream.read(prolog.start("root") - 1)
        line += source.head.count(b"\n", 0, prolog.start("root"))
        while block := source.stream.read1(max(CHARACTERS * markup, len(held))):
            held += block
            if cut := _last_end(held, ends):
                data, held = held[:cut], held[cut:]
                yield Chunk(source.name, cut // markup, self.parse, (data, line, opening, source.stem))
                line += data.count(b"\n")
            elif len(held) > limits.RECORD_BYTES:
                raise InputError(source.name, limits.LONG_RECORD, f"line {line}")
        if not self._closes(_plain(held), prolog["root"]):
            last_line = line + held.rstrip().count(b"\n")
            raise InputError(source.name, f"is truncated: <{prolog['root'].decode()}> never ends", f"line {last_line}")
        yield Chunk(source.name, len(held) // markup, self.parse, (held, line, opening, source.stem))

    def _closes(self, rest: bytes, root: bytes) -> bool:
        rest = re.sub(rb"<\?[^>]*>", b"", rest[-10_000:]).rstrip()
        ending = rb"(?:</%b\s*>|<%b(?:\s[^<>]*)?/>)\Z" % (re.escape(root), re.escape(root))
        return bool(re.search(ending, rest)) or (root in self.tags and not rest)

    def parse(self, report: Report, data: bytes, line: int, opening: bytes, stem: str) -> Iterator[Document]:
        from lxml import etree

        parser = etree.XMLParser(**SAFE, collect_ids=False)
        data, counted = _plain(data), 0

        def line_at(position: int) -> int:
            nonlocal line, counted
            line, counted = line + data.count(b"\n", counted, position), position
            return line

        def tree(record: bytes) -> Element:
            return etree.fromstring(opening + _ENTITY.sub(_character, record) + b"</_>", parser)[0]

        for start, end, fault in _records(data, self.tags):
            if fault:
                report.fail(f"broken XML ({fault})", f"line {line_at(start)}")
                continue
            record = data[start:end]
            try:
                try:
                    element = tree(self.trim(record) if self.trim else record)
                except etree.XMLSyntaxError:
                    element = tree(record)  # for the right line number
                yield from self.read(element, report, stem)
            except etree.XMLSyntaxError as error:
                report.errors.append(syntax_error(report.path, error, line_at(start) + error.lineno - 1))
            except ValueError as error:
                report.fail(str(error), f"line {line_at(start)}")


def root_of(head: bytes) -> str | None:
    """The name of the root element, if this begins like XML."""
    prolog = _PROLOG.match(head)
    return prolog["root"].decode() if prolog else None


def _opening(head: bytes, prolog: re.Match[bytes]) -> bytes:
    """One line that gives a lone record the encoding, entities and namespaces of its file."""
    declaration = re.match(rb"\s*(<\?xml\s[^>]*>)", head)
    doctype = b"<!DOCTYPE _ [%b]>" % b"".join(_SHORT_ENTITY.findall(prolog["subset"])) if prolog["subset"] else b""
    namespaces = {prefix: b'"urn:%b"' % prefix for prefix in _USUAL_PREFIXES}
    root = head[prolog.start("root") :].partition(b">")[0]
    namespaces.update(re.findall(rb"""xmlns:([\w.-]+)\s*=\s*("[^"]*"|'[^']*')""", root))
    wrapper = b"<_ %b>" % b" ".join(b"xmlns:%b=%b" % pair for pair in namespaces.items())
    return b" ".join(((declaration[1] if declaration else b"") + doctype + wrapper).splitlines())


def _last_end(data: bytes, ends: list[bytes]) -> int:
    """Where the last whole record ends, or 0."""
    if _may_hide_tags(data):
        data = _OPAQUE.sub(lambda match: bytes(len(match[0])), data)
    cut = 0
    for end in ends:
        if (found := data.rfind(end, cut)) >= 0:
            cut = found + len(end)
    return cut


def _may_hide_tags(data: bytes) -> bool:
    """Whether `<!` occurs. A search for the one rare byte is many times quicker than one for both."""
    at = 0
    while (at := data.find(b"!", at + 1)) > 0:
        if data[at - 1] == ord("<"):
            return True
    return False


def _plain(data: bytes) -> bytes:
    """The same lines without comments and CDATA sections, in which a tag would not be one."""

    def replace(match: re.Match[bytes]) -> bytes:
        if match[1] is None:
            return b"<?_%b?>" % (b"\n" * match[0].count(b"\n"))
        return match[1].replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")

    return _OPAQUE.sub(replace, data) if _may_hide_tags(data) else data


def _character(entity: re.Match[bytes]) -> bytes:
    """The named characters of the JATS and PubMed DTDs are those of HTML, so no DTD is needed."""
    characters = html5.get(entity[1].decode(), "")
    return b"".join(b"&#%d;" % ord(character) for character in characters) or entity[0]


def _records(data: bytes, tags: tuple[bytes, ...]) -> Iterator[tuple[int, int, str | None]]:
    """The start and end of each record, or the place of a tag that lacks its partner and what is wrong."""
    opened: tuple[int, bytes] | None = None
    for at, tag, closing in sorted(found for name in tags for found in _tags(data, name)):
        end = data.find(b">", at) + 1
        if closing and opened:
            yield opened[0], end, None
        elif closing:
            yield at, end, f"</{tag.decode()}> has no start tag"
        elif opened:
            yield opened[0], at, f"<{opened[1].decode()}> never ends"
        opened = None if closing or data[end - 2] == ord("/") else (at, tag)
    if opened:
        yield opened[0], len(data), f"<{opened[1].decode()}> never ends"


def _tags(data: bytes, tag: bytes) -> Iterator[tuple[int, bytes, bool]]:
    at = 0
    while (at := data.find(tag, at + 1)) > 0:
        if data[at + len(tag) : at + len(tag) + 1] in b"> \t\r\n/":
            if data[at - 1] == ord("<"):
                yield at - 1, tag, False
            elif data[at - 2 : at] == b"</":
                yield at - 2, tag, True
