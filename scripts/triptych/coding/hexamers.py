"""A transcript as the hexamers that end at each of its bases.

A hexamer is a codon and the one before it, as 12 bits. Tables of scores are indexed by it. They
have further entries for a codon whose predecessor is unknown, and one for an unknown codon; in
all of them, the lowest six bits are the codon.
"""

import numpy as np

from triptych.core.alphabets import BASES, UNKNOWN_BASE
from triptych.core.jit import Array, kernel, unsigned

HEXAMERS = 4096
UNKNOWN_CODON = HEXAMERS + 64
TABLE_SIZE = UNKNOWN_CODON + 1

GC_CENTRES = np.linspace(0.25, 0.70, 10)
GC_BINS = len(GC_CENTRES)


def codon_number(codon: str) -> int:
    first, second, third = map(BASES.index, codon)
    return first << 4 | second << 2 | third


START = codon_number("ATG")
IS_STOP = np.isin(np.arange(64), [codon_number(codon) for codon in ("TAA", "TAG", "TGA")])


@kernel
def find_hexamers(bases: Array, reverse: bool, hexamers: Array) -> None:
    word = known = 0
    for at in range(len(bases)):
        base = bases[unsigned(len(bases) - 1 - at if reverse else at)]
        word = (word << 2 | (base ^ 3 * reverse) & 3) & HEXAMERS - 1
        known = 0 if base == UNKNOWN_BASE else known + 1
        hexamers[at] = (
            word if known >= 6 else HEXAMERS + (word & 63) if known >= 3 else UNKNOWN_CODON
        )


@kernel
def gc_content(bases: Array) -> float:
    known = gc = 0
    for at in range(len(bases)):
        known += bases[at] != UNKNOWN_BASE
        gc += (bases[at] == 1) | (bases[at] == 2)
    return gc / max(known, 1)


@kernel
def gc_bin(bases: Array) -> int:
    steps = (gc_content(bases) - GC_CENTRES[0]) / (GC_CENTRES[1] - GC_CENTRES[0])
    return min(max(int(steps + 0.5), 0), GC_BINS - 1)


@kernel
def longest_orf(hexamers: Array) -> tuple[int, int, int]:
    """Return the longest stretch from ATG to a stop or the end, and the longest open frame."""
    start = end = longest_open = 0
    for frame in range(3):
        opened, after_stop = -1, frame
        for at in range(frame + 2, len(hexamers), 3):
            codon = hexamers[unsigned(at)] & 63
            opened = at - 2 if opened < 0 and codon == START else opened
            if IS_STOP[codon] or at + 3 >= len(hexamers):
                if opened >= 0 and at + 1 - opened > end - start:
                    start, end = opened, at + 1
                longest_open = max(longest_open, at + 1 - after_stop)
                opened, after_stop = -1, at + 1
    return start, end, longest_open
