"""The fuzzing targets, on seeded input. `nox -s bounds` also checks every kernel's indices."""

import gzip
import os
import random

import pytest

from fuzz.targets import TARGETS, try_target

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
PIECES = (
    b"\0",
    b"\xff",
    b"\n",
    b"\r",
    b"\t",
    b",",
    b'"',
    b">",
    b"@",
    b"+",
    b"-",
    b"9" * 30,
    b"nan",
    b"(",
)


def spoil(content, rng):
    content = bytearray(gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(min(len(content), rng.choice([80, len(content)])) + 1)
        piece = rng.choice([*PIECES, rng.randbytes(1)])
        content[at : at + rng.choice([0, 1, len(piece), len(piece), 40, len(content)])] = piece
    return bytes(content)


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.__name__)
def test_spoilt_input_is_used_or_refused(tmp_path, target):
    rng = random.Random(1)
    for _ in range(ROUNDS):
        files = TARGETS[target]
        data = spoil(rng.choice(files).read_bytes(), rng) if files else rng.randbytes(16)
        try_target(target, data, tmp_path / "run")
