"""`function annotate` beside DIAMOND, on four proteomes that the reference lacks."""

from pathlib import Path

from harness import (
    ONE_THREAD,
    TRIPTYCH,
    benchmark,
    percent,
    print_table,
    race,
    read_text,
    read_tsv,
    run,
)
from triptych.function import builtin

PROTEOMES = ("blautia", "ramlibacter", "synechococcus", "sulfolobus")
EVALUE = 1e-6


def top_hits(path: Path) -> dict[str, str]:
    """Read BLAST's tabular format, and return each query's subject with the best bit score."""
    best: dict[str, tuple[float, str]] = {}
    for line in read_text(path).splitlines():
        query, subject, *_, evalue, bits = line.split("\t")
        if float(evalue) <= EVALUE and float(bits) > best.get(query, (0,))[0]:
            best[query] = float(bits), subject
    return {query: subject for query, (_, subject) in best.items()}


def compare(
    hits: dict[str, str],
    truth: dict[str, str],
    name: str,
    cogs: dict[str, str],
    letters: dict[str, str],
) -> dict[str, float]:
    pairs = [(cogs[hits[query]], cogs[truth[query]]) for query in truth if query in hits]
    return {
        f"{name}: coverage, %": percent([query in hits for query in truth]),
        f"{name}: same categories, %": percent([letters[a] == letters[b] for a, b in pairs]),
        f"{name}: same COG, %": percent([a == b for a, b in pairs]),
    }


def main() -> None:
    programs = {"diamond": "Debian's diamond-aligner", "time": "Debian's time"}
    with benchmark(__doc__, programs) as (data, work, repeats):
        folder, queries = data / "function", work / "queries.faa"
        queries.write_text(
            "".join(read_text(folder / "queries" / f"{name}.faa.gz") for name in PROTEOMES)
        )
        (work / "cog.faa").write_text(read_text(builtin.PROTEINS))
        run(["diamond", "makedb", "--in", work / "cog.faa", "-d", work / "cog"])
        diamond = ["diamond", "blastp", "-c", "1", "-p", "1", "-k", "1", "-e", str(EVALUE)]
        commands = {
            "triptych": [
                *TRIPTYCH,
                "function",
                "annotate",
                queries,
                "-o",
                work / "ours",
                *ONE_THREAD,
            ],
            "DIAMOND": [*diamond, "-d", work / "cog", "-q", queries, "-o", work / "diamond.m8"],
        }
        race(f"{queries.read_text().count('>'):,} proteins", commands, repeats)

        rows = read_tsv(work / "ours" / "function.tsv")
        tools = {
            "triptych": {row["id"]: row["subject"] for row in rows if row["status"] == "annotated"},
            "DIAMOND": top_hits(work / "diamond.m8"),
        }
        truths = {
            "BLAST (1,000 queries)": top_hits(folder / "baselines" / "blastp.sample1000.m8.gz"),
            "DIAMOND --sensitive (all)": top_hits(
                folder / "baselines" / "diamond_sensitive.all.m8.gz"
            ),
        }
        cogs = {row["protein"]: row["cog"] for row in read_tsv(builtin.LABELS)}
        letters = {row["cog"]: row["categories"] for row in read_tsv(builtin.DEFINITIONS)}
        table: dict[str, dict[str, float]] = {
            tool: {"proteins annotated": len(hits)} for tool, hits in tools.items()
        }
        for tool, hits in tools.items():
            for name, truth in truths.items():
                table[tool] |= compare(hits, truth, name, cogs, letters)
        print_table("Against the top hit of", table)


if __name__ == "__main__":
    main()
