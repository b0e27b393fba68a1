"""Classifying files of reads, and writing all that comes of it."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from triptych.core.alphabets import DNA
from triptych.core.batches import Batch
from triptych.core.jit import Array
from triptych.core.pairs import open_pairs
from triptych.core.report import Breakdown
from triptych.core.results import Panel, Rows
from triptych.core.sequences import open_sequences
from triptych.core.texts import Texts, join_rows
from triptych.taxonomy import trail
from triptych.taxonomy.classifier import (
    CLASSIFIED,
    CONFIDENCE_DECIMALS,
    STATUSES,
    Classifier,
    Searched,
)
from triptych.taxonomy.database import TaxonomyDatabase
from triptych.taxonomy.profiles import Profile
from triptych.taxonomy.tree import RANKS, Tree

PANEL = Panel(
    name="taxonomy",
    question="Who is there?",
    columns=("taxid", "rank", "name", "confidence", "genome", "score"),
    statuses=STATUSES,
    citation="NBC-MP (Matsushita et al. 2014, doi:10.7717/peerj.559)",
)

_KRAKEN_READS, _KRAKEN_REPORT = "kraken.out", "kraken.report"
_ABUNDANCE, _CAMI, _KRONA = "abundance.tsv", "cami.profile", "krona.txt"
_FILES = (_KRAKEN_REPORT, _KRAKEN_READS, _ABUNDANCE, _CAMI, _KRONA, trail.TAXA, trail.CONFIDENCES)
_TAXA_IN_SUMMARY = 20


def classify_reads(
    reads: Path,
    mates: Path | None = None,
    *,
    database: Path,
    output: Path,
    min_confidence: float | None = None,
    min_species_confidence: float | None = None,
    write_reads: bool = False,
    sample: str | None = None,
    threads: int = 1,
    force: bool = False,
) -> dict[str, Any]:
    """Classify a file of reads, or two of mates, write the results, and return the summary.

    The thresholds are those of `Classifier`. `write_reads` also sorts the reads into files of
    classified and unclassified ones. `sample` is for the CAMI profile; by default it is the name
    of `reads` up to its first dot.
    """
    inputs = [reads, mates] if mates else [reads]
    with open_pairs(reads, mates) if mates else open_sequences(reads, DNA) as stream:
        first = list(itertools.islice(stream, 1))
        read_files = _name_read_files(first, len(inputs)) if write_reads else []
        files = [*_FILES, *itertools.chain(*read_files)]
        with PANEL.results(output, "pairs" if mates else "reads", files, force=force) as results:
            opened = TaxonomyDatabase.open(database)
            classifier = Classifier(
                opened, min_confidence=min_confidence, min_species_confidence=min_species_confidence
            )
            items, tree = classifier.searched(itertools.chain(first, stream), threads), opened.tree
            tally = results.write_table(
                items, _RowWriter(classifier, read_files), len(tree.names), threads
            )

            unclassified = sum(tally.statuses.values()) - tally.statuses["classified"]
            profile = Profile(tree, tally.groups, tally.weights, unclassified)
            results.write_text(_KRAKEN_REPORT, profile.kraken_report())
            results.write_text(_ABUNDANCE, profile.abundance())
            results.write_text(_CAMI, profile.cami(sample or reads.name.split(".")[0]))
            results.write_text(_KRONA, profile.krona())
            results.write_text(trail.TAXA, trail.taxa_table(tree))
            breakdown = _commonest_calls(tree, tally.groups)
            return results.write_summary(
                tally, inputs, opened.folder, classifier.options, breakdown
            )


def _name_read_files(first: Sequence[Batch], inputs: int) -> list[tuple[str, str]]:
    """For each input, name the files of its classified and unclassified reads."""
    names = []
    for at in range(inputs):
        is_fasta = first and first[0].reads[at].format == "fasta"
        suffix = (f"_{at + 1}" if inputs > 1 else "") + (".fasta" if is_fasta else ".fastq")
        names.append((f"classified{suffix}", f"unclassified{suffix}"))
    return names


class _RowWriter:
    """Classifies a batch, and formats its part of every file that has a row for each read."""

    def __init__(self, classifier: Classifier, read_files: Sequence[tuple[str, str]]) -> None:
        self._classifier, self._read_files, tree = classifier, read_files, classifier.database.tree
        # The root stands for no call.
        taxa = list(zip(tree.taxids.tolist(), tree.ranks.tolist(), tree.names, strict=True))[1:]
        self._taxa = Texts.of(
            ["\t\t", *(f"{taxid}\t{RANKS[rank]}\t{name}" for taxid, rank, name in taxa)]
        )
        self._taxids = Texts.of(["0", *(str(taxid) for taxid, _, _ in taxa)])

    def __call__(self, item: Searched) -> Rows:
        batch, database = item.batch, self._classifier.database
        calls = self._classifier.classify(*item)
        classified = calls.status == CLASSIFIED
        cells = [
            self._taxa.take(calls.node),
            Texts.of_numbers(calls.confidence, CONFIDENCE_DECIMALS).where(
                classified & database.searcher.has_confidence
            ),
            database.folder.texts["genome_ids"].take(calls.genome).where(classified),
            Texts.of_numbers(calls.score, database.searcher.score_decimals).where(classified),
        ]
        others = {
            _KRAKEN_READS: self._kraken_lines(batch, calls.node),
            trail.CONFIDENCES: trail.pack_confidences(calls, database.tree),
        }
        for reads, names in zip(batch.reads, self._read_files, strict=False):
            for name, wanted in zip(names, (classified, ~classified), strict=True):
                others[name] = reads.originals.take(np.flatnonzero(wanted)).concatenate()
        bases = np.sum([reads.lengths for reads in batch.reads], axis=0)
        copies = bases / database.folder.arrays["genome_lengths"][calls.genome]
        return Rows(batch, calls.status, cells, calls.node[classified], copies[classified], others)

    def _kraken_lines(self, batch: Batch, nodes: Array) -> bytes:
        """Kraken's last field lists the k-mers' taxa. We have none, which it writes as `0:0`."""
        lengths = [Texts.of_numbers(reads.lengths) for reads in batch.reads]
        marks = Texts.of("UC").take(np.minimum(nodes, 1))
        columns = [
            marks,
            batch.ids,
            self._taxids.take(nodes),
            *lengths,
            Texts.constant("0:0", len(batch)),
        ]
        return join_rows(columns, b"\t\t\t" + b"|" * (len(lengths) - 1) + b"\t\n")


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
