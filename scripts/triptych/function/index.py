"""The seed index of a protein reference.

The reference's entries lie end to end in one array, each starting on a multiple of 32. For each
shape, `offsets[shape, bucket]` is where that bucket starts in `postings`. A posting is a seed's
position in the array, with its flank in the upper 32 bits.
"""

import math
from typing import NamedTuple

import numpy as np

from triptych.core.alphabets import UNKNOWN_RESIDUE
from triptych.core.batches import Batch
from triptych.core.jit import Array, kernel, prefetch, unsigned
from triptych.core.parallel import ordered_map
from triptych.function.seeds import SHAPES, Seeds, find_seeds

ENTRY_ALIGNMENT = 32
MAX_RESIDUES = 2_000_000_000

_LEAST_SEED_BITS = 22
_RESIDUES_AT_LEAST_SEED_BITS = 64_000_000
# A larger reference has a seed at every second position only. Queries always use all of theirs.
_MOST_RESIDUES_FULLY_INDEXED = 16_000_000


class Reference(NamedTuple):
    residues: Array
    starts: Array
    lengths: Array


class Index(NamedTuple):
    offsets: Array
    postings: Array
    seed_bits: int


def lay_out(entries: Batch) -> Reference:
    blocks = entries.lengths // ENTRY_ALIGNMENT + 1
    starts = np.append(0, np.cumsum(blocks)) * ENTRY_ALIGNMENT
    residues = np.full(starts[-1], UNKNOWN_RESIDUE, np.uint8)
    for start, entry in zip(starts[:-1].tolist(), entries, strict=True):
        residues[start : start + len(entry)] = entry
    return Reference(residues, starts, entries.lengths)


def build_index(reference: Reference, threads: int) -> Index:
    total, shapes = int(reference.lengths.sum()), range(len(SHAPES))
    step = 1 if total <= _MOST_RESIDUES_FULLY_INDEXED else 2
    seed_bits = _LEAST_SEED_BITS + max(
        0, math.ceil(math.log2(total / _RESIDUES_AT_LEAST_SEED_BITS))
    )
    bucket_count = max(total // 3, 1 << 12)
    offsets = np.zeros((len(SHAPES), bucket_count + 1), np.uint32)

    def visit_shapes(postings: Array) -> None:
        def visit(shape: int) -> None:
            seeds = Seeds.for_length(reference.lengths.max())
            _visit_seeds(reference, shape, seed_bits, step, seeds, offsets[shape], postings)

        list(ordered_map(visit, shapes, threads))

    visit_shapes(np.empty(0, np.uint64))
    np.cumsum(offsets, out=offsets.ravel())  # each bucket's end, which filing lowers to its start
    postings = np.empty(offsets[-1, -1], np.uint64)
    if len(postings):
        visit_shapes(postings)
    return Index(offsets, postings, seed_bits)


@kernel
def _visit_seeds(
    reference: Reference,
    shape: int,
    seed_bits: int,
    step: int,
    seeds: Seeds,
    offsets: Array,
    postings: Array,
) -> None:
    """Count each bucket's seeds or, given room for postings, file them."""
    for entry in range(len(reference.lengths)):
        start, length = reference.starts[entry], reference.lengths[entry]
        find_seeds(
            reference.residues[start : start + length], shape, seed_bits, len(offsets) - 1, seeds
        )
        for at in range(entry % step, length, step):
            prefetch(offsets, seeds.buckets[at])
        for at in range(entry % step, length, step):
            bucket = seeds.buckets[at]
            if bucket and len(postings):
                offsets[bucket] -= 1
                postings[offsets[bucket]] = unsigned(seeds.flanks[at]) << unsigned(32) | unsigned(
                    start + at
                )
            elif bucket:
                offsets[bucket] += 1
