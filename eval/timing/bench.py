"""The inputs, the two programs, and the measurements that several sections share. Each is made when first needed."""

import os
import subprocess
import sysconfig
import time
import venv
import zlib
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from timing.measure import Command, Cost, Failure, apart, fastest, once

ONTOFILTER = Path(sysconfig.get_path("scripts"), "ontofilter")


class Texts(NamedTuple):
    """A folder with `abstracts.xml.gz`, `article.xml.gz` (the first of them) and the inputs of the section `scale`."""

    folder: Path
    words: int
    documents: int

    @property
    def abstracts(self) -> Path:
        return self.folder / "abstracts.xml.gz"

    @property
    def article(self) -> Path:
        return self.folder / "article.xml.gz"


class Timing(NamedTuple):
    """A program on one article and on all the abstracts."""

    article: Cost
    abstracts: Cost
    words: int

    @property
    def seconds(self) -> float:
        """Without the start-up."""
        return self.abstracts.beyond(self.article)

    @property
    def speed(self) -> float:
        return self.words / self.seconds


class Bench:
    def __init__(self, data: Path, work: Path, oger: str | None, words: int, names: int, cpu_time: bool) -> None:
        self.data, self.work, self.big_names, self.cpu_time = data, work, names, cpu_time
        self._oger, self._begun = oger, time.perf_counter()
        self._costs: dict[tuple[str | Path, ...], Cost] = {}
        self.out = work / "out"
        self.out.mkdir(parents=True, exist_ok=True)
        self.texts: Texts = apart("inputs.write_texts", data, work / "texts", words)

    @property
    def age(self) -> float:
        return time.perf_counter() - self._begun

    def cost(self, command: Command, repeat: bool = True, env: dict[str, str] | None = None) -> Cost:
        """On one core, by the chosen clock."""
        cores = 0 if self.cpu_time else 1
        cost = fastest(command, cores) if repeat else once(command, cores, env)
        return cost._replace(seconds=cost.processor_seconds) if self.cpu_time else cost

    def command(self, words: str, input: Path, output: str = "mentions.tsv") -> list[str | Path]:
        return [ONTOFILTER, *words.split(), input, "-o", self.out / output]

    def ours(self, words: str, input: Path, output: str = "mentions.tsv") -> Cost:
        """An ontofilter command, with warm caches."""
        if (key := (words, input, output)) not in self._costs:
            if input == self.texts.article:
                once(self.command(words, self.texts.folder / "warm-up.xml.gz", output), 0)
            else:
                self.ours(words, self.texts.article, output)
            self._costs[key] = self.cost(self.command(words, input, output))
        return self._costs[key]

    def timing(self, words: str, output: str = "mentions.tsv") -> Timing:
        texts = self.texts
        return Timing(self.ours(words, texts.article, output), self.ours(words, texts.abstracts, output), texts.words)

    @cached_property
    def names(self) -> Path:
        """The default dictionary as OGER's term list."""
        info = subprocess.check_output([ONTOFILTER, "dictionary", "info", "--json"])
        path = self.work / f"names-{zlib.crc32(info):08x}.tsv"
        if not path.exists():
            once([ONTOFILTER, "dictionary", "export", "-o", path], 0)
        return path

    @cached_property
    def oger(self) -> Timing:
        """From file to TSV, with lower case and Greek letters normalised, and with its cache of the names warm."""
        program = self._oger or self._install_oger()

        def command(input: Path) -> Command:
            return [
                *(program, "run", "-m", "collection", "-f", "pxml.gz", "-i", input.parent, "-t", "glob", input.name),
                *("-e", "tsv", "-o", self.out, "-c", "termlist_path", self.names),
                *("-c", "termlist_normalize", "lowercase greektranslit"),
            ]

        once(command(self.texts.article), 0)
        article, abstracts = (self.cost(command(path)) for path in (self.texts.article, self.texts.abstracts))
        if not os.path.getsize(self.out / "abstracts.tsv"):
            raise Failure("OGER found nothing")
        return Timing(article, abstracts, self.texts.words)

    def _install_oger(self) -> Path:
        folder = self.work / "oger"
        if not (folder / "bin/oger").exists():
            venv.create(folder, with_pip=True)
            once([folder / "bin/pip", "install", "OGER==1.5"], 0)
        return folder / "bin/oger"
