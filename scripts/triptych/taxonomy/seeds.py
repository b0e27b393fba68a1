"""Codon-shaped seeds.

A seed compares 20 bases in a span of 29: `110` nine times, then `11`. In one frame of three it
skips the third positions of codons, where related genomes differ most. The shape is symmetric, so
a seed and its reverse complement can share one key. Genomes and reads keep the same share of all
possible seeds, chosen by hash.
"""

from triptych.core.alphabets import UNKNOWN_BASE
from triptych.core.jit import Array, count_bits, helper, signed, unsigned

SHAPE = "110" * 9 + "11"
SPAN = len(SHAPE)
WEIGHT = SHAPE.count("1")
SHARE_KEPT = 7 / 16

_MASK = int("".join(2 * place for place in SHAPE), 2)
_LOW_BITS = _MASK & int("01" * SPAN, 2)
_HIGHEST_KEPT = int(SHARE_KEPT * 2**64)

_REPEAT_PERIODS = (4, 5, 6)  # periods of 1, 2 and 3 are also periods of 6
_REPEAT_COLUMNS = tuple(
    _LOW_BITS & sum(1 << 2 * at for at in range(column, SPAN, period))
    for period in _REPEAT_PERIODS
    for column in range(period)
)
_MOST_DEPARTURES_FROM_REPEAT = 3


@helper
def find_seeds(bases: Array, keys: Array, places: Array, filled: int) -> tuple[int, int]:
    """Append the kept seeds' canonical words, and where they start.

    Returns the new `filled`, and the number of spans without an unknown base. Both arrays
    need room for as many entries as there are bases.
    """
    words, starts = keys[filled:], places[filled:]
    spans = max(len(bases) - SPAN + 1, 0)
    forward = reverse = unsigned(0)
    # Three plain loops, of which the second runs on vectors, are faster than one that does all.
    for at in range(len(bases)):
        base = unsigned(bases[at] & 3)
        forward = forward << unsigned(2) | base
        reverse = reverse >> unsigned(2) | (base ^ unsigned(3)) << unsigned(2 * SPAN - 2)
        words[at] = min(forward & unsigned(_MASK), reverse & unsigned(_MASK))
    words = words[SPAN - 1 :]
    for at in range(spans):
        starts[at] = _scramble(words[at]) < unsigned(_HIGHEST_KEPT)
    clean_spans = spans - _drop_unknown(bases, starts[:spans])
    count = unsigned(0)
    for at in range(spans):
        is_kept = unsigned(starts[at])
        keys[unsigned(filled) + count], starts[count] = words[at], at
        count += is_kept
    return filled + signed(count), clean_spans


@helper
def _drop_unknown(bases: Array, is_kept: Array) -> int:
    """Clear the spans that hold an unknown base, and count them."""
    seen = dropped = clean_from = 0
    for at in range(len(bases)):
        seen |= bases[at]
    for at in range(len(bases) if seen & UNKNOWN_BASE else 0):
        if bases[at] == UNKNOWN_BASE:
            spoilt = is_kept[max(at - SPAN + 1, clean_from) : at + 1]
            spoilt[:] = False
            dropped += len(spoilt)
            clean_from = at + 1
    return dropped


@helper
def hash_seed(word: int) -> int:
    """Mix a word again: the first hash of a kept seed is small, so it is not uniform."""
    mixed = _scramble(word)
    mixed = (mixed ^ mixed >> unsigned(29)) * unsigned(0xBF58476D1CE4E5B9)
    result: int = mixed ^ mixed >> unsigned(32)
    return result


@helper
def is_repeat(word: int) -> bool:
    """Tell whether a seed is close to a run of a unit of 1 to 6 bases.

    Such seeds are left out of the index, so poly-G tails and microsatellites match nothing.
    """
    low, high = word, word >> unsigned(1)
    column = 0
    for period in _REPEAT_PERIODS:
        agreeing = 0
        for _ in range(period):
            places = unsigned(_REPEAT_COLUMNS[column])
            agreeing += max(
                count_bits(places & low & high),
                count_bits(places & low & ~high),
                count_bits(places & ~low & high),
                count_bits(places & ~low & ~high),
            )
            column += 1
        if agreeing >= WEIGHT - _MOST_DEPARTURES_FROM_REPEAT:
            return True
    return False


@helper
def _scramble(word: int) -> int:
    result: int = (word ^ unsigned(0x5BD1E9955BD1E995)) * unsigned(0x9E3779B97F4A7C15)
    return result
