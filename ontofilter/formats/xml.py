"""XML without the network, external entities or unbounded expansion."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ontofilter.errors import InputError
from ontofilter.formats.sources import Source

Element = Any  # lxml has no type stubs
SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "no_network": True,
    "load_dtd": False,
    "remove_comments": True,
    "remove_pis": True,
}


def iterparse(source: Source, tags: str | Sequence[str]) -> Iterator[Element]:
    """Each whole element with one of these tags. It and what precedes it are freed, unless it is inside another."""
    from lxml import etree

    try:
        for _, element in etree.iterparse(source.stream, tag=tags, **SAFE):
            yield element
            if next(element.iterancestors(tags), None) is None and (parent := element.getparent()) is not None:
                element.clear()
                del parent[: parent.index(element)]
    except etree.XMLSyntaxError as error:
        raise syntax_error(source.name, error, error.lineno) from error


def syntax_error(name: str, error: Any, line: int) -> InputError:
    cause = re.sub(r",? line \d+(, column \d+)?|,? (use|try|see) (XML_PARSE_HUGE|xmlCtxt).*", "", error.msg).strip()
    return InputError(name, f"broken or truncated XML ({' '.join(cause.split())})", f"line {line}")
