"""From a batch of reads to a taxon for each."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from triptych.core.batches import Batch
from triptych.core.errors import InputError
from triptych.core.jit import Array
from triptych.core.parallel import ordered_map
from triptych.taxonomy.database import TaxonomyDatabase
from triptych.taxonomy.tree import RANKS

STATUSES = ("classified", "unclassified", "too_short", "too_ambiguous")
CLASSIFIED, UNCLASSIFIED, TOO_SHORT, TOO_AMBIGUOUS = range(len(STATUSES))

MIN_CONFIDENCE, MIN_SPECIES_CONFIDENCE = 0.9, 0.5
CONFIDENCE_DECIMALS = 4

# With several shards, this much input is held in memory and taken past each shard in turn.
ROUND_BYTES = 1 << 30
_BYTES_OF_EVIDENCE = 150  # for each record


class Calls(NamedTuple):
    """For each read: its status, its node in the tree (0 for none), and its winning genome or -1.

    `confidences` has a row for each rank of that genome, and `confidence` is the called rank's.
    Both are 0 with a method that has no confidence.
    """

    status: Array
    node: Array
    genome: Array
    score: Array
    confidence: Array
    confidences: Array


class Searched(NamedTuple):
    """A batch, with its evidence if that has been gathered already."""

    batch: Batch
    evidence: Any = None


class Classifier:
    """Gives each read the lowest rank that is confident. Safe to call from several threads."""

    def __init__(
        self,
        database: TaxonomyDatabase,
        *,
        min_confidence: float | None = None,
        min_species_confidence: float | None = None,
    ) -> None:
        """`min_confidence` (0.9) is for the genus and above, `min_species_confidence` (0.5) for a
        species. The papers' methods take neither.
        """
        self.database = database
        self.options: dict[str, float] = {}
        if database.searcher.has_confidence:
            higher = MIN_CONFIDENCE if min_confidence is None else min_confidence
            species = (
                MIN_SPECIES_CONFIDENCE if min_species_confidence is None else min_species_confidence
            )
            if not (0 <= higher <= 1 and 0 <= species <= 1):
                raise ValueError("confidence thresholds must be between 0 and 1")
            self.options = {"min_confidence": higher, "min_species_confidence": species}
        elif min_confidence or min_species_confidence:
            folder = database.folder
            raise InputError(
                f"{folder.path}: its method, {folder.format.method}, "
                "has no confidence to set a threshold on"
            )
        higher, species = self.options.values() or (0, 0)
        self._thresholds = np.array([species] + [higher] * (len(RANKS) - 1))[:, None]
        self._lineages = np.vstack(
            [database.tree.lineages, np.zeros(len(RANKS), np.int32)]
        ).T.copy()
        self._only_shard = database.open_shard(0) if database.shard_count == 1 else None

    def classify(self, batch: Batch, evidence: Any = None) -> Calls:
        """Classify one batch. For many, and a database in shards, pass them through `searched`."""
        if evidence is None:
            evidence = (
                self._only_shard(batch)
                if self._only_shard
                else self._search_round([batch], 1)[0].evidence
            )
        searcher = self.database.searcher
        genome, score, has_word, estimates = searcher.judge(evidence)
        nodes = self._lineages.take(genome, axis=1)  # -1 takes the row of zeros
        # Thresholds apply to the figure that the user sees.
        confidences = (
            np.zeros(nodes.shape)
            if estimates is None
            else estimates.astype(np.float64).round(CONFIDENCE_DECIMALS)
        )
        is_confident = confidences >= self._thresholds
        node = (nodes * is_confident).max(axis=0)  # children come after their parents
        rank = np.minimum(self.database.tree.ranks[node], len(RANKS) - 1)

        status = np.where(node, CLASSIFIED, UNCLASSIFIED)
        if not has_word.all():
            is_short = (
                np.max([reads.lengths for reads in batch.reads], axis=0) < searcher.word_length
            )
            status = np.where(has_word, status, np.where(is_short, TOO_SHORT, TOO_AMBIGUOUS))
        return Calls(
            status, node, genome, score, confidences[rank, np.arange(len(batch))], confidences
        )

    def searched(self, batches: Iterable[Batch], threads: int) -> Iterator[Searched]:
        """Yield the arguments of `classify`, visiting the shards once for many batches."""
        if self._only_shard:
            yield from map(Searched, batches)
            return
        waiting, size = [], 0
        for batch in batches:
            waiting.append(batch)
            size += sum(
                len(reads.ids.data) + len(reads.codes) for reads in batch.reads
            ) + _BYTES_OF_EVIDENCE * len(batch)
            if size >= ROUND_BYTES:
                yield from self._search_round(waiting, threads)
                waiting, size = [], 0
        if waiting:
            yield from self._search_round(waiting, threads)

    def _search_round(self, batches: list[Batch], threads: int) -> list[Searched]:
        items = [Searched(batch) for batch in batches]
        for shard in range(self.database.shard_count):
            # Nothing keeps the shard beyond this line, so only one is mapped at a time.
            items = list(
                ordered_map(
                    functools.partial(self._add_shard, self.database.open_shard(shard)),
                    items,
                    threads,
                )
            )
        return items

    def _add_shard(self, search: Callable[[Batch], Any], item: Searched) -> Searched:
        found = search(item.batch)
        return Searched(
            item.batch,
            found if item.evidence is None else self.database.searcher.merge(item.evidence, found),
        )
