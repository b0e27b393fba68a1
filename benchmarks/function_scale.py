"""A SYNTHETIC reference of COG 2024's size: 5.6 million proteins. Needs 20 GB of disk.

It is the built-in one, and 38 copies of each protein with 21% to 43% of the residues redrawn. No
two are alike enough to be thinned, so the index is as large as it gets.
"""

from pathlib import Path

import numpy as np

from genomes import megabytes
from harness import ONE_THREAD, TRIPTYCH, benchmark, print_table, run
from proteins import (
    PROGRAMS,
    cog_of_subject,
    compare,
    diamond,
    our_calls,
    ours,
    proteomes,
    read_fasta,
    top_hits,
    write_fasta,
)
from triptych.function import builtin

COPIES = 38


def write_reference(work: Path) -> None:
    proteins, rng = read_fasta(builtin.PROTEINS), np.random.default_rng(1)
    letters = np.frombuffer("".join(proteins.values()).encode(), np.uint8)
    ends = np.cumsum([*map(len, proteins.values())]).tolist()
    with (work / "cog.faa").open("w") as fasta, (work / "labels.tsv").open("w") as labels:
        labels.write("protein\tcog\n")
        for copy, rate in enumerate([0, *np.linspace(0.21, 0.43, COPIES)]):
            is_redrawn = rng.random(len(letters), np.float32) < rate
            text = (
                np.where(is_redrawn, np.roll(letters, rng.integers(len(letters))), letters)
                .tobytes()
                .decode()
            )
            for name, start, end in zip(proteins, [0, *ends], ends, strict=False):
                fasta.write(f">{name}~{copy}\n{text[start:end]}\n")
                labels.write(f"{name}~{copy}\t{cog_of_subject()[name]}\n")


def main() -> None:
    with benchmark(__doc__, PROGRAMS) as (data, work, _):
        write_reference(work)
        queries = write_fasta(work / "four.faa", proteomes(data))
        tables = "--labels", work / "labels.tsv", "--definitions", builtin.DEFINITIONS
        builds = (
            [
                *TRIPTYCH,
                "function",
                "build",
                work / "cog.faa",
                *tables,
                "-o",
                work / "db",
                *ONE_THREAD,
            ],
            ["diamond", "makedb", "--in", work / "cog.faa", "-d", work / "cog", "-p", "1"],
        )
        searches = ours(queries, "ours", "--db", work / "db"), diamond(queries, "-b", "0.5")
        table = {}
        for tool, build, search in zip(("triptych", "DIAMOND"), builds, searches, strict=True):
            built = run(build)
            if tool == "triptych":
                run(search)  # to compile the kernels
            searched = run(search)
            calls = (
                our_calls(work / "ours") if tool == "triptych" else top_hits(work / "diamond.m8")
            )
            table[tool] = {
                "building: CPU seconds": built.cpu_seconds,
                "building: peak MB": round(built.peak_megabytes),
                "MB on disk": megabytes(work.glob("db/*" if tool == "triptych" else "*.dmnd")),
                "the four proteomes: CPU seconds": searched.cpu_seconds,
                "the four proteomes: peak MB": round(searched.peak_megabytes),
            } | compare(
                calls,
                top_hits(data / "function/baselines/diamond_sensitive.all.m8.gz"),
                "hits in the real reference",
            )
        print_table("5.6 million synthetic proteins", table)


if __name__ == "__main__":
    main()
