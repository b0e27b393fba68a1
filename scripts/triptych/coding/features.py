"""What the classifier is told about a transcript."""

import math
from typing import NamedTuple

import numpy as np

from triptych.coding.hexamers import HEXAMERS, find_hexamers, gc_bin, longest_orf
from triptych.coding.masking import informative_bases
from triptych.coding.paths import Path, Rules, best_path, total_score
from triptych.core.batches import Batch
from triptych.core.jit import Array, helper, kernel, unsigned

NAMES = (
    "length",
    "tuned_score",
    "other_strand_score",
    "counted_score",
    "path_score",
    "path_codons",
    "path_coverage",
    "path_frameshifts",
    "plain_path_score",
    "orf_length",
    "orf_coverage",
    "open_frame_surprise",
    "codon_position_bias",
    "amino_acid_entropy",
    "repeated_hexamers",
)
MIN_KNOWN_BASES = 30

_RULES = Rules.of(atg=-2, other_start=-5, other_end=-3, open_start=0.0, shift=-5.5)


class Tables(NamedTuple):
    """Log odds of coding against background, by GC bin and hexamer, and each codon's amino acid.

    `counted` comes from counting; `tuned` is corrected to tell the two classes apart.
    """

    counted: Array
    tuned: Array
    amino_acids: Array


class Readings(NamedTuple):
    """For each transcript. One with too few known bases is not read."""

    features: Array
    is_read: Array
    is_reverse: Array


class _Space(NamedTuple):
    bases: Array
    places: Array
    hexamers: Array
    steps: Array
    counts: Array
    last_seen_in: Array


class Reader:
    """Turns transcripts into features, on the strand that codes better."""

    def __init__(self, tables: Tables) -> None:
        self._tables = Tables(*(np.array(table) for table in tables))
        self._odds = np.exp(np.array([tables.counted, tables.tuned], np.float64))

    def read(self, batch: Batch) -> Readings:
        longest, count = int(batch.lengths.max(initial=0)), len(batch)
        space = _Space(
            np.empty(longest, np.uint8),
            np.empty(longest, np.int32),
            np.empty((2, longest), np.uint16),
            np.empty(longest, np.uint8),
            np.empty(3 * 64, np.int32),
            np.full(self._odds.shape[-1], -1, np.int32),
        )
        readings = Readings(np.zeros((count, len(NAMES))), *np.zeros((2, count), bool))
        _read(batch.codes, batch.offsets, self._tables, self._odds, _RULES, space, readings)
        return readings


@kernel
def _read(
    codes: Array,
    offsets: Array,
    tables: Tables,
    odds: Array,
    rules: Rules,
    space: _Space,
    readings: Readings,
) -> None:
    for record in range(len(offsets) - 1):
        length = informative_bases(
            codes[offsets[record] : offsets[record + 1]], space.bases, space.places
        )
        bases, features, known = space.bases[:length], readings.features[record], 0
        for at in range(length):
            known += bases[at] < 4
        if known < MIN_KNOWN_BASES or 2 * known < length:
            continue
        table = gc_bin(bases)
        find_hexamers(bases, False, space.hexamers[0])
        find_hexamers(bases, True, space.hexamers[1])
        forward = total_score(space.hexamers[0, :length], odds[1, table])
        reverse = total_score(space.hexamers[1, :length], odds[1, table])
        hexamers = space.hexamers[int(reverse > forward), :length]

        path = best_path(hexamers, tables.tuned[table], rules, True, space.steps)
        entropy, repeated = _complexity(hexamers, path, record, tables.amino_acids, space)
        plain = (
            best_path(hexamers, tables.tuned[table], rules, False, space.steps)
            if path.frameshifts
            else path
        )
        orf_start, orf_end, open_bases = longest_orf(hexamers)
        position_bias, stop_chance = _composition(hexamers, space.counts)
        values = (
            math.log(length),
            _squash(max(forward, reverse) / 3),
            _squash(min(forward, reverse) / 3),
            _squash(total_score(hexamers, odds[0, table]) / 3),
            _squash(path.score),
            math.log(path.codons),
            (path.end - path.start) / length,
            math.log1p(path.frameshifts),
            _squash(plain.score),
            math.log(orf_end - orf_start + 30),
            (orf_end - orf_start) / length,
            math.log1p(open_bases / 3 * stop_chance),
            math.log1p(position_bias),
            entropy,
            repeated,
        )
        for feature in range(len(values)):
            features[feature] = values[feature]
        readings.is_read[record], readings.is_reverse[record] = True, reverse > forward


@helper
def _squash(score: float) -> float:
    return math.copysign(math.log1p(abs(score)), score)


@helper
def _complexity(
    hexamers: Array, path: Path, record: int, amino_acids: Array, space: _Space
) -> tuple[float, float]:
    """Return the entropy of a path's amino acids, and the share of its hexamers that recur."""
    counts, at, repeated = space.counts[:21], path.end - 1, 0
    counts[:] = 0
    for _ in range(path.codons):
        hexamer = hexamers[unsigned(at)]
        counts[amino_acids[unsigned(hexamer & 63)]] += 1
        repeated += space.last_seen_in[hexamer] == record
        space.last_seen_in[hexamer] = record
        at -= space.steps[unsigned(at)]
    entropy = 0.0
    for count in counts:
        entropy -= count / path.codons * math.log(count / path.codons) if count else 0.0
    return entropy, repeated / (path.codons + 10)


@helper
def _composition(hexamers: Array, counts: Array) -> tuple[float, float]:
    """Return the chi-square of base against codon position, and a codon's chance of a stop."""
    counts[:12] = 0
    for frame in range(3):
        c = g = t = known = 0
        for at in range(frame + 2, len(hexamers), 3):
            hexamer = hexamers[unsigned(at)]
            known += hexamer < HEXAMERS + 64
            c, g, t = c + (hexamer & 3 == 1), g + (hexamer & 3 == 2), t + (hexamer & 3 == 3)
        counts[frame], counts[3 + frame], counts[6 + frame], counts[9 + frame] = (
            known - c - g - t,
            c,
            g,
            t,
        )
    total, chi_square = counts[:12].sum() + 1e-6, 0.0
    for base in range(4):
        for frame in range(3):
            expected = (
                counts[3 * base : 3 * base + 3].sum() * counts[frame:12:3].sum() / total + 1e-6
            )
            chi_square += (counts[3 * base + frame] - expected) ** 2 / expected
    share_a, share_g, share_t = (
        counts[:3].sum() / total,
        counts[6:9].sum() / total,
        counts[9:12].sum() / total,
    )
    return chi_square, share_t * share_a * (share_a + 2 * share_g)
