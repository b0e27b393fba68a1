"""The seed index: which parts of which genomes hold each seed.

A genome is cut into *halves* of about 32 kb, and two neighbouring halves make one of its
overlapping profiles. Halves are numbered through the whole database, with an unused number on
either side of each genome.

A seed's hash picks a bucket of 16 slots, which is one cache line. A slot holds a *posting*: the
half's number in its low bits, and more bits of the hash (the fingerprint) above. A slot with the
top bit set holds no posting. In a bucket's last slot, the bits below that flag say where in
`overflow` the bucket goes on: there stands a count, then that many postings.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from triptych.core.jit import Array, helper, kernel, prefetch, unsigned
from triptych.core.parallel import ordered_map
from triptych.core.progress import progress
from triptych.taxonomy.seeds import SHARE_KEPT, SPAN, find_seeds, hash_seed, is_repeat

SLOTS = 16
NO_POSTING = 1 << 31
HALF_BASES = 32_000
# Up to here, fingerprints keep 12 bits, and `overflow` fits 31 bits if no two genomes differ.
MAX_HALVES = 1 << 19
MAX_BASES = 4_500_000_000

_POSTINGS_PER_BUCKET = 12
_LOOK_AHEAD = 16


class Index(NamedTuple):
    buckets: Array
    overflow: Array
    genome_of_half: Array  # its length is a power of two, which sets the width of a half's number


@helper
def bucket_start(hashed: int, slots: int) -> int:
    start: int = ((hashed >> unsigned(32)) * unsigned(slots // SLOTS) >> unsigned(32)) * unsigned(
        SLOTS
    )
    return start


@helper
def fingerprint(hashed: int, half_numbers: int) -> int:
    bits: int = hashed & unsigned(NO_POSTING - half_numbers)
    return bits


def count_halves(lengths: Array) -> Array:
    return np.maximum(1, np.rint(lengths / HALF_BASES)).astype(np.int64)


def build_index(genomes: Sequence[Array], threads: int) -> Index:
    """Index encoded genomes in two passes: one counts each bucket's postings, one files them."""
    lengths = np.array([len(genome) for genome in genomes])
    halves = count_halves(lengths)
    owners = np.repeat(np.arange(len(genomes), dtype=np.int32), halves + 1)
    genome_of_half = np.zeros(1 << len(owners).bit_length(), np.int32)
    genome_of_half[: len(owners)] = owners

    counts = np.zeros(int(lengths.sum() * SHARE_KEPT / _POSTINGS_PER_BUCKET) + 1, np.uint32)
    for _, hashes in _hash_halves(genomes, halves, threads, "Counting seeds"):
        _count_postings(hashes, counts)
    buckets = np.full(len(counts) * SLOTS, NO_POSTING, np.uint32)
    overflowing = np.flatnonzero(counts > SLOTS)
    extra = counts[overflowing].astype(np.int64) - (SLOTS - 1)
    starts = np.cumsum(extra + 1) - extra
    overflow = np.zeros(1 + (extra + 1).sum() + SLOTS, np.uint32)  # padded for whole-vector loads
    overflow[starts] = extra
    buckets[overflowing * SLOTS + SLOTS - 1] = NO_POSTING | starts
    index = Index(buckets, overflow, genome_of_half)
    for half, hashes in _hash_halves(genomes, halves, threads, "Filing seeds"):
        _file_postings(hashes, half, counts, index)
    return index


def _hash_halves(
    genomes: Sequence[Array], halves: Array, threads: int, activity: str
) -> Iterator[tuple[int, Array]]:
    """Yield each half's number and the hashes of the distinct seeds that start in it."""

    def cut() -> Iterator[tuple[int, Array]]:
        first = 1
        for genome, count in zip(genomes, halves.tolist(), strict=True):
            edges = np.arange(count + 1) * len(genome) // count
            for half in range(count):
                yield first + half, genome[edges[half] : edges[half + 1] + SPAN - 1]
            first += count + 1

    def hash_half(numbered: tuple[int, Array]) -> tuple[int, Array]:
        half, bases = numbered[0], np.array(numbered[1])
        hashes = np.empty(len(bases) + 1, np.uint64)
        hashes = np.sort(hashes[: _hash_seeds(bases, hashes, np.empty(len(hashes), np.int32))])
        return half, np.delete(hashes, np.flatnonzero(hashes[1:] == hashes[:-1]))

    total = int(halves.sum())
    with progress(activity, "profiles") as update:
        for done, numbered in enumerate(ordered_map(hash_half, cut(), threads), 1):
            yield numbered
            update(done, done / total)


@kernel
def _hash_seeds(bases: Array, hashes: Array, places: Array) -> int:
    found, _ = find_seeds(bases, hashes, places, 0)
    kept = 0
    for seed in range(found):
        if not is_repeat(hashes[seed]):
            hashes[kept] = hash_seed(hashes[seed])
            kept += 1
    return kept


@kernel
def _count_postings(hashes: Array, counts: Array) -> None:
    for hashed in hashes:
        counts[bucket_start(hashed, len(counts) * SLOTS) // unsigned(SLOTS)] += 1


@kernel
def _file_postings(hashes: Array, half: int, unfiled: Array, index: Index) -> None:
    buckets, overflow, genome_of_half = index
    for seed in range(len(hashes)):
        ahead = bucket_start(hashes[min(seed + _LOOK_AHEAD, len(hashes) - 1)], len(buckets))
        prefetch(buckets, ahead)
        prefetch(unfiled, ahead // unsigned(SLOTS))
        start = np.int64(bucket_start(hashes[seed], len(buckets)))
        posting = fingerprint(hashes[seed], len(genome_of_half)) | unsigned(half)
        unfiled[start // SLOTS] -= 1
        slot, link = unfiled[start // SLOTS], buckets[start + SLOTS - 1] - NO_POSTING
        if slot >= SLOTS - 1 and link > 0:
            overflow[link + 1 + slot - (SLOTS - 1)] = posting
        else:
            buckets[start + slot] = posting
