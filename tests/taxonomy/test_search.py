"""The index and the search, against the same definitions written with strings and sets."""

import collections
import itertools

import numpy as np
from Bio.Seq import reverse_complement
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import batch_of, encode, mutate, random_letters
from triptych.core.alphabets import DNA
from triptych.taxonomy import confidence, index, search
from triptych.taxonomy.seeds import SHAPE, SHARE_KEPT, SPAN

COMPARED = [at for at, mark in enumerate(SHAPE) if mark == "1"]
# Two strains, another species of their genus, and a genome without a species or genus.
LINEAGES = np.array(
    [[1, 3, 4, 0, 0, 0, 9]] * 2 + [[2, 3, 4, 0, 0, 0, 9], [0, 0, 5, 0, 0, 0, 9]], np.int32
)


def seeds(sequence):
    """Map each kept seed's start to its letters, with A in the places that are not compared."""
    found = {}
    for start in range(len(sequence) - SPAN + 1):
        span = sequence[start : start + SPAN]
        word = min(
            "".join(base if mark == "1" else "A" for base, mark in zip(strand, SHAPE, strict=True))
            for strand in (span, reverse_complement(span))
        )
        if "N" not in span:
            number = int(word.translate(str.maketrans("ACGT", "0123")), 4)
            if (number ^ 0x5BD1E9955BD1E995) * 0x9E3779B97F4A7C15 % 2**64 < SHARE_KEPT * 2**64:
                found[start] = word
    return found


def is_repeat(word):
    def agreeing(period):
        columns = [
            [word[at] for at in COMPARED if at % period == column] for column in range(period)
        ]
        return sum(max(map(column.count, "ACGT")) for column in columns)

    return any(agreeing(period) >= 17 for period in range(1, 7))


def profiles(genome):
    count = max(1, round(len(genome) / index.HALF_BASES))
    edges = [half * len(genome) // count for half in range(count + 1)]
    halves = [
        {word for word in seeds(genome[start : end + SPAN - 1]).values() if not is_repeat(word)}
        for start, end in itertools.pairwise(edges)
    ]
    return [one | other for one, other in itertools.pairwise([*halves, set()])]


def score(window_seeds, profile):
    starts = [start for start, word in window_seeds.items() if word in profile]
    return len({start + at for start in starts for at in COMPARED}), starts


def plain_evidence(read, genome_profiles):
    parts = -(-len(read) // search.WINDOW_BASES) | 1
    edges = [round(part * len(read) / parts) for part in range(parts + 1)]
    scores, choices = collections.Counter(), collections.defaultdict(lambda: {(0, 0, 0)})
    for start, end in itertools.pairwise(edges):
        window_seeds = seeds(read[start:end])
        for genome, own in enumerate(genome_profiles):
            scored = [score(window_seeds, profile) for profile in own]
            best = max(covered for covered, _ in scored)
            scores[genome] += best
            counts = {count_hits(starts) for covered, starts in scored if covered == best}
            choices[genome] = {tuple(np.add(a, b)) for a in choices[genome] for b in counts}
    winner = max(scores, key=scores.get)
    rivals = [
        max((scores[genome] for genome in scores if is_outside(genome, winner, rank)), default=0)
        for rank in range(7)
    ]
    return winner if scores[winner] else -1, scores[winner], rivals, choices[winner]


def count_hits(starts):
    gaps = [gap % 3 for start in starts for gap in range(1, 7) if start + gap in set(starts)]
    return len(starts), gaps.count(0), len(gaps) - gaps.count(0)


def is_outside(genome, winner, rank):
    pairs = zip(LINEAGES[genome, : rank + 1], LINEAGES[winner], strict=False)
    return genome != winner and not any(a == b != 0 for a, b in pairs)


@settings(max_examples=8)
@given(st.randoms(use_true_random=True), st.sampled_from([150, 700, 32_000]))
def test_search_agrees_with_sets(monkeypatch, rng, half_bases):
    monkeypatch.setattr(index, "HALF_BASES", half_bases)
    # The repeated element overflows its buckets when the halves are small.
    element = random_letters(rng, 60)
    first = "".join(random_letters(rng, 90) + element for _ in range(24)) + "CAG" * 30 + "N"
    genomes = [first, mutate(rng, first, 0.01), mutate(rng, first, 0.15), random_letters(rng, 900)]
    reads = ["", "ACGT", element, "CAG" * 30, mutate(rng, first * 2, 0.05, "ACGTN")]
    for _ in range(15):
        genome = rng.choice(genomes)
        start = rng.randrange(len(genome) - 300)
        read = mutate(rng, genome[start : start + rng.randrange(20, 300)], 0.03, "ACGTN")
        reads.append(rng.choice([read, reverse_complement(read)]))

    built = index.build_index(
        [encode(genome, DNA) for genome in genomes], threads=rng.choice([1, 2])
    )
    for array in (*built, LINEAGES):
        array.flags.writeable = False
    evidence = search.search(batch_of(reads, DNA), built, LINEAGES)
    genome_profiles = [profiles(genome) for genome in genomes]
    for number, read in enumerate(reads):
        winner, best, rivals, hit_counts = plain_evidence(read, genome_profiles)
        assert evidence.genome[number] == winner
        assert evidence.winner[search.SCORE, number] == best
        assert evidence.rivals[:, number].tolist() == rivals
        assert tuple(evidence.winner[search.HITS : search.REACH, number]) in hit_counts
        assert evidence.record[search.GC_BASES, number] == read.count("G") + read.count("C")


@given(st.integers(0, 1000), st.integers(1, 700))
def test_layer_is_a_matrix_product(seed, records):
    rng = np.random.default_rng(seed)
    inputs, weights = (
        rng.normal(size=(5, records)).astype("f4"),
        rng.normal(size=(6, 3)).astype("f4"),
    )
    outputs = np.empty((3, records), np.float32)
    confidence._apply_layer(inputs, weights, outputs)
    np.testing.assert_allclose(outputs, weights[:-1].T @ inputs + weights[-1:].T, atol=1e-5)
