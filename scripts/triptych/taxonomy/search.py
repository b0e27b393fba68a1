"""Scoring reads against every profile at once.

A profile's score is the number of the read's bases that its matching seeds cover: naive Bayes on
presence alone, in which overlapping seeds do not count twice. A genome scores as its best profile.
A long record is cut into windows, and a genome's scores in them are added.

Each half that a window hits gets a bitmap of where the matching seeds start in the window, so
joining two halves is an OR, and coverage is a few shifts and a bit count.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir

from triptych.core.batches import Batch
from triptych.core.jit import (
    Array,
    count_bits,
    element_pointer,
    helper,
    instruction,
    kernel,
    prefetch,
    unsigned,
)
from triptych.taxonomy.index import NO_POSTING, SLOTS, Index, bucket_start, fingerprint
from triptych.taxonomy.seeds import find_seeds, hash_seed
from triptych.taxonomy.tree import RANKS

WINDOW_BASES = 2048

# What is added up for each genome. A pair of hits is in phase if they lie whole codons apart, as
# they do between true relatives; sequencing errors spare no frame. REACH is the length of the
# windows with a hit.
SCORE, HITS, IN_PHASE, OUT_OF_PHASE, REACH = range(5)
# What is counted in the record itself.
SEEDS, CLEAN_SPANS, KNOWN_BASES, GC_BASES = range(4)

_SEEDS_IN_FLIGHT = 4096
_BUCKET_LOOK_AHEAD = 128
_OVERFLOW_LOOK_AHEAD = 48
_RANK_COUNT = len(RANKS)


class Evidence(NamedTuple):
    """For each record: the winning genome (the first of equals, or -1) and what speaks for it.

    `rivals[rank]` is the best score outside the winner's taxon of that rank.
    """

    genome: Array
    winner: Array
    rivals: Array
    record: Array


class _Windows(NamedTuple):
    record: Array
    start: Array
    end: Array


class _Seeds(NamedTuple):
    hashes: Array
    places: Array
    bucket_starts: Array
    window_ends: Array


class _Tallies(NamedTuple):
    """Zero between records. The lists say which entries to clear."""

    bitmaps: Array
    is_hit: Array
    hit_halves: Array
    best_profiles: Array
    window_genomes: Array
    totals: Array
    record_genomes: Array


def search(batch: Batch, index: Index, lineages: Array) -> Evidence:
    windows = _cut_windows(batch)
    records, halves, genomes = len(batch), len(index.genome_of_half), len(lineages)
    room = _SEEDS_IN_FLIGHT + WINDOW_BASES + _BUCKET_LOOK_AHEAD
    words = int((windows.end - windows.start).max(initial=0)) // 64 + 1
    evidence = Evidence(
        np.full(records, -1, np.int32),
        np.zeros((REACH + 1, records), np.int32),
        np.zeros((len(RANKS), records), np.int32),
        np.zeros((GC_BASES + 1, records), np.int32),
    )
    seeds = _Seeds(
        np.empty(room, np.uint64),
        np.empty(room, np.int32),
        np.zeros(room, np.uint64),
        np.empty(len(windows.record), np.int64),
    )
    tallies = _Tallies(
        np.zeros((halves + 1, words), np.uint64),
        np.zeros(halves + 1, np.uint8),
        np.empty(halves + 1, np.int32),
        np.zeros((genomes, 2), np.int32),
        np.empty(genomes, np.int32),
        np.zeros((genomes, REACH + 1), np.int32),
        np.empty(genomes, np.int32),
    )
    _search(batch.codes, windows, index, lineages, seeds, tallies, evidence)
    return evidence


def _cut_windows(batch: Batch) -> _Windows:
    """Cut records into an odd number of equal parts, which the other strand then shares."""
    lengths = batch.lengths
    if lengths.max(initial=0) <= WINDOW_BASES:
        return _Windows(np.arange(len(batch)), batch.offsets[:-1], batch.offsets[1:])
    parts = -(-lengths // WINDOW_BASES) | 1
    record = np.repeat(np.arange(len(batch)), parts)
    part = np.arange(len(record)) - (np.cumsum(parts) - parts)[record]
    ends = (2 * (part + 1) * lengths[record] + parts[record]) // (2 * parts[record])
    edges = np.append(0, batch.offsets[record] + ends)
    return _Windows(record, edges[:-1], edges[1:])


@kernel
def _search(
    codes: Array,
    windows: _Windows,
    index: Index,
    lineages: Array,
    seeds: _Seeds,
    tallies: _Tallies,
    evidence: Evidence,
) -> None:
    first = genomes_hit = 0
    while first < len(windows.record):
        last = _gather_seeds(codes, windows, first, index.buckets, seeds, evidence.record)
        start = 0
        for window in range(first, last):
            end, record = seeds.window_ends[window], windows.record[window]
            halves_hit = _mark_hits(seeds, start, end, index, tallies)
            length = windows.end[window] - windows.start[window]
            genomes_hit = _score_window(length, halves_hit, genomes_hit, index, tallies)
            is_last = window + 1 == len(windows.record) or windows.record[window + 1] != record
            if is_last and genomes_hit:
                _choose_winner(record, genomes_hit, lineages, tallies, evidence)
                genomes_hit = 0
            start = end
        first = last


@helper
def _gather_seeds(
    codes: Array, windows: _Windows, window: int, buckets: Array, seeds: _Seeds, counts: Array
) -> int:
    """Find the seeds of enough windows to keep the memory busy. Returns the next window."""
    filled = 0
    while window < len(windows.record) and filled < _SEEDS_IN_FLIGHT:
        bases, record = codes[windows.start[window] : windows.end[window]], windows.record[window]
        seeds.window_ends[window], clean_spans = find_seeds(
            bases, seeds.hashes, seeds.places, filled
        )
        known = gc = 0
        for at in range(len(bases)):
            base = bases[unsigned(at)]
            known += base < 4
            gc += (base == 1) | (base == 2)
        counts[SEEDS, record] += seeds.window_ends[window] - filled
        counts[CLEAN_SPANS, record] += clean_spans
        counts[KNOWN_BASES, record] += known
        counts[GC_BASES, record] += gc
        filled = seeds.window_ends[window]
        window += 1
    for seed in range(filled):
        seeds.hashes[seed] = hash_seed(seeds.hashes[seed])
        seeds.bucket_starts[seed] = bucket_start(seeds.hashes[seed], len(buckets))
    for seed in range(_BUCKET_LOOK_AHEAD):
        prefetch(buckets, seeds.bucket_starts[seed])
    return window


@helper
def _mark_hits(seeds: _Seeds, start: int, end: int, index: Index, tallies: _Tallies) -> int:
    """Set the bitmaps for one window's seeds, and return how many halves they hit."""
    buckets, overflow, genome_of_half = index
    half_numbers, halves_hit = len(genome_of_half), 0
    for seed in range(start, end):
        prefetch(buckets, seeds.bucket_starts[unsigned(seed + _BUCKET_LOOK_AHEAD)])
        ahead = _link(buckets, seeds.bucket_starts[unsigned(seed + _OVERFLOW_LOOK_AHEAD)])
        prefetch(overflow, ahead)
        prefetch(overflow, ahead + SLOTS)
        wanted = fingerprint(seeds.hashes[unsigned(seed)], half_numbers)
        bucket, place = seeds.bucket_starts[unsigned(seed)], seeds.places[unsigned(seed)]
        matches = _match_slots(buckets, bucket, wanted, half_numbers)
        halves_hit = _mark(buckets, bucket, matches, wanted, place, halves_hit, tallies)
        link = _link(buckets, bucket)
        if link:
            stop = link + 1 + overflow[unsigned(link)]
            for at in range(link + 1, stop, SLOTS):
                matches = _match_slots(overflow, at, wanted, half_numbers)
                matches &= (1 << min(stop - at, SLOTS)) - 1
                halves_hit = _mark(overflow, at, matches, wanted, place, halves_hit, tallies)
    return halves_hit


@helper
def _link(buckets: Array, bucket: int) -> int:
    link: int = max(buckets[bucket + unsigned(SLOTS - 1)] - NO_POSTING, 0)
    return link


@helper
def _mark(
    postings: Array,
    at: int,
    matches: int,
    wanted: int,
    place: int,
    halves_hit: int,
    tallies: _Tallies,
) -> int:
    while matches:
        half = postings[unsigned(at) + unsigned(count_bits((matches - 1) & ~matches))] ^ wanted
        matches &= matches - 1
        tallies.bitmaps[half, unsigned(place >> 6)] |= unsigned(1) << unsigned(place & 63)
        if not tallies.is_hit[half]:
            tallies.is_hit[half] = True
            tallies.hit_halves[halves_hit] = half
            halves_hit += 1
    return halves_hit


@helper
def _score_window(
    length: int, halves_hit: int, genomes_hit: int, index: Index, tallies: _Tallies
) -> int:
    """Add each genome's best profile to its totals. Returns the record's count of genomes."""
    bitmaps, best, words = tallies.bitmaps, tallies.best_profiles, (length + 63) // 64
    in_window = 0
    for half in tallies.hit_halves[:halves_hit]:
        # The profile on its left is either another hit half's, or a part of this one.
        score, genome = _count_covered(bitmaps, half, words), index.genome_of_half[half]
        if not best[genome, 0]:
            tallies.window_genomes[in_window] = genome
            in_window += 1
        if score > best[genome, 0] or (score == best[genome, 0] and half < best[genome, 1]):
            best[genome, 0], best[genome, 1] = score, half
    for genome in tallies.window_genomes[:in_window]:
        totals = tallies.totals[genome]
        if not totals[SCORE]:
            tallies.record_genomes[genomes_hit] = genome
            genomes_hit += 1
        totals[SCORE] += best[genome, 0]
        totals[REACH] += length
        _count_hits(bitmaps, best[genome, 1], words, totals)
        best[genome, 0] = 0
    for half in tallies.hit_halves[:halves_hit]:
        tallies.is_hit[half] = False
        for word in range(words):
            bitmaps[half, word] = 0
    return genomes_hit


@helper
def _count_covered(bitmaps: Array, half: int, words: int) -> int:
    covered, carried = 0, unsigned(0)
    for word in range(words):
        starts = bitmaps[half, word] | bitmaps[half + 1, word]
        covered += count_bits(_spread(starts) | carried)
        carried = _spread(starts >> unsigned(32)) >> unsigned(32)
    return covered


@helper
def _spread(starts: int) -> int:
    """Set the bits of the seed's shape at every start."""
    one = starts | starts << unsigned(1)
    two = one | one << unsigned(3)
    four = two | two << unsigned(6)
    ten: int = four | four << unsigned(12) | two << unsigned(24)
    return ten


@helper
def _count_hits(bitmaps: Array, half: int, words: int, totals: Array) -> None:
    hits = in_phase = out_of_phase = 0
    before = unsigned(0)
    for word in range(words):
        starts = bitmaps[half, word] | bitmaps[half + 1, word]
        hits += count_bits(starts)
        for gap in range(1, 7):
            pairs = count_bits(starts & (starts << unsigned(gap) | before >> unsigned(64 - gap)))
            in_phase += pairs * (gap % 3 == 0)
            out_of_phase += pairs * (gap % 3 != 0)
        before = starts
    totals[HITS] += hits
    totals[IN_PHASE] += in_phase
    totals[OUT_OF_PHASE] += out_of_phase


@helper
def _choose_winner(
    record: int, genomes_hit: int, lineages: Array, tallies: _Tallies, evidence: Evidence
) -> None:
    totals, genomes = tallies.totals, tallies.record_genomes[:genomes_hit]
    winner = genomes[0]
    for genome in genomes:
        if (totals[genome, SCORE], winner) > (totals[winner, SCORE], genome):
            winner = genome
    evidence.genome[record] = winner
    for column in range(REACH + 1):
        evidence.winner[column, record] = totals[winner, column]
    for genome in genomes:
        for rank in range(_RANK_COUNT if genome != winner else 0):
            if lineages[genome, rank] == lineages[winner, rank] != 0:
                break
            evidence.rivals[rank, record] = max(
                evidence.rivals[rank, record], totals[genome, SCORE]
            )
        for column in range(REACH + 1):
            totals[genome, column] = 0


@instruction
def _match_slots(_: Any, postings: Any, at: Any, wanted: Any, half_numbers: Any) -> Any:
    """Compare 16 postings with a fingerprint at once, giving a bit for each that matches."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(32), SLOTS)

        def repeat(value: Any) -> Any:
            first = builder.insert_element(vector(ir.Undefined), value, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, vector([0] * SLOTS))

        pointer = element_pointer(context, builder, signature.args[0], *arguments[:2])
        slots = builder.load(builder.bitcast(pointer, vector.as_pointer()), align=4)
        halves = builder.xor(slots, repeat(arguments[2]))
        matches = builder.icmp_unsigned("<", halves, repeat(arguments[3]))
        return builder.zext(builder.bitcast(matches, ir.IntType(SLOTS)), ir.IntType(64))

    return numba.int64(postings, numba.int64, numba.uint32, numba.uint32), emit
