"""Which species a document speaks of, and where: the evidence for choosing among a gene's namesakes."""

import numpy as np

from ontofilter.arrays import Array, among, run_starts
from ontofilter.lexicon.candidates import Route
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.phrases import FOLDED, INFLECTED
from ontofilter.lexicon.propose import ORGANISM, Proposal
from ontofilter.text.hashing import combine, find, hash_names, index_keys
from ontofilter.text.vocabulary import one_of

HUMAN = "NCBITaxon:9606"
PEOPLE = one_of(*"patient patients women men children volunteers participants subjects families individuals".split())


class Species:
    """The plain mentions of species in a batch, in order. A word such as "patients" counts as one of humans."""

    def __init__(self, proposal: Proposal, lexicon: Lexicon) -> None:
        self._taxa = np.array([0, *lexicon.taxa])
        self._keys = np.append(np.uint64(0), hash_names(*(f"NCBITaxon:{taxon}" for taxon in lexicon.taxa)))
        self.tokens, self.with_genes = proposal.tokens, np.sort(self._keys[1:])
        found = proposal.candidates.take(proposal.candidates.type == ORGANISM)
        ids = lexicon.ids(found.concept)
        has_genes = among(ids, self.with_genes)
        plain = (found.routes & int(Route.LEARNED | Route.GENUS)) != 0
        plain |= np.where(has_genes, found.level <= INFLECTED, (found.level <= FOLDED) & (found.last > found.first))
        plain &= ids != 0
        people = np.flatnonzero(self.tokens.each(PEOPLE))
        token = np.concatenate([found.last[plain], people])
        ids = np.concatenate([ids[plain], hash_names(HUMAN).repeat(len(people))])
        order = np.lexsort((~among(ids, self.with_genes), token))
        order = order[run_starts(token[order])]
        self.token, self.id = token[order], ids[order]
        self.document = self.tokens.document[self.token]
        self._slots, self._group = index_keys(combine(self.id, self.document))

    def keys(self, taxa: Array) -> Array:
        """The NCBI Taxonomy numbers of the lexicon's genes as hashed identifiers; 0 stays 0."""
        keys: Array = self._keys[self._taxa.searchsorted(taxa)]
        return keys

    def share(self, document: Array, species: Array) -> Array:
        """The part of a document's species mentions that are of this species."""
        counts = np.append(np.bincount(self._group), 0)[find(self._slots, combine(species, document))]
        share: Array = counts / np.bincount(self.document, minlength=len(self.tokens.documents))[document].clip(1)
        return share

    def focus(self, document: Array) -> Array:
        """The species that a document mentions most, or 0."""
        order = np.lexsort((-np.bincount(self._group)[self._group], self.document))
        order = order[run_starts(self.document[order])]
        focus = np.zeros(len(self.tokens.documents), np.uint64)
        focus[self.document[order]] = self.id[order]
        chosen: Array = focus[document]
        return chosen

    def nearest(self, token: Array, step: int) -> tuple[Array, Array]:
        """The species mentioned last before (-1) or first after (1) each token, or 0, and its nearness from 1 to 0."""
        mention = np.searchsorted(self.token, token) - (step < 0)
        within = np.append(self.document, -1)[mention] == self.tokens.document[token]
        distance = np.abs(np.append(self.token, 0)[mention] - token).clip(1)
        return np.append(self.id, np.uint64(0))[mention] * within, within / np.sqrt(distance)
