"""The three panels' commands, and records that try each."""

import random

import pytest

from helpers import DATA, DEMO, mutate, read_fasta, read_json
from triptych.core import sequences

COMMANDS = {
    "taxonomy": ["taxonomy", "classify", "--db", DATA / "taxonomy-db"],
    "function": ["function", "annotate", "--db", DATA / "function-db"],
    "coding": ["coding", "predict"],
}
every_panel = pytest.mark.parametrize("panel", COMMANDS)


def examples(panel):
    rng = random.Random(1)
    if panel == "taxonomy":
        genome = read_fasta(DATA / "e_coli.fasta")["e_coli"]
        return [
            mutate(rng, genome[at : at + rng.choice([20, 80, 150, 3000])], 0.1)
            for at in range(0, 15_000, 50)
        ]
    if panel == "function":
        proteins = list(read_fasta(DATA / "reference.fasta").values())
        return [
            mutate(rng, protein, rate, "ADEGKLSV")
            for protein in proteins
            for rate in (0.1, 0.4, 0.5, 0.9)
        ]
    return list(read_fasta(DEMO / "transcripts.fasta.xz").values())


def check_independence(rows, monkeypatch, panel, options):
    """The same rows come alone, shuffled, in small batches and on several threads."""
    records = dict(enumerate([*examples(panel), ""]))
    expected = rows(panel, records, *options, "--threads", 1)
    assert [row["id"] for row in expected] == list(map(str, records))
    assert len({row["status"] for row in expected}) > 1
    for number in (0, 7, 50):
        assert rows(panel, {number: records[number]}, *options) == [expected[number]]
    monkeypatch.setattr(sequences, "BLOCK_BYTES", 1500)
    order = random.Random(1).sample(list(records), len(records))
    shuffled = rows(panel, {number: records[number] for number in order}, *options, "--threads", 3)
    assert shuffled == [expected[number] for number in order]

    summary = read_json("out/summary.json")
    assert summary["records"] == len(records)
    for status, count in summary["counts"].items():
        assert count == sum(row["status"] == status for row in expected)
