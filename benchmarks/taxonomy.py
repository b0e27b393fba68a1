"""`taxonomy classify` beside Kraken2, with the same references and reads."""

import re
import shutil
from collections.abc import Callable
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
from triptych.taxonomy.taxdump import read_lineages
from triptych.taxonomy.tree import RANKS

READS_PER_GENOME = 2000
TIMED_READS = 1_000_000
REAL_READS = {  # with the taxid of the isolate's genus, or 0 if the references lack it
    "S. pneumoniae, Illumina": ("Streptococcus_pneumoniae_ERR1438863_R1.fastq.xz", 1301),
    "E. coli, Nanopore": ("Escherichia_coli_nanopore.fastq.xz", 561),
    "Portiera, Illumina": ("Portiera_aleyrodidarum_SRR2838702_R1.fastq.xz", 0),
}

Genome = dict[str, str]
Call = dict[str, int]  # the taxid at each rank that the call reaches


def build_databases(folder: Path, genomes: list[Genome], work: Path) -> None:
    references = [genome for genome in genomes if genome["role"] == "reference"]
    rows = "".join(f"{g['id']}\t{g['id']}.fna\t{g['taxid']}\n" for g in references)
    (work / "genomes.tsv").write_text(f"id\tfile\ttaxid\n{rows}")
    with (work / "library.fna").open("w") as library:
        for genome in references:
            fasta = (work / f"{genome['id']}.fna").read_text()
            library.write(re.sub(r">(\S+)", rf">\1|kraken:taxid|{genome['taxid']}", fasta))
    shutil.rmtree(work / "kraken2", ignore_errors=True)
    shutil.copytree(folder / "taxonomy", work / "kraken2" / "taxonomy")
    kraken: Command = ["kraken2-build", "--db", work / "kraken2", "--no-masking"]
    run([*kraken, "--add-to-library", work / "library.fna"])
    ours: Command = [
        *TRIPTYCH,
        "taxonomy",
        "build",
        work / "genomes.tsv",
        "-o",
        work / "db",
        *ONE_THREAD,
    ]
    builds = {
        "triptych": (run([*ours, "--taxdump", folder / "taxonomy"]), (work / "db").iterdir()),
        "Kraken2": (run([*kraken, "--build"]), (work / "kraken2").glob("*.k2d")),
    }
    table = {
        tool: {
            "CPU seconds": cost.cpu_seconds,
            "peak MB": round(cost.peak_megabytes),
            "MB on disk": round(sum(file.stat().st_size for file in files) / 1e6),
        }
        for tool, (cost, files) in builds.items()
    }
    print_table(f"Building from {len(references)} genomes", table)


def simulate(genomes: list[Genome], count: int, target: Path) -> None:
    """Write the first mates of 150 bp pairs with 1% errors, `count` from each genome in turn."""
    settings = f"-S 11 -N {count} -1 150 -2 150 -e 0.01 -r 0 -R 0".split()
    first, second = target.with_name("first.fq"), target.with_name("second.fq")
    with target.open("wb") as reads:
        for genome in genomes:
            run(["wgsim", *settings, target.with_name(f"{genome['id']}.fna"), first, second])
            reads.write(first.read_bytes())


def commands(reads: Path, work: Path) -> dict[str, Command]:
    outputs: Command = ["--output", work / "kraken2.out", "--report", work / "kraken2.report"]
    return {
        "triptych": [
            *TRIPTYCH,
            "taxonomy",
            "classify",
            reads,
            "--db",
            work / "db",
            "-o",
            work / "ours",
            *ONE_THREAD,
        ],
        "Kraken2": ["kraken2", "--db", work / "kraken2", "--threads", "1", *outputs, reads],
    }


def classify(reads: Path, work: Path) -> dict[str, list[Call]]:
    for command in commands(reads, work).values():
        run(command)
    taxids = {
        "triptych": [int(row["taxid"] or 0) for row in read_tsv(work / "ours" / "taxonomy.tsv")],
        "Kraken2": [
            int(line.split("\t")[2]) for line in read_text(work / "kraken2.out").splitlines()
        ],
    }
    lineages = read_lineages(work / "kraken2" / "taxonomy", set().union(*taxids.values()))
    calls = {
        taxid: {RANKS[taxon.rank]: taxon.taxid or 0 for taxon in lineage}
        for taxid, lineage in lineages.items()
    }
    return {tool: [calls.get(taxid, {}) for taxid in found] for tool, found in taxids.items()}


def score(calls: list[Call], sources: list[Genome]) -> dict[str, float]:
    def outcomes(rank: str, *novelties: str) -> list[bool | None]:
        """Right, wrong, or None for no call at this rank."""
        return [
            str(call[rank]) == source[f"{rank}_taxid"] if rank in call else None
            for call, source in zip(calls, sources, strict=True)
            if source["novelty"] in novelties
        ]

    def share(test: Callable[[bool | None], bool], rank: str, *novelties: str) -> float:
        return percent([test(outcome) for outcome in outcomes(rank, *novelties)])

    def is_call(outcome: bool | None) -> bool:
        return outcome is not None

    pooled = outcomes("genus", "novel_species", "novel_genus", "no_relative")
    return {
        "reference genomes: right species": share(bool, "species", "-"),
        "novel strains: right species": share(bool, "species", "novel_strain"),
        "novel strains: right genus": share(bool, "genus", "novel_strain"),
        "novel species: right genus (sensitivity)": share(bool, "genus", "novel_species"),
        "pooled precision of genus calls": percent(
            [right for right in pooled if right is not None]
        ),
        "novel species: given a (wrong) species": share(is_call, "species", "novel_species"),
        "no relative: given a (wrong) genus": share(is_call, "genus", "no_relative"),
    }


def main() -> None:
    programs = {
        "kraken2": "Debian's kraken2",
        "wgsim": "Debian's samtools",
        "time": "Debian's time",
    }
    with benchmark(__doc__, programs) as (data, work, repeats):
        folder, reads = data / "taxonomy", work / "reads.fq"
        genomes = read_tsv(folder / "genomes.tsv")
        for genome in genomes:
            (work / f"{genome['id']}.fna").write_text(read_text(folder / genome["file"]))
        build_databases(folder, genomes, work)

        sources = []
        with reads.open("wb") as file:
            for genome in genomes:  # wgsim rounds each sequence's share, so count what it wrote
                simulate([genome], READS_PER_GENOME, work / "part.fq")
                part = (work / "part.fq").read_bytes()
                file.write(part)
                sources += [genome] * (part.count(b"\n") // 4)
        table = {tool: score(calls, sources) for tool, calls in classify(reads, work).items()}
        print_table(f"{len(sources):,} simulated reads, %", table)

        table = {tool: {} for tool in table}
        for name, (file_name, genus) in REAL_READS.items():
            reads.write_text(read_text(folder / "reads" / file_name))
            for tool, calls in classify(reads, work).items():
                found = [call.get("genus") for call in calls]
                table[tool][f"{name}: right genus"] = percent([taxid == genus for taxid in found])
                table[tool][f"{name}: wrong genus"] = percent(
                    [taxid not in (genus, None) for taxid in found]
                )
        print_table("Real reads of isolates, %", table)

        simulate(genomes, -(-TIMED_READS // len(genomes)), reads)
        with reads.open("rb") as lines:
            race(f"{sum(1 for _ in lines) // 4:,} reads", commands(reads, work), repeats)


if __name__ == "__main__":
    main()
