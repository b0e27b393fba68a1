"""Reads to taxa."""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from triptych.core.alphabets import DNA
from triptych.core.batches import Batch
from triptych.core.jit import Array
from triptych.core.pairs import open_pairs
from triptych.core.report import Breakdown
from triptych.core.results import Panel, Rows
from triptych.core.sequences import open_sequences
from triptych.core.texts import Texts
from triptych.taxonomy.confidence import estimate_confidence
from triptych.taxonomy.database import TaxonomyDatabase
from triptych.taxonomy.kraken import kraken_report
from triptych.taxonomy.search import CLEAN_SPANS, KNOWN_BASES, SCORE, search
from triptych.taxonomy.seeds import SPAN
from triptych.taxonomy.tree import RANKS, Tree

KRAKEN_REPORT = "kraken.report"
PANEL = Panel(
    name="taxonomy",
    question="Who is there?",
    columns=("taxid", "rank", "name", "confidence", "genome", "score"),
    statuses=("classified", "unclassified", "too_short", "too_ambiguous"),
    citation="NBC-MP (Matsushita et al. 2014, doi:10.7717/peerj.559)",
    other_files=(KRAKEN_REPORT,),
)
CLASSIFIED, UNCLASSIFIED, TOO_SHORT, TOO_AMBIGUOUS = range(4)

_DECIMALS = 4
_TAXA_IN_SUMMARY = 20


class Calls(NamedTuple):
    """For each read: its status, and if it is classified, its node in the tree and the rest."""

    status: Array
    node: Array
    confidence: Array
    genome: Array
    score: Array


class Classifier:
    """Gives each read the lowest rank that is confident. Safe to call from several threads."""

    def __init__(
        self,
        database: TaxonomyDatabase,
        *,
        min_confidence: float = 0.8,
        min_species_confidence: float = 0.5,
    ) -> None:
        """`min_confidence` is for the genus and above. A species must be in a confident genus."""
        if not (0 <= min_confidence <= 1 and 0 <= min_species_confidence <= 1):
            raise ValueError("confidence thresholds must be between 0 and 1")
        self.database = database
        self._thresholds = np.array([min_species_confidence] + [min_confidence] * (len(RANKS) - 1))
        self._reference_bases = max(1, int(database.folder.arrays["genome_lengths"].sum()))

    def classify(self, batch: Batch) -> Calls:
        lineages = self.database.tree.lineages
        evidence = search(batch, self.database.index, lineages)
        confidence = estimate_confidence(evidence, self._reference_bases, self.database.network)
        # Thresholds apply to the figure that the user sees.
        confidence = confidence.astype(np.float64).round(_DECIMALS)
        nodes = lineages[evidence.genome].T
        is_confident = (confidence >= self._thresholds[:, None]) & (evidence.genome >= 0)
        is_confident[0] &= is_confident[1]
        is_confident &= nodes > 0
        lowest = is_confident.argmax(axis=0), np.arange(len(batch))

        status = np.where(is_confident[lowest], CLASSIFIED, UNCLASSIFIED)
        seedless = np.flatnonzero(evidence.record[CLEAN_SPANS] == 0)
        lengths = batch.lengths[seedless]
        # The one unknown base that joins two short mates does not make them ambiguous.
        is_short = (lengths < SPAN) | (
            (lengths < 2 * SPAN) & (lengths - evidence.record[KNOWN_BASES, seedless] <= 1)
        )
        status[seedless] = np.where(is_short, TOO_SHORT, TOO_AMBIGUOUS)
        node = nodes[lowest] * is_confident[lowest]
        return Calls(status, node, confidence[lowest], evidence.genome, evidence.winner[SCORE])


def classify_reads(
    reads: Path,
    mates: Path | None = None,
    *,
    database: Path,
    output: Path,
    min_confidence: float = 0.8,
    min_species_confidence: float = 0.5,
    threads: int = 1,
    force: bool = False,
) -> dict[str, Any]:
    """Classify a file of reads, or two of mates, write the results, and return the summary."""
    options = {"min_confidence": min_confidence, "min_species_confidence": min_species_confidence}
    with (
        open_pairs(reads, mates) if mates else open_sequences(reads, DNA) as batches,
        PANEL.results(output, "pairs" if mates else "reads", force=force) as results,
    ):
        opened = TaxonomyDatabase.open(database)
        tree = opened.tree
        compute = functools.partial(_rows, Classifier(opened, **options), _taxon_cells(tree))
        tally = results.write_table(batches, compute, len(tree.names), threads)
        unclassified = sum(tally.statuses.values()) - tally.statuses["classified"]
        report = kraken_report(tree, tally.groups, unclassified)
        (results.folder / KRAKEN_REPORT).write_text(report, "utf-8", "replace", "\n")
        inputs = [reads, mates] if mates else [reads]
        breakdown = _commonest_calls(tree, tally.groups)
        return results.write_summary(tally, inputs, opened.folder, options, breakdown)


def _taxon_cells(tree: Tree) -> Texts:
    """The columns `taxid`, `rank` and `name` of each node, joined. The root stands for no call."""
    taxa = list(zip(tree.taxids.tolist(), tree.ranks.tolist(), tree.names, strict=True))[1:]
    return Texts.of(["\t\t", *(f"{taxid}\t{RANKS[rank]}\t{name}" for taxid, rank, name in taxa)])


def _rows(classifier: Classifier, taxon_cells: Texts, batch: Batch) -> Rows:
    calls = classifier.classify(batch)
    classified = calls.status == CLASSIFIED
    cells = [
        taxon_cells.take(calls.node),
        Texts.of_numbers(calls.confidence, _DECIMALS).where(classified),
        classifier.database.folder.texts["genome_ids"].take(calls.genome).where(classified),
        Texts.of_numbers(calls.score).where(classified),
    ]
    return Rows(calls.status, cells, calls.node[classified])


def _commonest_calls(tree: Tree, counts: Array) -> Breakdown:
    commonest: dict[str, int] = {}
    for node in np.argsort(-counts, kind="stable")[
        : min(_TAXA_IN_SUMMARY, np.count_nonzero(counts))
    ]:
        label = f"{tree.names[node]} ({RANKS[tree.ranks[node]]})"
        if label in commonest:
            label += f", taxid {tree.taxids[node]}"
        commonest[label] = int(counts[node])
    return Breakdown("commonest_calls", "The commonest calls", commonest)
