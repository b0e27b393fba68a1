"""The index and the search, against the same definitions written with strings and sets."""

import collections
import itertools

import numpy as np
from Bio.Seq import reverse_complement
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import batch_of, mutate, random_letters, references_of
from triptych.core.alphabets import DNA
from triptych.taxonomy.fast import bitmaps, confidence, index, search
from triptych.taxonomy.fast.seeds import SHAPE, SHARE_KEPT, SPAN
from triptych.taxonomy.tree import Tree

COMPARED = [at for at, mark in enumerate(SHAPE) if mark == "1"]
# Five strains, another species of their genus, and a genome without a species or genus.
LINEAGES = np.array(
    [[5, 4, 2, 0, 0, 0, 1]] * 5 + [[6, 4, 2, 0, 0, 0, 1], [0, 0, 3, 0, 0, 0, 1]], np.int32
)
SPECIES = [0, 0, 0, 0, 0, 5, 6]


def seeds(sequence):
    """Map each kept seed's start to its letters."""
    found = {}
    for start in range(len(sequence) - SPAN + 1):
        span = sequence[start : start + SPAN]
        word = "".join(span[at] for at in COMPARED)
        word = min(word, reverse_complement(word))
        if "N" not in span:
            number = int(word.translate(str.maketrans("ACGT", "0123")), 4)
            if (number ^ 0x5BD1E9955B) * 0x9E3779B97F % 2**40 < SHARE_KEPT * 2**40:
                found[start] = word
    return found


def is_repeat(word):
    def agreeing(period):
        columns = collections.defaultdict(list)
        for at, base in zip(COMPARED, word, strict=True):
            columns[at % period].append(base)
        return sum(max(map(column.count, "ACGT")) for column in columns.values())

    return any(agreeing(period) >= 17 for period in (4, 5, 6))


def all_profiles(genomes):
    """Return each genome's profiles. A seed is kept for the first three strains that have it."""
    holders, profiles = collections.defaultdict(list), []
    for number, genome in enumerate(genomes):
        count = max(1, round(len(genome) / index.HALF_BASES))
        edges = [half * len(genome) // count for half in range(count + 1)]
        halves = [
            set(seeds(genome[a : b + SPAN - 1]).values()) for a, b in itertools.pairwise(edges)
        ]
        for word in set().union(*halves):
            holders[SPECIES[number], word].append(number)
        halves = [
            {
                word
                for word in half
                if number in holders[SPECIES[number], word][:3] and not is_repeat(word)
            }
            for half in halves
        ]
        profiles.append(list(itertools.pairwise([*halves, set()])))
    return profiles


def covered(starts):
    return {start + at for start in starts for at in COMPARED}


def best_starts(window_seeds, profiles):
    """Of the profiles whose first half is hit, take the first that covers most."""
    options = [
        {start for start, word in window_seeds.items() if word in one or word in other}
        for one, other in profiles
        if not one.isdisjoint(window_seeds.values())
    ]
    return max(options, key=lambda starts: len(covered(starts)), default=set())


def measures(starts, window_seeds, length):
    gaps = [gap % 3 for start in starts for gap in range(1, 7) if start + gap in starts]
    missed = covered(window_seeds) - covered(starts)
    runs = sum(base - 1 not in missed for base in missed)
    frame = max(sum(base % 3 == frame for base in missed) for frame in range(3))
    in_phase = gaps.count(0)
    return np.array(
        [
            len(covered(starts)),
            len(starts),
            in_phase,
            len(gaps) - in_phase,
            len(missed),
            runs,
            frame,
            length,
        ]
    )


def plain_evidence(read, profiles):
    parts = -(-len(read) // search.WINDOW_BASES) | 1
    edges = [round(part * len(read) / parts) for part in range(parts + 1)]
    own_scores, totals = [0] * len(profiles), np.zeros((len(profiles), bitmaps.MEASURES), int)
    for start, end in itertools.pairwise(edges):
        window_seeds, unions = seeds(read[start:end]), collections.defaultdict(set)
        for genome, own in enumerate(profiles):
            starts = best_starts(window_seeds, own)
            own_scores[genome] += len(covered(starts))
            unions[SPECIES[genome]] |= starts
        for species, starts in unions.items():
            totals[species] += measures(starts, window_seeds, end - start) if starts else 0
    scores = totals[SPECIES, 0]
    winner = max(
        range(len(profiles)),
        key=lambda genome: (scores[genome], -SPECIES[genome], own_scores[genome]),
    )
    shared = (LINEAGES[winner] == LINEAGES) & (LINEAGES > 0)
    shared[winner] = True
    rivals = [max(scores[~shared[:, : rank + 1].any(axis=1)], default=0) for rank in range(7)]
    return winner if scores[winner] else -1, totals[SPECIES[winner]].tolist(), rivals


@settings(max_examples=6)
@given(st.randoms(use_true_random=True), st.sampled_from([150, 700, 32_000]))
def test_search_agrees_with_sets(monkeypatch, rng, half_bases):
    monkeypatch.setattr(index, "HALF_BASES", half_bases)
    # The repeated element overflows its buckets when the halves are small.
    element = random_letters(rng, 60)
    first = "".join(random_letters(rng, 70) + element for _ in range(14)) + "CAG" * 30 + "N"
    genomes = [mutate(rng, first, rate) for rate in (0, 0.01, 0.01, 0.03, 0.03, 0.15)]
    genomes.append(random_letters(rng, 900) + element)
    reads = ["", "ACGT", element, "CAG" * 30, mutate(rng, first * 3, 0.05, "ACGTN")]
    for genome in genomes * 3:
        start = rng.randrange(len(genome) - 300)
        read = mutate(rng, genome[start : start + rng.randrange(20, 300)], 0.03, "ACGTN")
        reads.append(rng.choice([read, reverse_complement(read)]))

    tree = Tree(*[np.empty(0)] * 3, [], LINEAGES)
    built = index.build_index(references_of(genomes, SPECIES), threads=rng.choice([1, 2]))
    for array in built:
        array.flags.writeable = False
    space = search.Space(len(built.genome_of_half), len(genomes))
    evidence = search.search(batch_of(reads, DNA), built, tree.species, tree.clades, space)
    profiles = all_profiles(genomes)
    for number, read in enumerate(reads):
        found = (
            evidence.genome[number],
            evidence.winner[:, number].tolist(),
            evidence.rivals[:, number].tolist(),
        )
        assert found == plain_evidence(read, profiles)
        assert evidence.record[search.GC_BASES, number] == read.count("G") + read.count("C")


@given(st.integers(2, 2**21), st.floats(1, 2e9))
def test_a_bucket_and_a_fingerprint_tell_the_whole_key(halves, postings):
    half_numbers = 1 << halves.bit_length()
    buckets = index._count_buckets(postings, half_numbers)
    scale = int(buckets / SHARE_KEPT)
    assert (int(SHARE_KEPT * 2**40) - 1 >> 8) * scale >> 32 < buckets
    keys_in_bucket = 256 * -(-(2**32) // scale)
    assert keys_in_bucket <= index.NO_POSTING // half_numbers


@given(st.integers(0, 1000), st.integers(1, 700))
def test_layer_is_a_matrix_product(seed, records):
    rng = np.random.default_rng(seed)
    inputs, weights = (
        rng.normal(size=(5, records)).astype("f4"),
        rng.normal(size=(6, 3)).astype("f4"),
    )
    expected = weights[:-1].T @ inputs.clip(-1, 0.5) + weights[-1:].T
    limits, outputs = np.float32([[-1] * 5, [0.5] * 5]), np.empty((3, records), np.float32)
    weights.flags.writeable = limits.flags.writeable = False
    confidence._apply_layer(inputs, limits, weights, outputs)
    np.testing.assert_allclose(outputs, expected, atol=1e-5)
