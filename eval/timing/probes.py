"""Measurements inside a process. Each is warmed up on a few abstracts, and returns seconds."""

import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import ahocorasick

import ontofilter
from ontofilter import formats
from ontofilter.document import Document, batches
from ontofilter.lexicon.candidates import offsets_of
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary
from timing.inputs import write_unannotated

Work = Callable[[list[Document]], object]
WORD = re.compile(r"[^\W\d_]+|\d+")
WRITTEN_AND_READ = ("jsonl", "bioc-xml", "bioc-json", "pubtator", "brat", "pubannotation", "conll")


def matching(path: Path, cpu_time: bool, dictionary: str = "default") -> float:
    """From text to arrays of concepts with offsets."""
    lexicon = Lexicon.open([dictionary])

    def match(documents: list[Document]) -> None:
        vocabulary = Vocabulary()
        for batch in batches(documents):
            tokens = Tokens(batch, vocabulary)
            offsets_of(lexicon.match(tokens), tokens)

    return _on_abstracts(match, path, cpu_time)


def bare_automaton(path: Path, cpu_time: bool, names: Path) -> float:
    """pyahocorasick on lower-case words between spaces, with no offsets into the text and no output."""

    def key(text: str) -> str:
        return f" {' '.join(WORD.findall(text.lower()))} "

    automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
    with names.open(encoding="utf-8") as file:
        for number, line in enumerate(file):
            automaton.add_word(key(line.split("\t")[3]), number)
    automaton.make_automaton()
    return _on_abstracts(lambda documents: [list(automaton.iter(key(d.text))) for d in documents], path, cpu_time)


def loop(path: Path, cpu_time: bool, count: int) -> tuple[float, int]:
    """One call for each of the first abstracts. Also returns their words."""
    recognizer = ontofilter.load()
    seconds = _on_abstracts(lambda documents: [recognizer(d.text) for d in documents[:count]], path, cpu_time)
    return seconds, sum(len(document.text.split()) for document in list(formats.read(path))[:count])


def pipe(path: Path, cpu_time: bool) -> float:
    """From the file to documents with their mentions."""
    recognizer = ontofilter.load()
    recognizer(next(formats.read(path)))
    return _seconds(lambda: sum(len(document.mentions) for document in recognizer.pipe(formats.read(path))), cpu_time)


def readers_and_writers(path: Path, cpu_time: bool, annotated: Path) -> dict[str, float]:
    """`annotated` holds the abstracts of `path` with the filter's mentions."""
    documents, seconds = list(formats.read(annotated)), {}
    with TemporaryDirectory() as scratch:
        files = {"pubmed": path} | write_unannotated(documents, Path(scratch))
        for format, writer in formats.WRITERS.items():
            target = Path(scratch, format + writer.suffix)
            formats.write(documents[:5], Path(scratch, "warm-up-" + target.name), format)
            seconds[f"Write {format}"] = _seconds(partial(formats.write, documents, target, format), cpu_time)
            if format in WRITTEN_AND_READ:
                files[format] = target

        def read(file: Path) -> None:
            if (count := sum(1 for _ in formats.read(file))) != len(documents):
                raise ValueError(f"{file.name} gave {count} documents of {len(documents)}")

        return seconds | {f"Read {format}": _seconds(partial(read, file), cpu_time) for format, file in files.items()}


def _on_abstracts(work: Work, path: Path, cpu_time: bool) -> float:
    documents = list(formats.read(path))
    work(documents[-5:])
    return _seconds(lambda: work(documents), cpu_time)


def _seconds(work: Callable[[], object], cpu_time: bool) -> float:
    clock = time.process_time if cpu_time else time.perf_counter
    begun = clock()
    work()
    return clock() - begun
