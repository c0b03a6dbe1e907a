"""The files behind a path: standard input, a file, or those in a folder or an archive, each unpacked as it is read."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ontofilter import progress
from ontofilter.errors import InputError
from ontofilter.formats import limits
from ontofilter.formats.decoding import decode

StrPath = str | os.PathLike[str]
HEAD_BYTES = 1 << 16
DAMAGE = (
    OSError,
    EOFError,
    NotImplementedError,
    UnicodeError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    tarfile.TarError,
)
COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
OFFICE_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml"}


@dataclass
class Source:
    """One file's content, to be read once. A byte order mark is gone, and UTF-16 has become UTF-8."""

    name: str  # for messages; a member of an archive is `archive/member`
    stream: "io.BufferedReader[Any]"
    head: bytes  # the first 64 KiB, which `stream` still holds
    member: bool = False  # found in a folder or an archive, not named by the user

    @cached_property
    def path(self) -> PurePosixPath:
        """The name without the suffix of a compression."""
        return PurePosixPath(re.sub(r"(?i)\.(gz|bz2|xz)$", "", self.name.replace(os.sep, "/")))

    @property
    def stem(self) -> str:
        return os.fsencode(self.path.stem).decode(errors="replace")

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_workbook(self) -> bool:
        return self.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))  # any other zip file has been unpacked

    @property
    def is_binary(self) -> bool:
        """Text has a stray control character at most."""
        sample = self.head[:4096]
        return len(re.findall(rb"[\x00-\x08\x0e-\x19]", sample)) > len(sample) / 50

    def read(self) -> bytes:
        data = bytearray()
        for block in self.blocks():
            data += block
            if len(data) > limits.RECORD_BYTES:
                raise InputError(self.name, limits.LONG_RECORD)
        return bytes(data)

    def blocks(self, size: int = 1 << 20) -> Iterator[bytes]:
        """Runs of whole lines, of about this size."""
        while block := self.stream.read1(size):
            try:
                rest = self.stream.readline(limits.RECORD_BYTES)
            except InputError:
                yield block[: block.rfind(b"\n") + 1]
                raise
            if len(rest) == limits.RECORD_BYTES:
                raise InputError(self.name, limits.LONG_RECORD)
            yield block + rest

    def text(self) -> str:
        return decode(self.read(), self.name)

    def lines(self) -> Iterator[str]:
        """The lines, each with its end as it is in the file."""
        for block in self.blocks():
            yield from io.StringIO(decode(block, self.name), newline="")


def sources(path: StrPath, on_error: Callable[[InputError], object] | None = None) -> Iterator[Source]:
    """Each file behind `path`, open until the next is asked for. Hidden files in folders and archives are left out."""
    for found in walk(path):
        if isinstance(found, Source):
            yield found
        elif on_error:
            on_error(found)
        else:
            raise found


@contextmanager
def open_source(path: StrPath) -> Iterator[Source]:
    """The one file behind `path`."""
    found = sources(path)
    first = next(found, None)
    if first is None:
        raise InputError(path, "holds no files")
    yield first
    if next(found, None):
        raise InputError(path, "holds several files, where one was expected")


def files_under(folder: StrPath) -> Iterator[Path]:
    """The files in a folder and its subfolders, in order of name."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if _hidden(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from files_under(entry.path)
        elif entry.is_file() or not os.path.exists(entry.path):  # a broken link is to be reported
            yield Path(entry.path)


def _hidden(name: str) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) and part.strip(".") for part in name.split("/"))


@dataclass
class _Expansion:
    packed: int = 0
    unpacked: int = 0


class _Guarded(io.RawIOBase):
    """Counts what is read, and turns the errors of a damaged stream into InputError."""

    def __init__(self, stream: Any, name: str, expansion: _Expansion, packed: bool) -> None:
        self.stream, self.label, self.expansion, self.packed = stream, name, expansion, packed
        self.error: InputError | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        """Fill the buffer. What precedes a damaged place is handed over first, and the error comes next time."""
        size = 0
        try:
            while not self.error and size < len(buffer) and (data := self.stream.read1(len(buffer) - size)):
                buffer[size : size + len(data)] = data
                size += len(data)
        except DAMAGE as error:
            self.error = _damaged(self.label, error)
        except InputError as error:
            self.error = error
        if self.error and not size:
            raise self.error
        if self.packed:
            self.expansion.packed += size
            progress.bytes_read += size
        else:
            self.expansion.unpacked += size
        if self.expansion.unpacked > limits.FREE_EXPANSION + limits.EXPANSION * self.expansion.packed:
            raise InputError(self.label, f"unpacks to more than the limit of {limits.EXPANSION} times its size")
        return size


class _FromUtf16(io.BytesIO):
    """UTF-16 as UTF-8, so that records can be cut apart as bytes."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.text = io.TextIOWrapper(stream, "utf-16", newline="")

    def read1(self, size: int | None = -1) -> bytes:
        if data := self.read(size):
            return data
        text = self.text.read(HEAD_BYTES)
        super().__init__(re.sub(r"""\A(<\?xml[^>]*?)\sencoding=["'][\w-]+["']""", r"\1", text).encode())
        return self.read(size)


def _damaged(name: str, error: Exception) -> InputError:
    if isinstance(error, OSError) and error.strerror:
        return InputError(name, error.strerror.lower())
    return InputError(name, "is truncated" if isinstance(error, EOFError) else f"is damaged or truncated ({error})")


def walk(path: StrPath, member: bool = False) -> Iterator[Source | InputError]:
    """As `sources`, with an error in the place of each file that cannot be opened."""
    name = os.fspath(path)
    try:
        if name == "-":
            yield from _unpack(sys.stdin.buffer, "stdin", _Expansion(), 0, member)
        elif os.path.isdir(name):
            for file in files_under(name):
                yield from walk(file.absolute() if str(file) == "-" else file, member=True)
        else:
            with open(name, "rb") as stream:
                yield from _unpack(stream, name, _Expansion(), 0, member)
    except OSError as error:
        yield _damaged(error.filename or name, error)


def _unpack(
    raw: IO[bytes], name: str, expansion: _Expansion, depth: int, member: bool
) -> Iterator[Source | InputError]:
    try:
        if depth > limits.ARCHIVE_DEPTH:
            raise InputError(name, f"is packed more than the limit of {limits.ARCHIVE_DEPTH} layers deep")
        stream = io.BufferedReader(_Guarded(raw, name, expansion, packed=depth == 0), HEAD_BYTES)
        head = stream.peek()
        if opener := next((opener for magic, opener in COMPRESSIONS.items() if re.match(magic, head)), None):
            yield from _unpack(opener(stream), name, expansion, depth + 1, member)
        elif head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            yield from _unpack(_FromUtf16(stream), name, expansion, depth, member)
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            yield from _unzip(raw if depth == 0 and raw.seekable() else stream, name, expansion, depth, member)
        elif head[257:263] in (b"ustar\0", b"ustar "):
            yield from _untar(stream, name, expansion, depth)
        else:
            if head.startswith(codecs.BOM_UTF8):
                head = head[len(stream.read(3)) :]
            yield Source(name, stream, head, member)
    except InputError as error:
        yield error
    except DAMAGE as error:
        yield _damaged(name, error)


def _untar(stream: IO[bytes], name: str, expansion: _Expansion, depth: int) -> Iterator[Source | InputError]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            if entry.isfile() and not _hidden(entry.name) and (content := archive.extractfile(entry)):
                yield from _unpack(content, f"{name}/{entry.name}", expansion, depth + 1, True)
        # tarfile ends quietly at a missing or damaged header; a whole archive goes on with a block of zeros.
        if archive.fileobj.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
            raise InputError(name, "is damaged or truncated (the archive has no end mark)")


def _unzip(
    stream: IO[bytes], name: str, expansion: _Expansion, depth: int, member: bool
) -> Iterator[Source | InputError]:
    with ExitStack() as stack:
        if not stream.seekable():  # a zip file's index is at its end
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, copy)
            stream = copy
        archive = stack.enter_context(zipfile.ZipFile(stream))
        entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
        if OFFICE_MEMBERS.intersection(archive.namelist()):
            if sum(entry.file_size for entry in entries) > 4 * limits.RECORD_BYTES:
                raise InputError(name, f"unpacks to more than the limit of {4 * limits.RECORD_BYTES // 10**6} MB")
            stream.seek(0)
            yield Source(name, io.BufferedReader(_Guarded(stream, name, expansion, packed=True)), b"PK\x03\x04", member)
            return
        unclaimed = stream.seek(0, os.SEEK_END) if depth == 0 else 0
        for entry in entries:
            if entry.is_dir() or _hidden(entry.filename):
                continue
            claimed = min(entry.compress_size, unclaimed)  # members can overlap, or lie about their size
            expansion.packed, unclaimed = expansion.packed + claimed, unclaimed - claimed
            try:
                content = archive.open(entry)
            except (RuntimeError, zipfile.BadZipFile) as error:  # a password, or an unknown compression
                cause = "needs a password" if entry.flag_bits & 1 else f"cannot be unpacked ({error})"
                yield InputError(f"{name}/{entry.filename}", cause)
            else:
                with content:
                    yield from _unpack(content, f"{name}/{entry.filename}", expansion, depth + 1, True)
