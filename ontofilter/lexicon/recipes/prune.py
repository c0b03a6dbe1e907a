"""Leave out the names that never occur in prose, and write the others as prose does."""

import re
from collections.abc import Callable, Iterable, Iterator

from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.recipes.recipe import Recipe
from ontofilter.lexicon.sources.report import Report

Judge = Callable[[Concept, str], str | None]  # why a concept's name is to be dropped, if it is


def prune(concepts: Iterable[Concept], recipe: Recipe, report: Report, judge: Judge | None = None) -> Iterator[Concept]:
    rewrites = [(re.compile(pattern), replacement) for pattern, replacement in recipe.rewrite]
    drops = [(re.compile(pattern, re.VERBOSE), reason) for reason, pattern in recipe.drop.items()]
    prefixes, xrefs = (tuple(f"{prefix}:" for prefix in group) for group in (recipe.prefixes, recipe.xrefs))

    def rewritten(name: str) -> str:
        for pattern, replacement in rewrites:
            name = pattern.sub(replacement, name)
        return name

    def wanted(concept: Concept, name: str) -> bool:
        if len(name) > recipe.longest:
            reason: str | None = "is too long for prose"
        else:
            reason = judge and judge(concept, name)
            reason = reason or next((reason for pattern, reason in drops if pattern.search(name)), None)
        if reason:
            report.skipped[reason] += 1
        return not reason

    for concept in concepts:
        if not concept.id.startswith(prefixes):
            report.skipped["belongs to another ontology"] += bool(concept.name) + len(concept.synonyms)
            continue
        concept.type = recipe.type or concept.type
        concept.xrefs = [xref for xref in concept.xrefs if xref.startswith(xrefs)]
        if concept.name or concept.synonyms:
            concept.name = rewritten(concept.name)
            if judge and (reason := judge(concept, concept.name)):  # its synonyms, if any, mean a wider concept
                report.skipped[reason] += 1 + len(concept.synonyms)
                concept.name, concept.synonyms = "", []
            synonyms = [(rewritten(name), scope) for name, scope in concept.synonyms if name]
            concept.synonyms = [(name, scope) for name, scope in synonyms if wanted(concept, name)]
            concept.synonyms += [(name, Scope.EXACT) for name in recipe.add.get(concept.id, ())]
            # A preferred name is the concept's label too, so it stays for as long as any synonym does.
            if concept.name and not (concept.synonyms or recipe.keep_all or wanted(concept, concept.name)):
                concept.name = ""
        if concept.name or concept.synonyms or concept.parents:
            yield concept
