"""From a recipe to its pruned concepts."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ontofilter.errors import InputError
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.origin import Origin
from ontofilter.lexicon.recipes import fetch, taxa
from ontofilter.lexicon.recipes.prune import prune
from ontofilter.lexicon.recipes.recipe import File, Recipe
from ontofilter.lexicon.sources import read_records
from ontofilter.lexicon.sources.gather import gather
from ontofilter.storage import digest

JUDGES = {"ncbi_taxonomy": taxa.judge}


@dataclass
class Kitchen:
    data: Path | None = None  # a folder of copies; what it lacks is downloaded
    mirror: str | None = None  # an address that has the publishers' files under their own names
    hierarchy: bool = False
    links: list[Concept] = field(default_factory=list)  # all parents, also those of concepts that are pruned or joined

    def cook(self, recipe: Recipe, origin: Origin) -> list[Concept]:
        records = (record for file in recipe.files for record in self._records(file, recipe, origin))
        pruned = prune(origin.counted(records), recipe, origin.report, JUDGES.get(origin.name))
        concepts = list(gather(pruned, origin.report))
        for concept in concepts:
            concept.source = origin.name
        if digest(file["sha256"] for file in origin.files) == recipe.snapshot_digest:
            origin.report.version = recipe.snapshot
        return concepts

    def _records(self, file: File, recipe: Recipe, origin: Origin) -> Iterator[Concept]:
        if self.data and (path := fetch.find(file, self.data)):
            origin.note(path)
            yield from self._read(path, recipe, origin)
            nodes = path.with_name(path.name.replace("names.dmp", "nodes.dmp"))
            if self.hierarchy and nodes != path and nodes.is_file():
                self.links += read_records(nodes, origin.report, hierarchy=True)
            return
        url = f"{self.mirror.rstrip('/')}/{file.name}" if self.mirror else file.address
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, file.name)
            changed = fetch.download(url, path)
            origin.note(path, url=url)
            try:
                yield from self._read(path, recipe, origin)
            except InputError as error:
                raise InputError(url, error.cause, error.place) from error
            origin.report.version = origin.report.version or changed

    def _read(self, path: Path, recipe: Recipe, origin: Origin) -> Iterator[Concept]:
        expected = False
        for record in read_records(path, origin.report, self.hierarchy):
            expected = expected or record.id.partition(":")[0] in recipe.prefixes
            if self.hierarchy and record.parents:
                self.links.append(Concept(record.id, "", "", "", parents=list(record.parents)))
            yield record
        if not expected:
            raise InputError(path, f"holds no names of {recipe.title}")
