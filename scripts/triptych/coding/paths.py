"""Reading a transcript as codons, across frameshifts.

A *path* is a chain of codons, each ending three bases after the one before: or two or four, where
a base was lost or gained. Its odds of being coding rather than background are the product of its
codons' odds, and of the weights below for how it starts, shifts and ends.
"""

import math
from typing import NamedTuple

import numpy as np

from triptych.coding.hexamers import IS_STOP, START
from triptych.core.jit import Array, helper, unsigned

SHIFT = 0.007
# A path starts for free at the transcript's start, and ends for free at a stop or at its end.
START_WEIGHTS = np.where(np.arange(64) == START, 0.135, 0.002)
END_ANYWHERE = 0.005
END_WEIGHTS = IS_STOP.astype(np.float64)
FREE_STARTS = 5  # codons that end before this base

_RESCALE_EVERY = 48
_RESCALE_BEYOND = 1e60

IMPOSSIBLE = np.float32(-1e9)


class Rules(NamedTuple):
    """The scores, beside its codons', that `best_path` gives a path.

    `starts` go by its first codon, and `ends` by the one after its last. `open_start` is for
    starting at the transcript's start.
    """

    starts: Array
    ends: Array
    open_start: float
    shift: float

    @classmethod
    def of(cls, *, atg: float, other_start: float, other_end: float, **others: float) -> "Rules":
        starts = np.where(np.arange(64) == START, atg, other_start).astype(np.float32)
        return cls(starts, np.where(IS_STOP, 0, other_end).astype(np.float32), **others)


class Path(NamedTuple):
    """`start` and `end` are as in a slice, and leave out the stop codon."""

    score: float
    start: int
    end: int
    codons: int
    frameshifts: int


@helper
def total_score(hexamers: Array, odds: Array) -> float:
    """Return the log of the summed odds of all paths: the forward algorithm."""
    back_1 = back_2 = back_3 = back_4 = total = scale = 0.0
    banked, unit = -math.inf, 1.0
    for block in range(2, len(hexamers), _RESCALE_EVERY):
        for at in range(block, min(block + _RESCALE_EVERY, len(hexamers))):
            hexamer = hexamers[unsigned(at)]
            codon = unsigned(hexamer & 63)
            start = 1.0 if at < FREE_STARTS else unit * START_WEIGHTS[codon]
            here = (back_3 + start + SHIFT * back_4 + SHIFT * back_2) * odds[hexamer]
            total += END_ANYWHERE * here + END_WEIGHTS[codon] * back_3
            back_1, back_2, back_3, back_4 = here, back_1, back_2, back_3
        peak = max(back_1, back_2, back_3, back_4)
        if peak > _RESCALE_BEYOND or (scale > 0 and peak * _RESCALE_BEYOND < 1):
            banked = np.logaddexp(banked, math.log(total) + scale)
            step = max(math.log(peak), -scale)
            factor, scale = math.exp(-step), scale + step
            back_1, back_2, back_3, back_4 = (
                back_1 * factor,
                back_2 * factor,
                back_3 * factor,
                back_4 * factor,
            )
            total, unit = 0.0, math.exp(-scale)
    return float(np.logaddexp(banked, math.log(total + back_1 + back_2 + back_3) + scale))


@helper
def best_path(hexamers: Array, scores: Array, rules: Rules, may_shift: bool, steps: Array) -> Path:
    """Find the best path by Viterbi's algorithm.

    Afterwards `steps[at]` is the distance from the codon that ends at `at` back to the one before
    it, or 0 for the first.
    """
    back_1 = back_2 = back_3 = back_4 = best = IMPOSSIBLE
    open_start = np.float32(rules.open_start)
    shift = np.float32(rules.shift) if may_shift else IMPOSSIBLE
    last, length = 2, len(hexamers)
    for at in range(2, length):
        hexamer = hexamers[unsigned(at)]
        start = rules.starts[unsigned(hexamer & 63)]
        if at < FREE_STARTS:
            start = max(start, open_start)
        shifted = max(back_2, back_4) + shift
        before = max(back_3, start, shifted)
        steps[unsigned(at)] = (before != start) * (
            3 + (before != back_3) * (2 * (back_4 > back_2) - 1)
        )
        here = before + scores[hexamer]
        back_1, back_2, back_3, back_4 = here, back_1, back_2, back_3
        if at + 3 < length:
            here += rules.ends[unsigned(hexamers[unsigned(at + 3)] & 63)]
        last, best = at if here > best else last, max(here, best)
    first, codons, frameshifts = last, 1, 0
    while steps[first]:
        frameshifts += steps[first] != 3
        first -= steps[first]
        codons += 1
    return Path(np.float64(best), first - 2, last + 1, codons, frameshifts)
