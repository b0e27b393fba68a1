"""The Woods paper's comparison with BLAST's top hit, for whole proteins and fragments.

Training the forest takes 40 CPU minutes. With --work, a later run uses it again.
"""

import random

from harness import TRIPTYCH, benchmark, print_table, read_text, run
from proteins import (
    EVALUE,
    PROGRAMS,
    compare,
    diamond,
    index_for_diamond,
    our_calls,
    ours,
    proteomes,
    top_hits,
    write_fasta,
)
from triptych.function import builtin

TREES = 100
FRAGMENTS = {250: 350, 350: 500, 500: 650}  # from 500 up, they go to the forest
FRAGMENTS_OF_EACH = 150


def main() -> None:
    programs = PROGRAMS | {"blastp": "Debian's ncbi-blast+", "rapsearch": "Bioconda's rapsearch"}
    with benchmark(__doc__, programs) as (data, work, _):
        index_for_diamond(work)
        if not (work / "db").exists():
            tables = "--labels", builtin.LABELS, "--definitions", builtin.DEFINITIONS
            forest = "--method", "woods", "--trees", str(TREES)
            run(
                [
                    *TRIPTYCH,
                    "function",
                    "build",
                    builtin.PROTEINS,
                    *tables,
                    *forest,
                    "-o",
                    work / "db",
                ]
            )

        proteins, rng, fragments = proteomes(data), random.Random(1), {}
        sample = read_text(data / "function" / "queries" / "sample1000.ids").split()
        for least, most in FRAGMENTS.items():
            for name in rng.sample(
                [name for name in proteins if len(proteins[name]) > least], FRAGMENTS_OF_EACH
            ):
                length = rng.randint(least, min(most, len(proteins[name])) - 1)
                start = rng.randint(0, len(proteins[name]) - length)
                fragments[f"{least}:{name} partial=11"] = proteins[name][start : start + length]
        queries = write_fasta(
            work / "queries.faa", {name: proteins[name] for name in sample} | fragments
        )

        run(["makeblastdb", "-in", work / "cog.faa", "-dbtype", "prot"])
        files = "-query", write_fasta(work / "fragments.faa", fragments), "-out", work / "blast.m8"
        blast = run(
            ["blastp", "-db", work / "cog.faa", *files, "-outfmt", "6", "-evalue", str(EVALUE)]
        )
        found = top_hits(work / "blast.m8")
        truths = {
            "whole": top_hits(data / "function" / "baselines" / "blastp.sample1000.m8.gz")
        } | {
            f"{least} to {most}": {
                name: cog for name, cog in found.items() if name.startswith(f"{least}:")
            }
            for least, most in FRAGMENTS.items()
        }

        woods, table = ("--db", work / "db", "--method", "woods", "--aligner"), {}
        for name, command in {
            "forest, built in": ours(queries, "ours", "--method", "forest"),
            f"forest, {TREES} trees": ours(
                queries, "ours", "--db", work / "db", "--method", "forest"
            ),
            "Woods, RAPSearch2": ours(queries, "ours", *woods, "rapsearch"),
            "Woods, DIAMOND": ours(queries, "ours", *woods, "diamond"),
            "fast": ours(queries, "ours"),
            "DIAMOND": diamond(queries),
        }.items():
            run(command)  # to fill the caches
            table[name] = {
                "CPU ms a query": 1000 * run(command).cpu_seconds / (len(sample) + len(fragments))
            }
            calls = top_hits(work / "diamond.m8") if name == "DIAMOND" else our_calls(work / "ours")
            for title, truth in truths.items():
                table[name] |= dict(list(compare(calls, truth, title).items())[:2])
        print_table("Against BLAST's top hit", table)
        print(f"\nBLAST: {1000 * blast.cpu_seconds / len(fragments):.0f} CPU ms a fragment")


if __name__ == "__main__":
    main()
