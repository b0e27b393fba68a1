"""Choosing the few reference entries that are worth aligning with a query.

Matching seeds whose flanks are alike vote for their entries. The entries with most votes are
scored without gaps around their best seed, and ranked by votes and that score together.
"""

from typing import NamedTuple

import numpy as np

from triptych.core.jit import Array, helper, prefetch, signed, unsigned
from triptych.function.index import ENTRY_ALIGNMENT, Index, Reference
from triptych.function.seeds import Seeds, find_seeds

MOST_CANDIDATES = 24

_FULLEST_BUCKET = 1000
_LEAST_FLANK_SCORE = 6
_VOTES_PER_SEED = 8  # beside its flank's score
_LEAST_SHARE_OF_BEST_VOTES = 0.25
_UNGAPPED_BEFORE, _UNGAPPED_AFTER = 28, 36
_LEAST_UNGAPPED_SCORE = 45
_LEAST_VOTES_OF_OTHER_SEEDS = 25

_LOOK_AHEAD = 24
_MATCHES_AT_ONCE = 1 << 12
_ENTRY, _VOTES, _BEST_VOTE, _QUERY_AT, _REFERENCE_AT = range(5)


class Ballot(NamedTuple):
    """Work space. `ranking` holds candidates, best first, with their merit in the upper 32 bits."""

    seeds: Seeds
    bucket_spans: Array
    matches: Array
    row_of_entry: Array
    rows: Array
    most_voted: Array
    ranking: Array

    @classmethod
    def for_sizes(cls, longest_query: int, entries: int) -> "Ballot":
        return cls(
            Seeds.for_length(longest_query),
            np.zeros((longest_query + _LOOK_AHEAD, 2), np.uint32),
            np.empty((_MATCHES_AT_ONCE + _FULLEST_BUCKET + 1, 3), np.uint32),
            np.zeros(entries, np.int32),
            np.empty((entries + 1, _REFERENCE_AT + 1), np.uint32),
            np.empty(MOST_CANDIDATES, np.int64),
            np.empty(MOST_CANDIDATES, np.int64),
        )


@helper
def count_votes(
    query: Array,
    shape: int,
    index: Index,
    entry_of_block: Array,
    flank_scores: Array,
    ballot: Ballot,
) -> int:
    """Fill `ballot.most_voted`, and return how many it holds."""
    offsets, postings, spans, seeds = (
        index.offsets[shape],
        index.postings,
        ballot.bucket_spans,
        ballot.seeds,
    )
    find_seeds(query, shape, index.seed_bits, len(offsets) - 1, seeds)
    for at in range(len(query)):
        prefetch(offsets, seeds.buckets[at])
    for at in range(len(query)):
        start, end = offsets[seeds.buckets[at]], offsets[seeds.buckets[at] + 1]
        spans[at, 0], spans[at, 1] = start, end if end - start <= _FULLEST_BUCKET else start
    matches, voted = unsigned(0), 0
    for at in range(-_LOOK_AHEAD, len(query)):
        start, end = spans[at + _LOOK_AHEAD, 0], spans[at + _LOOK_AHEAD, 1]
        for line in range(3):
            prefetch(postings, min(start + 8 * line, end))
        if at < 0:
            continue
        flank = unsigned(seeds.flanks[at])
        for place in range(spans[at, 0], spans[at, 1]):
            posting, score = postings[unsigned(place)], 0
            for shift in (unsigned(0), unsigned(8), unsigned(16), unsigned(24)):
                ours, theirs = (
                    flank >> shift & unsigned(255),
                    posting >> unsigned(32) + shift & unsigned(255),
                )
                score += flank_scores[ours << unsigned(8) | theirs]
            ballot.matches[matches, 0] = posting
            ballot.matches[matches, 1] = at
            ballot.matches[matches, 2] = score + _VOTES_PER_SEED
            matches += unsigned(score >= _LEAST_FLANK_SCORE)
        if matches >= _MATCHES_AT_ONCE or at == len(query) - 1:
            voted = _add_votes(ballot.matches[:matches], voted, entry_of_block, ballot)
            matches = unsigned(0)

    kept = 0
    for row in range(1, voted + 1):
        entry = ballot.rows[row, _ENTRY]
        ballot.row_of_entry[entry] = 0
        kept = _insert(ballot.most_voted, kept, signed(ballot.rows[row, _VOTES]) << 32 | row)
    return kept


@helper
def _add_votes(matches: Array, voted: int, entry_of_block: Array, ballot: Ballot) -> int:
    rows, last_block = ballot.rows, len(entry_of_block) - 1
    for match in range(len(matches)):
        prefetch(entry_of_block, matches[match, 0] // ENTRY_ALIGNMENT)
    for match in range(len(matches)):
        position, vote = matches[match, 0], matches[match, 2]
        entry = entry_of_block[min(position // ENTRY_ALIGNMENT, last_block)]
        row = ballot.row_of_entry[entry]
        if not row:
            voted += 1
            row = ballot.row_of_entry[entry] = voted
            rows[row, _ENTRY], rows[row, _VOTES], rows[row, _BEST_VOTE] = entry, 0, 0
        rows[row, _VOTES] += vote
        if vote > rows[row, _BEST_VOTE]:
            rows[row, _BEST_VOTE] = vote
            rows[row, _QUERY_AT], rows[row, _REFERENCE_AT] = matches[match, 1], position
    return voted


@helper
def rank_candidates(
    query: Array, bias: Array, count: int, reference: Reference, matrix: Array, ballot: Ballot
) -> int:
    """Fill `ballot.ranking` from the most voted entries, and return how many it holds."""
    for key in ballot.most_voted[:count]:
        row = ballot.rows[key & 0xFFFFFFFF]
        prefetch(reference.starts, row[_ENTRY])
        prefetch(reference.lengths, row[_ENTRY])
        prefetch(reference.residues, row[_REFERENCE_AT] - _UNGAPPED_BEFORE)
        prefetch(reference.residues, row[_REFERENCE_AT] + _UNGAPPED_AFTER)
    ranked = 0
    for key in ballot.most_voted[:count]:
        row, votes = ballot.rows[key & 0xFFFFFFFF], key >> 32
        if votes < _LEAST_SHARE_OF_BEST_VOTES * (ballot.most_voted[0] >> 32):
            break
        entry, at = row[_ENTRY], signed(row[_QUERY_AT])
        start, shift = reference.starts[entry], row[_REFERENCE_AT] - at
        first = max(at - _UNGAPPED_BEFORE, 0, start - shift)
        last = min(at + _UNGAPPED_AFTER, len(query), start + reference.lengths[entry] - shift)
        best = running = 0
        for place in range(first, last):
            score = matrix[query[unsigned(place)], reference.residues[unsigned(place + shift)]]
            running = max(running + score + bias[unsigned(place)], 0)
            best = max(best, running)
        if best >= _LEAST_UNGAPPED_SCORE or votes - row[_BEST_VOTE] >= _LEAST_VOTES_OF_OTHER_SEEDS:
            ranked = _insert(ballot.ranking, ranked, (best + votes) << 32 | entry)
    return ranked


@helper
def _insert(largest: Array, count: int, key: int) -> int:
    """Put a key into a falling list of bounded length, and return the list's new length."""
    if count == len(largest) and key <= largest[-1]:
        return count
    at = min(count, len(largest) - 1)
    while at and largest[at - 1] < key:
        largest[at] = largest[at - 1]
        at -= 1
    largest[at] = key
    return min(count + 1, len(largest))
