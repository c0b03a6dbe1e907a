"""Names that other words interrupt, or of which a short form stands for a part."""

from typing import NamedTuple

from ontofilter.arrays import Array, collect
from ontofilter.lexicon.candidates import CANDIDATE, EXPANDED, INTERRUPTED, LONGEST_GAP
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.lexicon.matcher import ANY_TYPE
from ontofilter.lexicon.rephrased import OF, ROLES, is_content, is_phrase, probe
from ontofilter.machine import Int, compiled, helper
from ontofilter.text.english import zipf
from ontofilter.text.hashing import BASE, Key, extend, hash_phrase
from ontofilter.text.short_forms import RIGHT, SENTENCE_ENDS, ShortForms
from ontofilter.text.stems import stem_form
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import PUNCTUATION

GAP = "ǂ"  # a letter that stands, as a word of a learned name, for what a discontinuous mention left out
GAP_KEY = Key(ord(GAP))
LONGEST_PART, WIDEST_GAP = 3, 5  # tokens


class _Text(NamedTuple):
    tokens: Array
    stems: Array
    frequency: Array


def interrupted(tokens: Tokens, lexicon: Lexicon, short_forms: ShortForms) -> list[Array]:
    """Probes for `Lexicon.match_probes`."""
    vocabulary, size = tokens.vocabulary, len(tokens) // 8
    text = _Text(tokens.table, vocabulary.column(stem_form), vocabulary.column(zipf))
    probes = [collect(_around_short_forms, CANDIDATE, size, text, short_forms.definitions, short_forms.uses)]
    for learned in lexicon.matchers(Role.LEARNED):
        openings = (learned.index.stems.of_words(vocabulary, then) for then in (GAP, f"of{GAP}"))
        probes.append(collect(_across_gaps, CANDIDATE, size, text, vocabulary.column(ROLES), *openings))
    return probes


@helper
def _probe_endings(
    probes: Array, count: int, text: _Text, key: Key, first: int, end: int, begin: int, route: int
) -> int:
    """The phrases that go on from `key` with the words from `begin`, after any gap that follows `end`."""
    for last in range(begin, min(begin + LONGEST_PART, len(text.tokens) - 1)):
        if not is_content(text.tokens[last], text.frequency):
            break
        key = extend(key, text.stems, text.tokens, last, last)
        row = probe(probes, count, first, last, key, ANY_TYPE, route)
        if begin > end + 1:
            row.gap_first, row.gap_last = end + 1 - first, begin - 1 - first
        count += is_phrase(text.tokens, first, last)
    return count


@compiled
def _across_gaps(probes: Array, text: _Text, roles: Array, before_gap: Array, before_of: Array) -> int:
    """From the words that learned names have before a gap, alone or with "of"."""
    count, tokens = 0, text.tokens
    for first in range(len(tokens) - 1):
        with_of = (before_of[tokens[first].word] >= 0) & (roles[tokens[first + 1].word] == OF)
        if with_of | (before_gap[tokens[first].word] >= 0) and tokens[first].kind != PUNCTUATION:
            end = first + with_of
            key = hash_phrase(text.stems, tokens, first, end) * BASE + GAP_KEY
            for begin in range(end + 2, min(end + 2 + WIDEST_GAP, len(tokens) - 1)):
                if tokens[begin - 1].initial in SENTENCE_ENDS and not tokens[begin].attached:
                    break
                if not tokens[begin].attached and tokens[begin].kind != PUNCTUATION:
                    count = _probe_endings(probes, count, text, key, first, end, begin, INTERRUPTED)
    return count


@compiled
def _around_short_forms(probes: Array, text: _Text, definitions: Array, uses: Array) -> int:
    count, tokens, stems = 0, text.tokens, text.stems
    for short in range(len(uses)):
        if uses[short].definition < 0:
            continue
        defined, after = definitions[uses[short].definition], uses[short].last + 1
        opening, closing = Int(defined.long_first), Int(defined.long_last)
        long = hash_phrase(stems, tokens, opening, closing)
        if short == closing + 2 and tokens[after].initial == RIGHT and after - opening < LONGEST_GAP:
            # Corpora differ on whether the brackets belong to "interleukin (IL)-6".
            for key, end in ((long, closing), (long, after), (hash_phrase(stems, tokens, short, after), after)):
                count = _probe_endings(probes, count, text, key, opening, end, after + 1, INTERRUPTED)
            continue
        count = _probe_endings(probes, count, text, long, short, after - 1, after, EXPANDED)
        for first in range(short - 1, max(short - LONGEST_PART, -1), -1):
            if not is_content(tokens[first], text.frequency):
                break
            key = extend(hash_phrase(stems, tokens, first, short - 1), stems, tokens, opening, closing)
            probe(probes, count, first, after - 1, key, ANY_TYPE, EXPANDED)
            count += is_phrase(tokens, first, after - 1)
    return count
