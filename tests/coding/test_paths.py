"""The coding kernels, against plain versions."""

import collections
import math
import re

import numpy as np
import pytest
from Bio.Seq import reverse_complement, translate
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import check_grad
from scipy.stats import chi2_contingency, entropy

from helpers import batch_of, encode, random_letters
from triptych.coding import CodingModel, features, hexamers, masking, paths, rbf, tuning
from triptych.coding.examples import hexamers_of
from triptych.core.alphabets import DNA
from triptych.core.jit import kernel

STOPS = ("TAA", "TAG", "TGA")
MODEL = CodingModel.open()
seeded = given(st.randoms(use_true_random=True))


@kernel
def _total_score(words, odds):
    return paths.total_score(words, odds)


def codon_scores(sequence, table):
    """Map the position after each codon to its score."""

    def number(letters):
        return int(letters.translate(str.maketrans("ACGT", "0123")), 4)

    scores = {}
    for end in range(3, len(sequence) + 1):
        codon, both = sequence[end - 3 : end], sequence[max(end - 6, 0) : end]
        has_context = len(both) == 6 and "N" not in both
        entry = 4160 if "N" in codon else number(both) if has_context else 4096 + number(codon)
        scores[end] = float(table[entry])
    return scores


def plain_total(sequence, table):
    ending, total = collections.defaultdict(lambda: -math.inf), []
    for end, score in codon_scores(sequence, table).items():
        start = 1 if end <= 5 else 0.135 if sequence[end - 3 : end] == "ATG" else 0.002
        ways = [
            math.log(start),
            ending[end - 3],
            *(ending[end - step] + math.log(0.007) for step in (2, 4)),
        ]
        ending[end] = score + np.logaddexp.reduce(ways)
        is_free = end + 3 > len(sequence) or sequence[end : end + 3] in STOPS
        total.append(ending[end] + math.log(0.005 + is_free))
    return np.logaddexp.reduce(total)


def plain_best(sequence, table, shift):
    """Return the best path's score, and the position after each of its codons."""
    ending, finished = collections.defaultdict(lambda: (-math.inf, ())), []
    for end, score in codon_scores(sequence, table).items():
        start = 0 if end <= 5 else -2 if sequence[end - 3 : end] == "ATG" else -5
        ways = [
            (start, ()),
            ending[end - 3],
            *((ending[end - n][0] + shift, ending[end - n][1]) for n in (2, 4)),
        ]
        before, path = max(ways, key=lambda way: way[0])
        ending[end] = before + score, (*path, end)
        is_free = end + 3 > len(sequence) or sequence[end : end + 3] in STOPS
        finished.append((ending[end][0] - 3 * (not is_free), ending[end][1]))
    return max(finished, key=lambda way: way[0])


def squash(score):
    return math.copysign(math.log1p(abs(score)), score)


def plain_features(sequence):
    gc = (sequence.count("G") + sequence.count("C")) / len(sequence)
    table = np.abs(hexamers.GC_CENTRES - gc - 1e-9).argmin()
    tuned, length = MODEL.tables.tuned[table], len(sequence)
    other, sequence = sorted(
        [sequence, reverse_complement(sequence)], key=lambda s: plain_total(s, tuned)
    )
    score, ends = plain_best(sequence, tuned, -5.5)
    orf = max(
        map(len, re.findall(r"(?=(ATG(?:...)*?(?:TAA|TAG|TGA|(?=.{0,2}$))))", sequence)), default=0
    )
    open_frame = max(map(len, re.findall(r"(?=((?:...)*?(?:TAA|TAG|TGA|(?=.{0,2}$))))", sequence)))
    counts = np.array(
        [[sequence[2 + frame :: 3].count(base) for frame in range(3)] for base in "ACGT"]
    )
    a, _, g, t = counts.sum(axis=1) / counts.sum()
    peptide = [translate(sequence[end - 3 : end]) for end in ends]
    words = [sequence[end - 6 if end >= 6 else end - 3 : end] for end in ends]
    return {
        "length": math.log(length),
        "tuned_score": squash(plain_total(sequence, tuned) / 3),
        "other_strand_score": squash(plain_total(other, tuned) / 3),
        "counted_score": squash(plain_total(sequence, MODEL.tables.counted[table]) / 3),
        "path_score": squash(score),
        "path_codons": math.log(len(ends)),
        "path_coverage": (ends[-1] - ends[0] + 3) / length,
        "path_frameshifts": math.log1p((np.diff(ends) != 3).sum()),
        "plain_path_score": squash(plain_best(sequence, tuned, -math.inf)[0]),
        "orf_length": math.log(orf + 30),
        "orf_coverage": orf / length,
        "open_frame_surprise": math.log1p(open_frame / 3 * t * a * (a + 2 * g)),
        "codon_position_bias": math.log1p(chi2_contingency(counts).statistic),
        "amino_acid_entropy": entropy(list(collections.Counter(peptide).values())),
        "repeated_hexamers": (len(words) - len(set(words))) / (len(words) + 10),
    }


@seeded
def test_features_agree_with_the_plain_ones(rng):
    codons = ["GAA", "GAT", "CTG", "AAG", "GCC", "ATC", "TTC", "ATG"] * 8 + ["A", "GT"]
    sequence = (
        random_letters(rng, 61)
        + random_letters(rng, rng.randrange(90), codons)
        + random_letters(rng, rng.randrange(60))
    )
    found = features.Reader(MODEL.tables).read(batch_of([sequence], DNA)).features[0]
    assert dict(zip(features.NAMES, found, strict=True)) == pytest.approx(
        plain_features(sequence), abs=1e-3
    )


@kernel
def _informative_bases(bases, kept, places):
    return masking.informative_bases(bases, kept, places)


@seeded
def test_masking_agrees_with_regular_expressions(rng):
    units = [random_letters(rng, rng.randrange(1, 9), "ACGT" * 3 + "N") for _ in range(12)]
    sequence = "".join(unit * rng.choice([1, 1, 3, 5, 24]) for unit in units)
    masked = list(sequence)
    for period in (4, 5, 6):
        for at in range(len(sequence) - period - 17):
            if sequence[at : at + 18] == sequence[at + period : at + period + 18]:
                masked[at : at + period + 18] = "N" * (period + 18)
    expected = re.sub("(NNN)+(?=N)", "", "".join(masked).strip("N"))
    kept, places = np.empty(len(sequence), np.uint8), np.empty(len(sequence), np.int32)
    length = _informative_bases(encode(sequence, DNA), kept, places)
    assert "".join("ACGTN"[base] for base in kept[:length]) == expected
    assert "".join(masked[place] for place in places[:length]) == expected


@seeded
def test_total_score_stays_exact_far_beyond_the_range_of_floats(rng):
    table = np.where(
        np.arange(hexamers.TABLE_SIZE) & 63 == hexamers.codon_number("GAA"), 12.0, -9.0
    )
    parts = [
        "GAA" * rng.randrange(90) + random_letters(rng, rng.randrange(3, 400), "ACGTN")
        for _ in range(3)
    ]
    sequence = "".join(parts)
    found = _total_score(hexamers_of(encode(sequence, DNA)), np.exp(table))
    assert found == pytest.approx(plain_total(sequence, table))


@seeded
def test_expected_uses_are_the_derivative_of_the_total_score(rng):
    sequence, table = (
        random_letters(rng, rng.randrange(10, 150)),
        MODEL.tables.tuned[4].astype(float),
    )
    words = hexamers_of(encode(sequence, DNA))
    uses, after = np.zeros((2, len(words) + 4))
    total = tuning.expected_uses(words, np.exp(table), uses, after)
    assert total == pytest.approx(plain_total(sequence, table))
    word = words[uses.argmax()]
    table[word] += 1e-6
    slope = (plain_total(sequence, table) - total) / 1e-6
    assert uses[: len(words)][words == word].sum() == pytest.approx(slope, abs=1e-4)


def test_classifier_agrees_with_its_formula():
    points = np.random.default_rng(1).uniform(*MODEL.rbf.limits, (50, len(features.NAMES)))
    _, projection, centres, weights = MODEL.rbf
    projected = points @ projection[:-1] + projection[-1]
    logits = np.exp(-((projected[:, None] - centres) ** 2).sum(axis=2)) @ weights[:-1] + weights[-1]
    assert MODEL.rbf.probabilities(points) == pytest.approx(1 / (1 + np.exp(-logits)))


def test_gradient_of_the_classifiers_loss():
    rng = np.random.default_rng(1)
    data = rng.normal(size=(40, 3)), rng.random(40) < 0.5, np.full(40, 1 / 40)
    start = rng.normal(0, 0.3, (3 + rbf.CENTRES) * rbf.DIMENSIONS + rbf.CENTRES + 1)
    assert (
        check_grad(lambda x: rbf.loss(x, *data)[0], lambda x: rbf.loss(x, *data)[1], start) < 1e-5
    )
