"""Which of NCBI Taxonomy's names occur in prose. Most of its entries are samples that nobody has named."""

import re

from ontofilter.lexicon.concept import Concept

UNNAMED = re.compile(
    r"""\b(?:spp?|cf|aff|nr|gen|n)\.(?!\ PCC) | \ x\ | incertae | ^(?:root|all|other\ \w+)$
    | \b(?:[Uu]ncultured|[Uu]nclassified|[Uu]nidentified|environmental|metagenome|vector|construct|\w*symbiont|clone
          |isolate|enrichment|samples?|sequences|[Pp]lasmid|[Tt]ransposon|hybrid|cultivar)\b
    | (?:ales|aceae|ota|ia|etes)\ (?:bacterium|archaeon)""",
    re.VERBOSE,
)
WORDS = re.compile(r"(?:[^\W\d_]|[-'. ])+")
CODE = re.compile(r"\d|[A-Z]{2}|\ [A-Z]$")
VIRUS = re.compile(r"(?i:virus|phage|viroid)")
STRAIN = re.compile(r"[A-Z][a-z]+ (?:[a-z]+|sp\.)(?: str\.)?(?: [\w:.-]+){1,2}")
ACRONYM = re.compile(r"[\w-]{2,12}")
EARLY_TAXA = 600_000  # the strains that laboratories use were entered long ago
MOST_WORDS = 7


def judge(concept: Concept, name: str) -> str | None:
    if UNNAMED.search(name):
        return "is an unnamed or artificial taxon"
    if name.count(" ") < MOST_WORDS:
        if WORDS.fullmatch(name) and not CODE.search(name):
            return None
        if ACRONYM.fullmatch(name) or (VIRUS.search(name) and not re.search(r"[(/:,_]|\d{4}", name)):
            return None
        if STRAIN.fullmatch(name) and int(concept.id.partition(":")[2]) < EARLY_TAXA:
            return None
    return "is an isolate, a strain or a citation"
