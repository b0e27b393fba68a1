"""Correcting counted scores so that the sum over paths tells the classes apart better."""

import math
from collections.abc import Sequence

import numpy as np

from triptych.coding.examples import Damage, Example, draw_balanced, hexamers_of, make_reads
from triptych.coding.hexamers import GC_BINS, HEXAMERS, IS_STOP, gc_bin
from triptych.coding.paths import END_ANYWHERE, END_WEIGHTS, FREE_STARTS, SHIFT, START_WEIGHTS
from triptych.core.jit import Array, kernel

_READS = Damage((300, 800))
_READS_PER_STEP = 256
_MOST_STEPS = 250
_MOST_PASSES = 10
_LEARNING_RATE = 0.016
_PENALTY = 0.01
_GC_SLOPES = np.linspace(-1, 1, GC_BINS)[:, None]


def tune_scores(
    counted: Array, amino_acids: Array, examples: Sequence[Example], rng: np.random.Generator
) -> Array:
    """Fit corrections by Adam on damaged reads, with a logistic loss on the total score.

    Hexamers share corrections by codon, by pair of amino acids, by the two bases across the codon
    boundary, and by codon in proportion to GC content.
    """
    hexamers = np.arange(HEXAMERS)
    codons = hexamers & 63
    pairs = amino_acids[hexamers >> 6].astype(int) * 21 + amino_acids[codons]
    sharing = [
        (hexamers, 1),
        (codons, 1),
        (pairs, 1),
        (hexamers >> 4 & 15, 1),
        (codons, _GC_SLOPES),
    ]
    corrections, means, squares = np.zeros((3, len(sharing), HEXAMERS))

    def corrected() -> Array:
        scores = counted.copy()
        for correction, (groups, factor) in zip(corrections, sharing, strict=True):
            scores[:, :HEXAMERS] += factor * correction[groups] * ~IS_STOP[codons]
        return scores

    steps, threshold = min(_MOST_STEPS, _MOST_PASSES * len(examples) // _READS_PER_STEP + 1), 5.0
    drawn = draw_balanced(examples, steps * _READS_PER_STEP, rng)
    for step in range(steps):
        reads, is_coding = make_reads(drawn[step::steps], _READS, rng)
        gradient, mean_error = _gradient(
            np.exp(corrected(), dtype=np.float64), reads, is_coding, threshold
        )
        gradient = gradient[:, :HEXAMERS] * ~IS_STOP[codons]
        threshold += mean_error / 2
        slopes = [
            np.bincount(groups, (factor * gradient).sum(0), HEXAMERS) for groups, factor in sharing
        ]
        slope = np.array(slopes) + _PENALTY * corrections
        means += 0.1 * (slope - means)
        squares += 0.01 * (slope**2 - squares)
        move = (
            means / (1 - 0.9 ** (step + 1)) / (np.sqrt(squares / (1 - 0.99 ** (step + 1))) + 1e-5)
        )
        corrections -= _LEARNING_RATE * (1 - step / steps) * move
    return corrected()


def _gradient(
    odds: Array, reads: Sequence[Array], is_coding: Array, threshold: float
) -> tuple[Array, float]:
    """Return the gradient of the mean loss by each score, and the mean error."""
    gradient, errors = np.zeros(odds.shape), 0.0
    for read, label in zip(reads, is_coding.tolist(), strict=True):
        hexamers, table = hexamers_of(read), gc_bin(read)
        uses, after = np.zeros((2, len(read) + 4))
        score = expected_uses(hexamers, odds[table], uses, after)
        if math.isfinite(score):  # the odds of a long repeat can overflow
            # The square root keeps long, easy genes from drowning the doubtful ones.
            softplus = float(np.logaddexp(0, score))
            root = math.sqrt(1 + softplus)
            error = 1 / (1 + math.exp(threshold - 2 * root)) - label
            np.add.at(
                gradient[table],
                hexamers,
                error / root * math.exp(score - softplus) * uses[: len(read)],
            )
            errors += error
    return gradient / len(reads), errors / len(reads)


@kernel
def expected_uses(hexamers: Array, odds: Array, uses: Array, after: Array) -> float:
    """Return `total_score`, and leave in `uses` its derivative by the score at each base.

    That is the share of the odds held by the paths with a codon ending there. Both arrays must be
    zero, and four longer than the read.
    """
    length, total = len(hexamers), 0.0
    for at in range(2, length):  # a negative index reads the zeros at the end
        start = 1.0 if at < FREE_STARTS else START_WEIGHTS[hexamers[at] & 63]
        uses[at] = (start + uses[at - 3] + SHIFT * (uses[at - 2] + uses[at - 4])) * odds[
            hexamers[at]
        ]
    for at in range(length - 1, 1, -1):
        end = END_ANYWHERE + (END_WEIGHTS[hexamers[at + 3] & 63] if at + 3 < length else 1.0)
        onward = end + after[at + 3] + SHIFT * (after[at + 2] + after[at + 4])
        after[at] = onward * odds[hexamers[at]]
        total += uses[at] * end
        uses[at] *= onward
    for at in range(length):
        uses[at] /= total
    return math.log(total)
