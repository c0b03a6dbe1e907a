"""Reads the records of a large JSON file one at a time."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any

from ontofilter.errors import InputError
from ontofilter.formats import limits
from ontofilter.formats.sources import Source

COLLECTION_KEYS = ("documents", "PubTator3")
_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder()


class JsonStream:
    """Steps through lists and collections itself, and leaves all that is inside a record to `json`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.decoder = codecs.getincrementaldecoder("utf-8")()
        self.text, self.at = "", 0
        self.characters_before, self.lines_before = 0, 0

    @property
    def consumed(self) -> int:
        return self.characters_before + self.at

    def records(self) -> Iterator[Any]:
        while self._peek():
            yield from self._walk(0)

    def _walk(self, depth: int) -> Iterator[Any]:
        if depth > limits.JSON_DEPTH:
            raise self._error("nested too deeply")
        if self._peek() == "[":
            for _ in self._members("]"):
                yield from self._walk(depth + 1)
        elif self._peek() == "{":
            record, is_collection = {}, False
            for _ in self._members("}"):
                key = str(self._value())
                self._expect(":")
                if key in COLLECTION_KEYS and self._peek() == "[":
                    is_collection = True
                    yield from self._walk(depth + 1)
                else:
                    record[key] = self._value()
            if not is_collection:
                yield record
        else:
            yield self._value()

    def _members(self, closer: str) -> Iterator[None]:
        self.at += 1
        if self._peek() != closer:
            yield
            while self._peek() == ",":
                self.at += 1
                yield
        self._expect(closer)

    def _expect(self, character: str) -> None:
        if self._peek() != character:
            raise self._error(f"Expecting {character!r}")
        self.at += 1

    def _peek(self) -> str:
        while True:
            if space := _SPACE.match(self.text, self.at):
                self.at = space.end()
            if self.at < len(self.text) or not self._fill():
                return self.text[self.at : self.at + 1]

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                may_go_on = error.pos > len(self.text) - 20 or error.msg.startswith("Unterminated")
                if not (may_go_on and self._fill()):
                    self.at = error.pos
                    raise self._error(error.msg.removesuffix(" at")) from None
            except (RecursionError, ValueError):
                raise self._error("nested too deeply, or a number is too long") from None
            else:
                if end < len(self.text) - 20 or not self._fill():  # a number may go on too
                    self.at = end
                    return value

    def _fill(self) -> bool:
        """Read on, at least doubling what is left, so that a long record is parsed only a few times."""
        left = len(self.text) - self.at
        if left > limits.RECORD_BYTES:
            raise InputError(self.source.name, limits.LONG_RECORD)
        block = self.source.stream.read1(max(1 << 20, left))
        if block:
            self.characters_before += self.at
            self.lines_before += self.text.count("\n", 0, self.at)
            try:
                self.text, self.at = self.text[self.at :] + self.decoder.decode(block), 0
            except UnicodeError:
                raise InputError(self.source.name, "is not in UTF-8 or UTF-16, as JSON has to be") from None
        return bool(block)

    def _error(self, cause: str) -> InputError:
        line = self.lines_before + self.text.count("\n", 0, self.at) + 1
        return InputError(self.source.name, f"broken or truncated JSON ({cause})", f"line {line}")
