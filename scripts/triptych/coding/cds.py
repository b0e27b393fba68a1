"""Where a coding transcript's CDS starts and ends."""

from typing import NamedTuple

import numpy as np

from triptych.coding.hexamers import IS_STOP, START, find_hexamers, gc_bin
from triptych.coding.masking import informative_bases
from triptych.coding.paths import Rules, best_path
from triptych.core.batches import Batch
from triptych.core.jit import Array, helper, kernel

# The transcript is known to code by now, so its path must start and end as a gene does.
_RULES = Rules.of(atg=0, other_start=-12, other_end=-1e9, open_start=-3.0, shift=-6.0)
# Transcripts without errors are common, so the first frameshift needs this much more evidence.
_DAMAGE_COST = 5.0


class Cds(NamedTuple):
    """`start` and `end` are as in a slice of the sequence as given, and include the stop codon."""

    start: Array
    end: Array
    frameshifts: Array


def locate_cds(batch: Batch, records: Array, is_reverse: Array, scores: Array) -> Cds:
    """Find the CDS of the records numbered `records`. The others' entries are zero."""
    longest = batch.lengths.max(initial=0)
    space = tuple(np.empty(longest, dtype) for dtype in (np.uint8, np.int32, np.uint16, np.uint8))
    cds = Cds(*np.zeros((3, len(batch)), np.int64))
    _locate(batch.codes, batch.offsets, records, is_reverse, scores, _RULES, space, cds)
    return cds


@kernel
def _locate(
    codes: Array,
    offsets: Array,
    records: Array,
    is_reverse: Array,
    scores: Array,
    rules: Rules,
    space: tuple[Array, ...],
    cds: Cds,
) -> None:
    bases, places, room, steps = space
    for record in records:
        length = informative_bases(codes[offsets[record] : offsets[record + 1]], bases, places)
        hexamers, table = room[:length], scores[gc_bin(bases[:length])]
        find_hexamers(bases[:length], is_reverse[record], hexamers)
        path = best_path(hexamers, table, rules, True, steps)
        if path.frameshifts:
            plain = best_path(hexamers, table, rules, False, steps)
            path = plain if plain.score + _DAMAGE_COST >= path.score else path
        start = _first_start(hexamers, path.start)
        end = path.end + 3 if path.end + 3 <= length else path.end
        if is_reverse[record]:
            start, end = length - end, length - start
        cds.start[record], cds.end[record] = places[start], places[end - 1] + 1
        cds.frameshifts[record] = path.frameshifts


@helper
def _first_start(hexamers: Array, start: int) -> int:
    """Go back to the first ATG of the open frame: a ribosome takes it, however its codons score."""
    for at in range(start - 3, -1, -3):
        if IS_STOP[hexamers[at + 2] & 63]:
            break
        if hexamers[at + 2] & 63 == START:
            start = at
    return start
