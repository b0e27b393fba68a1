"""Transcripts to coding calls."""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from triptych.coding.cds import Cds, locate_cds
from triptych.coding.features import MIN_KNOWN_BASES, Reader
from triptych.coding.model import BUILTIN, CodingModel
from triptych.core.alphabets import DNA, UNKNOWN_BASE
from triptych.core.batches import Batch
from triptych.core.jit import Array
from triptych.core.report import Breakdown
from triptych.core.results import Panel, Rows
from triptych.core.sequences import open_sequences
from triptych.core.texts import Texts

PANEL = Panel(
    name="coding",
    question="Which transcripts code?",
    columns=("probability", "strand", "cds_start", "cds_end", "frameshifts", "model"),
    statuses=("coding", "noncoding", "too_short", "too_ambiguous", "low_complexity"),
    citation="PORTRAIT (Arrial et al. 2009, doi:10.1186/1471-2105-10-239)",
)
CODING, NONCODING, TOO_SHORT, TOO_AMBIGUOUS, LOW_COMPLEXITY = range(5)

_DECIMALS = 4
_TENTHS = [f"{tenth / 10:.1f} to {(tenth + 1) / 10:.1f}" for tenth in range(10)]


class Predictions(NamedTuple):
    status: Array
    probability: Array
    is_reverse: Array
    cds: Cds


class Predictor:
    """Calls a transcript coding at a probability of 0.5 or more. Safe to call from threads."""

    def __init__(self, model: CodingModel) -> None:
        self.model = model
        self._reader = Reader(model.tables)

    def predict(self, batch: Batch) -> Predictions:
        readings = self._reader.read(batch)
        probability = self.model.rbf.probabilities(readings.features).round(_DECIMALS)
        unknown = batch.count(UNKNOWN_BASE)
        is_ambiguous = (batch.lengths - unknown < MIN_KNOWN_BASES) | (2 * unknown > batch.lengths)
        status = np.select(
            [readings.is_read, batch.lengths < MIN_KNOWN_BASES, is_ambiguous],
            [np.where(probability >= 0.5, CODING, NONCODING), TOO_SHORT, TOO_AMBIGUOUS],
            LOW_COMPLEXITY,
        )
        cds = locate_cds(
            batch, np.flatnonzero(status == CODING), readings.is_reverse, self.model.tables.tuned
        )
        return Predictions(status, probability, readings.is_reverse, cds)


def predict_transcripts(
    transcripts: Path,
    *,
    output: Path,
    model: Path | None = None,
    threads: int = 1,
    force: bool = False,
) -> dict[str, Any]:
    """Sort a file of transcripts, write the results, and return the summary.

    Without `model`, the built-in one is used.
    """
    with (
        open_sequences(transcripts, DNA) as batches,
        PANEL.results(output, "transcripts", force=force) as results,
    ):
        opened = CodingModel.open(model or BUILTIN)
        tally = results.write_table(
            batches, functools.partial(_rows, Predictor(opened)), len(_TENTHS), threads
        )
        counts = dict(zip(_TENTHS, tally.groups.tolist(), strict=True))
        breakdown = Breakdown("probabilities", "Transcripts by their probability of coding", counts)
        return results.write_summary(tally, [transcripts], opened.folder, {}, breakdown)


def _rows(predictor: Predictor, batch: Batch) -> Rows:
    status, probability, is_reverse, cds = predictor.predict(batch)
    coding, is_read = status == CODING, status <= NONCODING
    cells = [
        Texts.of_numbers(probability, _DECIMALS).where(is_read),
        Texts.of("+-").take(is_reverse.astype(np.int64)).where(coding),
        Texts.of_numbers(cds.start + 1).where(coding),
        Texts.of_numbers(cds.end).where(coding),
        Texts.of_numbers(cds.frameshifts).where(coding),
        Texts.constant("mixed-both", len(batch)).where(is_read),
    ]
    tenths = np.minimum(probability[is_read] * 10 + 1e-9, 9).astype(np.int64)
    return Rows(batch, status, cells, tenths)
