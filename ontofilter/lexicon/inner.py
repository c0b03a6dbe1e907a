"""Names within a word: after a prefix ("overexpression"), or where a superscript has lost its markup ("ApcCKO")."""

import re

import numpy as np

from ontofilter.arrays import Array, run_starts
from ontofilter.lexicon.candidates import LONGEST_CUT, Candidates, Route
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.lexicon.phrases import INFLECTED, PUNCTUATED
from ontofilter.text.tokens import HYPHEN, Tokens
from ontofilter.text.vocabulary import DIGITS, GREEK, LETTERS, LOWER, MIXED, Words

PREFIXES = (
    "post pre peri over under extra intra inter trans hyper hypo mono poly multi anti juxta auto mis dys non sub mid"
)
PREFIXED = re.compile(rf"(?i:{PREFIXES.replace(' ', '|')})(?=[a-z]{{4}})|(?:co|un|de|re)(?=[a-z]{{8}})|[kM](?=bp)")
SEAM = re.compile(r"(?<=\w[a-z])(?=[A-Z]\w)|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Z]{2})(?=[a-z]{3})")
ALLELE = re.compile(r"(?:flox|lox|null|neo|lacZ|mut|wt|tm|tg|ex|fl)P?$")
DELTA = ord("Δ")


def _cuts(words: Words) -> Array:
    """For each word, where its prefix ends and where a seam is, or 0."""
    cuts = np.zeros((len(words.text), 2), np.int64)
    cuts[:, 0] = [found.end() if found else 0 for found in map(PREFIXED.match, words.text)]
    for number in np.flatnonzero(words.cases != LOWER).tolist():
        word = words.text[number]
        if found := (not word.isupper() and ALLELE.search(word, 1)) or (
            words.cases[number] == MIXED and SEAM.search(word)
        ):
            cuts[number, 1] = found.start()
    return cuts


def within_words(tokens: Tokens, lexicon: Lexicon) -> Candidates:
    """After a prefix only learned names count, and at a seam only exact ones."""
    kind, cuts = tokens.kind, tokens.vocabulary.column(_cuts)
    cut = np.flatnonzero((cuts[:, 0] | cuts[:, 1])[tokens.word])
    prefix, seam = cuts[tokens.word[cut]].T
    after_number = (np.roll(kind, 1) == DIGITS) & (kind == LETTERS) & (tokens.end - tokens.start > 2)
    between = np.flatnonzero(tokens.attached[:-1] & (after_number | (tokens.initial == DELTA)))
    seamed = np.concatenate([cut[seam > 0], between])
    seams = tokens.start[seamed] + np.concatenate([seam[seam > 0], 0 * between])

    # Each side of a seam, and what follows a prefix, is matched as a text of its own.
    in_word = (kind == LETTERS) | (kind == DIGITS) | (kind == GREEK) | (tokens.initial == HYPHEN)
    opens = np.flatnonzero(np.append(~tokens.attached[:-1] | run_starts(in_word), True))
    word = np.searchsorted(opens, seamed, "right")
    start = np.concatenate([tokens.start[opens[word - 1]], seams, (tokens.start[cut] + prefix)[prefix > 0]])
    end = np.concatenate([seams, tokens.end[opens[word] - 1], tokens.end[cut[prefix > 0]]])
    start[: len(seams)] = np.maximum(start[: len(seams)], seams - LONGEST_CUT)
    end[len(seams) :] = np.minimum(end[len(seams) :], start[len(seams) :] + LONGEST_CUT)
    texts = [tokens.text[a:b] for a, b in zip(start.tolist(), end.tolist(), strict=True)]
    pieces = Tokens.of_names(texts, tokens.vocabulary)
    found = lexicon.match(pieces, Role.DICTIONARY, Role.LEARNED)

    piece = pieces.passage[found.first]
    shift = (start - np.cumsum(end - start + 1) + (end - start + 1))[piece]
    begin, finish = pieces.start[found.first] + shift, pieces.end[found.last] + shift
    at_cut = np.where(piece < len(seams), finish == end[piece], begin == start[piece])
    learned = found.routes == int(Route.LEARNED)
    close = np.where(piece < 2 * len(seams), found.level <= PUNCTUATED, learned & (found.level <= INFLECTED))
    first, last, _ = tokens.spanning(begin, finish)
    cut_off = np.stack([begin - tokens.start[first], tokens.end[last] - finish])
    usable = at_cut & close & (finish - begin > 1) & (cut_off.max(axis=0) <= LONGEST_CUT)
    return found.moved(first, last, Route.WITHIN_WORD, cut=cut_off[0] << 8 | cut_off[1]).take(usable)
