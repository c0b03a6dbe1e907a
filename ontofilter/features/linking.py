"""Features of a span's rival concepts, for the linker, and of the chosen one, for the filter."""

import numpy as np

from ontofilter.arrays import Array, among, run_starts
from ontofilter.features.counts import salted
from ontofilter.features.spans import sum_over_spans
from ontofilter.features.view import MODEL_ORGANISMS, Features, View
from ontofilter.lexicon.candidates import NEAR, Route
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.phrases import FOLDED, IDENTICAL, INFLECTED
from ontofilter.text.hashing import combine, hash_names, index_keys

SOURCE_TYPES = ("gene", "chemical", "disease", "organism")


def link_keys(view: View, rows: Array) -> dict[str, Array]:
    """Counted where the span is right, and as right where the concept is too."""
    span, ids = view.spans.owner[rows], view.row_ids[rows]
    facts, species = view.row_facts.take(rows), view.species
    taxon, source = view.species.keys(facts["taxon"]), hash_names(*view.lexicon.sources)[facts["source"]]
    return {
        "link_concept": salted("link_concept", ids),
        "link_stem": salted("link_stem", ids, view.stem_key[span]),
        "link_spelling": salted("link_spelling", ids, view.spelled_key[span]),
        "link_source": salted("link_source", view.type_key[span], source, view.spans.rows.scope[rows]),
        "link_focus": salted("link_focus", view.type_key[span], taxon, ids != 0, species.focus(view.document[span])),
    }


def concept_keys(view: View, rows: Array) -> dict[str, Array]:
    """Counted as right where the span is."""
    found, type = view.spans.rows.take(rows), view.type_key[view.spans.owner[rows]]
    facts = view.row_facts.take(rows)
    source = hash_names(*view.lexicon.sources)[facts["source"]]
    return {
        "concept": salted("concept", type, facts["id"]),
        "source": salted("source", type, source, facts["taxon"], found.scope, found.level, facts["xrefs"] > 0),
        "kind": salted("kind", type, facts["ending"], found.level <= INFLECTED, found.scope <= Scope.EXACT),
    }


def _support(view: View) -> Array:
    """For each row, under how many other spellings its document has the concept."""
    span = view.spans.owner
    in_document = combine(view.row_ids, view.document[span])
    concept, spelling = index_keys(in_document)[1], index_keys(combine(in_document, view.stem_key[span]))[1]
    spellings = np.bincount(concept, 1 / np.bincount(spelling)[spelling])[concept]
    support: Array = np.log(spellings.round()) * (view.row_ids != 0)
    return support


def link_features(view: View, rows: Array) -> Features:
    """For the given rows, which are all the rows of their spans."""
    spans, found, span = view.spans, view.spans.rows.take(rows), view.spans.owner[rows]
    facts, linked = view.row_facts.take(rows), view.row_ids[rows] != 0
    counts = view.knowledge.counts.look_up(link_keys(view, rows))
    compared = {
        "exactness": -found.level,
        "closeness": -found.scope,
        "in_long_form": (found.routes & int(Route.SHORT_FORM | Route.GENUS)) != 0,
        "support": _support(view)[rows],
        "names": np.log1p(facts["names"]),
        "xrefs": np.log1p(facts["xrefs"]),
        "early_id": -facts["digits"],
        **{name: values for name, values in counts.items() if name.endswith("odds")},
    }
    behind = {}
    for name, values in compared.items():
        everywhere = np.full(spans.rows.size, -99, np.float32)
        everywhere[rows[linked]] = values[linked]
        behind[f"{name}_behind"] = (spans.greatest(everywhere)[span] - values) * linked
    return {
        **counts,
        **compared,
        **behind,
        "unlinked": ~linked,
        "identical": linked & (found.level == IDENTICAL),
        "other_case": found.level == FOLDED,
        "preferred": linked & (found.scope == Scope.PREFERRED),
        "listed": (found.routes & int(Route.DICTIONARY)) != 0,
        "learned": (found.routes & int(Route.LEARNED)) != 0,
        **{str(route.name).lower(): found.routes & route != 0 for route in NEAR | Route.NAMESAKE},
        "only_near": spans.any(spans.rows.routes & NEAR)[span],
        "reworded_rival": spans.any(spans.rows.routes & (Route.REWORDED | Route.LONG_FORM))[span],
        **_hints(view, found.first, facts["taxon"]),
        "rivals": np.log(np.bincount(spans.owner)[span]),
        "coded": view.phrases["coded"][span],
        **{name: found.type == view.lexicon.types.index(name) for name in SOURCE_TYPES},
        **{name: facts["taxon"] == number for name, number in MODEL_ORGANISMS.items()},
        **_species_features(view, rows, view.species.keys(facts["taxon"]), ~linked),
    }


def _hints(view: View, token: Array, taxon: Array) -> Features:
    """What the words of a row's document, and of its sentence, say for its species."""
    tokens, own = view.tokens, taxon[:, None] == list(MODEL_ORGANISMS.values())
    hints, features = tokens.vocabulary.column(view.knowledge.species_hints), {}
    documents = np.append(np.flatnonzero(run_starts(tokens.document)), len(tokens))
    for name, bounds in (("document_hint", documents), ("sentence_hint", tokens.sentence_bounds)):
        sums = sum_over_spans(hints, tokens.word, tokens.attached, bounds[:-1], bounds[1:] - 1)[:-1]
        unit = bounds.searchsorted(token, "right") - 1
        features[name] = (sums.T[unit] * own).sum(axis=1) / (np.diff(bounds)[unit] + 20) * 20
    return features


def _species_features(view: View, rows: Array, taxon: Array, unlinked: Array) -> Features:
    """Whether the context speaks of a row's species. An unlinked row stands for any that the dictionary lacks."""
    species, found, document = view.species, view.spans.rows.take(rows), view.document[view.spans.owner[rows]]

    def agrees(mentioned: Array) -> Array:
        lacking = unlinked & ~among(mentioned, species.with_genes)
        agreement: Array = (mentioned != 0) & (lacking | (mentioned == taxon))
        return agreement

    focus = species.focus(document)
    features = {"species_share": species.share(document, taxon), "is_focus": agrees(focus), "no_species": focus == 0}
    for side, token, step in (("previous", found.first, -1), ("next", found.last, 1)):
        mentioned, nearness = species.nearest(token, step)
        features |= {f"is_{side}": agrees(mentioned), f"near_{side}": agrees(mentioned) * nearness}
        features[f"against_{side}"] = ~agrees(mentioned) * nearness
    # A document that writes its other genes as Trp53 and not as TP53 is about mice.
    written = (found.level == IDENTICAL) & (found.scope == Scope.PREFERRED) & (taxon != 0)
    group = index_keys(combine(taxon, document))[1]
    features["symbol_style"] = np.bincount(group, written)[group] / (np.bincount(document, written)[document] + 1)
    return features


def concept(view: View) -> Features:
    """The concept that the linker chose."""
    facts, linked = view.row_facts.take(view.choice), view.row_ids[view.choice] != 0
    return {
        **view.knowledge.counts.look_up(concept_keys(view, view.choice)),
        "linked": linked,
        "near": view.chosen.routes & NEAR != 0,
        "link_score": view.link_score[view.choice],
        "support": _support(view)[view.choice],
        "names": np.log1p(facts["names"]),
        "xrefs": np.log1p(facts["xrefs"]),
        "digits": facts["digits"],
    }
