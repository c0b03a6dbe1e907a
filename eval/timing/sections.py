"""The rows of the table, with their targets."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing.bench import ONTOFILTER, Bench
from timing.measure import apart, fastest, fastest_apart, once
from timing.report import Row, faster, shorter, smaller

MLP = "filter --model mlp"
COMMAND_OUTPUTS = {"review": "terms.html", "convert": "converted.jsonl", "tag": "tags.tsv"}
LOOPED_ABSTRACTS = 500
LEVEL = 1.1  # "no more memory", with room for the allocator's whims


def throughput(bench: Bench) -> Iterator[Row]:
    for words, target in (("candidates", 20), (MLP, 4), ("filter --model lightgbm", 2.5)):
        measure = f"`{words}`, file to TSV, one core, start-up excluded"
        yield faster(measure, bench.timing(words).speed, "OGER", bench.oger.speed, target)
    alone = bench.timing(MLP).abstracts
    yield smaller("Peak memory of `filter`", alone.memory, "OGER", bench.oger.abstracts.memory, 0.25)

    halves = [ONTOFILTER, "candidates", bench.texts.abstracts], bench.command(MLP, Path("-"))
    piped = fastest(["bash", "-o", "pipefail", "-c", " | ".join(shlex.join(map(str, half)) for half in halves)], 2)
    if not bench.cpu_time:
        yield shorter("`candidates | filter`, two cores", piped.seconds, "`filter`", alone.seconds, 1.5)
    yield shorter("`candidates | filter`, processor time", piped.processor_seconds, "`filter`", alone.processor_seconds)


def start(bench: Bench) -> Iterator[Row]:
    theirs = bench.oger.article
    for words, target in (("candidates", 0.1), (MLP, 0.2)):
        ours = bench.ours(words, bench.texts.article)
        yield shorter(f"`{words}`, one article, whole process", ours.seconds, "OGER", theirs.seconds, target)
        yield smaller(f"`{words}`, one article, peak memory", ours.memory, "OGER", theirs.memory, 0.25)


def matching(bench: Bench) -> Iterator[Row]:
    ours, theirs = _matching_speed(bench, "matching"), _matching_speed(bench, "bare_automaton", bench.names)
    yield faster("Matching alone, text to arrays with offsets", ours, "bare pyahocorasick", theirs, 2)


def python(bench: Bench) -> Iterator[Row]:
    command = bench.timing(MLP).speed
    seconds, words = fastest_apart("probes.loop", bench.texts.abstracts, bench.cpu_time, LOOPED_ABSTRACTS)
    yield faster("`recognizer(text)` in a loop over abstracts", words / seconds, "OGER", bench.oger.speed, 1)
    seconds = fastest_apart("probes.pipe", bench.texts.abstracts, bench.cpu_time)
    yield faster("`recognizer.pipe`", bench.texts.words / seconds, "`filter`", command, 0.8)


def scale(bench: Bench) -> Iterator[Row]:
    folder, start_up = bench.texts.folder, bench.ours(MLP, bench.texts.article)
    for name, measure in (("part", "Ten times the documents"), ("long", "One document ten times as long")):
        small, large = (bench.ours(MLP, folder / f"{name}{size}.xml.gz") for size in ("", "-10"))
        yield shorter(f"{measure}, start-up excluded", large.beyond(start_up), "a tenth", small.beyond(start_up), 11)
        yield smaller(
            f"{measure}, peak memory", large.memory, "a tenth", small.memory, LEVEL if name == "part" else None
        )

    for name, measure in (("many", "many files"), ("part-10.xml.gz", "one large file")):
        one, two = (once(bench.command(f"{MLP} --jobs {jobs}", folder / name), jobs, together=True) for jobs in (1, 2))
        times = f"{two.seconds:.2f} s", f"one job: {one.seconds:.2f} s"
        yield Row(f"`--jobs 2` on {measure}, whole process", *times, one.seconds / two.seconds, at_least=1.7)
    yield smaller("`--jobs 2`, memory of all processes, shared pages once", two.memory, "one job", one.memory)


def formats(bench: Bench) -> Iterator[Row]:
    limit = bench.timing(MLP).seconds
    seconds = apart("probes.readers_and_writers", bench.texts.abstracts, bench.cpu_time, _annotated(bench))
    return (shorter(measure, taken, "`filter`", limit, 1) for measure, taken in seconds.items())


def commands(bench: Bench) -> Iterator[Row]:
    beside = bench.timing(MLP)
    for words, output in COMMAND_OUTPUTS.items():
        measure = f"`{words} -o {output}`, start-up excluded"
        yield faster(measure, bench.timing(words, output).speed, "`filter`", beside.speed)
    cost = bench.cost([ONTOFILTER, "evaluate", _annotated(bench), _annotated(bench)])
    yield shorter("`evaluate`, the filter's output against itself", cost.seconds, "`filter`", beside.abstracts.seconds)

    gold = bench.out / "gold.jsonl"
    count = apart("inputs.write_gold", bench.data, gold)
    train = f"train --seed {os.getpid()}"  # a new seed, since trained taggers are cached
    cost = bench.cost(bench.command(train, gold, "model"), repeat=False)
    yield Row(f"`train` on {count} abstracts, one core", f"{cost.seconds:.0f} s, {cost.memory / 1e6:,.0f} MB")


def first_use(bench: Bench) -> Iterator[Row]:
    with TemporaryDirectory(dir=bench.work) as cache:
        empty = {"ONTOFILTER_CACHE": cache, "NUMBA_CACHE_DIR": cache}
        first, second = (
            bench.cost(bench.command(words, bench.texts.article), repeat=False, env=empty).seconds
            for words in ("candidates", MLP)
        )
    yield shorter("The first `candidates`, which compiles the dictionary", first, "limit", 45, 1)
    yield Row("The first `filter` after that", f"{second:.2f} s")


def big_dictionary(bench: Bench) -> Iterator[Row]:
    usual, measure = _matching_speed(bench, "matching"), f"{bench.big_names:,} names"
    with TemporaryDirectory(dir=bench.work) as scratch:
        names, folder, env = Path(scratch, "names.tsv"), Path(scratch, "dictionary"), {"ONTOFILTER_CACHE": scratch}
        apart("inputs.write_many_names", bench.names, names, bench.big_names)
        cost = bench.cost([ONTOFILTER, "dictionary", "build", names, "-o", folder], repeat=False, env=env)
        yield shorter(f"Building {measure}", cost.seconds, "limit", 600, 1)
        yield smaller(f"Building {measure}, peak memory", cost.memory, "limit", 8e9, 1)
        speed = _matching_speed(bench, "matching", str(folder), env=env)
    yield faster(f"Matching with {measure}", speed, "the default dictionary", usual, 0.5)


def _matching_speed(bench: Bench, probe: str, *arguments: object, env: dict[str, str] | None = None) -> float:
    seconds: float = fastest_apart(f"probes.{probe}", bench.texts.abstracts, bench.cpu_time, *arguments, env=env)
    return bench.texts.words / seconds


def _annotated(bench: Bench) -> Path:
    """The filter's output for the abstracts."""
    bench.ours(MLP, bench.texts.abstracts, "annotated.jsonl")
    return bench.out / "annotated.jsonl"
