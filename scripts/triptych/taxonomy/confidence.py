"""How likely the winning genome's taxon is to be right, at each rank.

A small network turns a read's evidence into the probability that the lowest rank its source
shares with the winner is the species, the genus, and so on, or none. Adding these up gives
confidences that never fall from one rank to the next. recipes/taxonomy_confidence.py fits it.
"""

from typing import NamedTuple

import numpy as np

from triptych.core.jit import Array, kernel
from triptych.taxonomy import search
from triptych.taxonomy.search import Evidence
from triptych.taxonomy.seeds import WEIGHT
from triptych.taxonomy.tree import RANKS

FEATURES = 13 + 2 * len(RANKS)
HIDDEN_UNITS = 32
OUTCOMES = len(RANKS) + 1
LONGEST_TRAINED_READ = 20_000

# Whatever the network says, a taxon is not more likely than not if it ties with another, or if
# chance could give the match. Otherwise a host's read would be called Bacteria on the odds alone.
_LEAST_BITS_OVER_CHANCE = 15
_MOST_DOUBTFUL_CONFIDENCE = 0.49


class Network(NamedTuple):
    """`limits` are each feature's least and greatest value in training. Biases are last rows."""

    limits: Array
    hidden: Array
    output: Array


def describe(evidence: Evidence, reference_bases: int) -> Array:
    """Return the network's inputs, a row for each feature."""
    one = np.float32(1)
    record, winner, rivals = (
        counts.astype(np.float32) for counts in (evidence.record, evidence.winner, evidence.rivals)
    )
    # A contig counts as a long read of the same make-up.
    shrink = LONGEST_TRAINED_READ / np.maximum(record[search.KNOWN_BASES], LONGEST_TRAINED_READ)
    record, winner, rivals = record * shrink, winner * shrink, rivals * shrink
    bases, seeds = np.maximum(record[[search.KNOWN_BASES, search.SEEDS]], one)
    score, hits, in_phase, out_of_phase, reach = winner

    gc = record[search.GC_BASES] / bases
    bits_per_base = one - np.log2(gc * gc + (one - gc) * (one - gc))
    bits_over_chance = score * bits_per_base - np.log2(seeds * np.float32(reference_bases))
    share_hit = np.maximum(hits, one) / seeds
    features = np.empty((FEATURES, len(score)), np.float32)
    features[0] = np.log(bases)
    features[1] = np.log(np.float32(reference_bases))
    features[2] = np.arcsinh(bits_over_chance / 8)
    features[3] = np.log1p(np.maximum(score - WEIGHT, 0))
    features[4] = score / bases
    features[5] = np.log1p(np.maximum(bases - score, 0))
    features[6] = share_hit
    features[7] = np.log(share_hit)
    features[8] = np.log((2 * in_phase + 4) / (out_of_phase + 4))
    features[9] = np.log1p(out_of_phase) - np.log1p(seeds)
    features[10] = hits / np.maximum(score, one)
    features[11] = np.minimum(reach / bases, one)
    features[12] = bits_per_base
    features[13 : 13 + len(RANKS)] = rivals / np.maximum(score, one)
    features[13 + len(RANKS) :] = np.log1p(score - rivals)
    return features


def estimate_confidence(evidence: Evidence, reference_bases: int, network: Network) -> Array:
    """Return a row of confidences for each rank. They are 0 for a record without a hit."""
    features = describe(evidence, reference_bases)
    is_like_chance = features[2] < np.arcsinh(_LEAST_BITS_OVER_CHANCE / 8)
    np.clip(features, network.limits[0, :, None], network.limits[1, :, None], out=features)
    hidden = np.empty((HIDDEN_UNITS, features.shape[1]), np.float32)
    odds = np.empty((OUTCOMES, features.shape[1]), np.float32)
    _apply_layer(features, network.hidden, hidden)
    _apply_layer(np.maximum(hidden, 0, out=hidden), network.output, odds)
    np.exp(odds - odds.max(axis=0), out=odds)
    for outcome in range(1, OUTCOMES):
        odds[outcome] += odds[outcome - 1]
    confidence: Array = odds[:-1] / odds[-1]
    is_doubtful = (evidence.rivals == evidence.winner[search.SCORE]) | is_like_chance
    np.minimum(confidence, np.float32(_MOST_DOUBTFUL_CONFIDENCE), out=confidence, where=is_doubtful)
    confidence *= evidence.genome >= 0
    return confidence


@kernel
def _apply_layer(inputs: Array, weights: Array, outputs: Array) -> None:
    # Not a matrix product from BLAS, whose rounding depends on a record's place in its batch.
    block = 256
    for start in range(0, inputs.shape[1], block):
        for unit in range(len(outputs)):
            sums = outputs[unit, start : start + block]
            sums[:] = weights[-1, unit]
            for feature in range(len(inputs)):
                weight, values = weights[feature, unit], inputs[feature, start : start + block]
                for record in range(len(sums)):
                    sums[record] += weight * values[record]
