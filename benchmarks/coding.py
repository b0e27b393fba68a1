"""`coding predict` beside CPC2, on species that the model has not seen."""

import statistics
import subprocess
import sys
from pathlib import Path

from harness import (
    ONE_THREAD,
    TRIPTYCH,
    Command,
    benchmark,
    percent,
    print_table,
    race,
    read_text,
    read_tsv,
    run,
)

GROUPS = {
    "zebrafish": ["danio_rerio"],
    "fly": ["drosophila_melanogaster"],
    "rice": ["oryza_sativa"],
    "yeasts": ["saccharomyces_cerevisiae", "candida_glabrata"],
}
CODING_ONLY = {
    "Plasmodium": ["plasmodium_falciparum"],
    "Leishmania": ["leishmania_major"],
    "Clostridium": ["clostridium_cellulosi"],
}
TIMED_READS = 100_000


def fasta(data: Path, species: list[str], seed: int | None) -> str:
    """Return transcripts as they are or, with a seed, as damaged reads on a random strand."""
    paths = [data / "coding" / "test" / f"{name}.fa.xz" for name in species]
    if seed is None:
        return "".join(map(read_text, paths))
    damage: Command = [
        sys.executable,
        data.parent / "tools" / "damage.py",
        "--random-strand",
        f"--seed={seed}",
    ]
    return "".join(subprocess.check_output([*damage, path], text=True) for path in paths)


def commands(work: Path) -> dict[str, Command]:
    return {
        "triptych": [
            *TRIPTYCH,
            "coding",
            "predict",
            work / "in.fa",
            "-o",
            work / "ours",
            *ONE_THREAD,
        ],
        "CPC2": ["cpc2", "-r", "-i", work / "in.fa", "-o", work / "cpc2"],
    }


def rates(text: str, work: Path) -> dict[str, dict[str, float]]:
    """Return each tool's percentage of right calls in each class. No call counts as non-coding."""
    (work / "in.fa").write_text(text)
    titles = [line for line in text.splitlines() if line.startswith(">")]
    labels = [title.split("label=")[1].split()[0] for title in titles]
    for command in commands(work).values():
        run(command)
    calls = {
        "triptych": [row["status"] for row in read_tsv(work / "ours" / "coding.tsv")],
        "CPC2": [row["label"] for row in read_tsv(work / "cpc2.txt")],
    }
    return {
        tool: {
            label: percent(
                [
                    (call == "coding") == (label == "coding")
                    for call, own in zip(found, labels, strict=True)
                    if own == label
                ]
            )
            for label in ("coding", "noncoding")
        }
        for tool, found in calls.items()
    }


def main() -> None:
    programs = {"cpc2": "PyPI's cpc2-standalone", "time": "Debian's time"}
    with benchmark(__doc__, programs) as (data, work, repeats):
        for title, seed in (("Damaged, random strand", 1), ("Clean transcripts", None)):
            table: dict[str, dict[str, float]] = {tool: {} for tool in commands(work)}
            for group, species in GROUPS.items():
                for tool, rate in rates(fasta(data, species, seed), work).items():
                    table[tool][group] = statistics.mean(rate.values())
            for row in table.values():
                row["mean"] = statistics.mean(row.values())
            print_table(f"{title}: balanced accuracy, %", table)

        table = {tool: {} for tool in commands(work)}
        tests = {f"{name}, damaged": (species, 1) for name, species in CODING_ONLY.items()}
        for name, (species, seed) in {
            **tests,
            "real fly ESTs": (["drosophila_real_est"], None),
        }.items():
            for tool, rate in rates(fasta(data, species, seed), work).items():
                table[tool][name] = rate["coding"]
        print_table("Coding sequences found, %", table)

        species, records = [name for names in GROUPS.values() for name in names], list[str]()
        for seed in range(1, TIMED_READS):
            records += ("\n" + fasta(data, species, seed)).split("\n>")[1:]
            if len(records) >= TIMED_READS:
                break
        (work / "in.fa").write_text(
            "".join(f">{record.strip()}\n" for record in records[:TIMED_READS])
        )
        race(f"{TIMED_READS:,} damaged reads", commands(work), repeats)


if __name__ == "__main__":
    main()
