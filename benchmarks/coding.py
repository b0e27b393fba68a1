"""`coding predict` beside CPC2 and CPAT, on species that the model has not seen."""

import itertools
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path

from Bio.Align import PairwiseAligner
from Bio.Seq import translate

import transcripts as tx
from harness import benchmark, percent, print_table, race, read_text
from transcripts import GROUPS, Record, clean, damaged, test_files

CODING_ONLY = {
    "Plasmodium": "plasmodium_falciparum",
    "Leishmania": "leishmania_major",
    "Clostridium": "clostridium_cellulosi",
}
EITHER_STRAND = "--random-strand"
TIMED_READS = 100_000

Calls = Sequence[tuple[str, float]]


def called_coding(calls: Calls, label: str) -> float:
    return percent([value >= 0.5 for own, value in calls if own == label])


def balanced(calls: Calls) -> float:
    return (called_coding(calls, "coding") + 100 - called_coding(calls, "noncoding")) / 2


def by_group(calls: Mapping[str, Calls], title: str) -> dict[str, float]:
    rows = {f"{title}: {group}": balanced(calls[f"{title} {group}"]) for group in GROUPS}
    return rows | {f"{title}: mean": statistics.mean(rows.values())}


def measure_default(data: Path, work: Path) -> None:
    sets, fungus = {}, [tx.fungus_file(work)]
    for group, species in GROUPS.items():
        paths = test_files(data, species)
        sets[f"clean {group}"] = clean(paths)
        sets[f"damaged, 300 to 800 {group}"] = damaged(data, paths, EITHER_STRAND)
        long = "--min-length=800", "--max-length=3000"
        sets[f"damaged, 800 to 3,000 {group}"] = damaged(data, paths, EITHER_STRAND, *long)
    found = {
        f"damaged {name}": damaged(data, test_files(data, [own]), EITHER_STRAND)
        for name, own in CODING_ONLY.items()
    }
    found |= {
        "damaged Aspergillus": damaged(data, fungus, EITHER_STRAND),
        "clean Aspergillus": clean(fungus),
        "real fly ESTs": clean(test_files(data, ["drosophila_real_est"])),
    }
    sets |= found | {
        "small": clean(test_files(data, ["small_orf_fish_fly"])),
        "random": tx.random_dna(3000, (300, 3000), (0.3, 0.7)),
    }
    tx.write_input(work, list(itertools.chain(*sets.values())))
    table = {}
    for tool, values in {
        "triptych": tx.ours(work),
        "portrait": tx.ours(work, "--method", "portrait"),
        "CPC2": tx.cpc2(work, "-r"),
        "CPAT": tx.cpat(work, "--antisense"),
    }.items():
        calls = tx.split_by_set(sets, values)
        table[tool] = (
            by_group(calls, "clean")
            | by_group(calls, "damaged, 300 to 800")
            | by_group(calls, "damaged, 800 to 3,000")
        )
        table[tool]["clean small ORFs"] = balanced(calls["small"])
        table[tool] |= {f"found: {name}": called_coding(calls[name], "coding") for name in found}
        table[tool]["called coding: random DNA"] = called_coding(calls["random"], "noncoding")
    print_table("Both strands: balanced accuracy, %", table)


def measure_forward(data: Path, work: Path) -> None:
    for title, kind in (("clean", "full-length"), ("damaged", "fragments")):
        files = {f"{title} {group}": test_files(data, species) for group, species in GROUPS.items()}
        sets = {
            name: clean(own) if title == "clean" else damaged(data, own)
            for name, own in files.items()
        }
        tx.write_input(work, list(itertools.chain(*sets.values())))
        tools = {
            f"triptych --kind {kind}": tx.ours(work, "--kind", kind, "--strand", "forward"),
            "CPC2": tx.cpc2(work),
            "CPAT": tx.cpat(work),
        }
        table = {tool: by_group(tx.split_by_set(sets, own), title) for tool, own in tools.items()}
        print_table("Forward strand: balanced accuracy, %", table)


def true_peptide(transcript: Record, read: Record) -> str:
    (first, last), (start, end) = (
        map(int, span.split("-")) for span in (transcript.tags["cds"], read.tags["fragment"])
    )
    bases = transcript.bases[max(first, start + (first - start) % 3) - 1 : min(last, end)]
    return translate(bases[: len(bases) // 3 * 3]).rstrip("*")


def measure_peptides(data: Path, work: Path) -> None:
    paths = test_files(data, list(itertools.chain(*GROUPS.values())))
    pairs = zip(clean(paths), damaged(data, paths, EITHER_STRAND), strict=True)
    reads, truths = zip(
        *((read, true_peptide(own, read)) for own, read in pairs if read.tags["label"] == "coding"),
        strict=True,
    )
    tx.write_input(work, reads)
    aligner, table = PairwiseAligner("blastp", mode="local"), {}
    for kind in ("mixed", "fragments"):
        tx.ours(work, "--kind", kind)
        peptides = {
            int(one.name): one.bases for one in tx.parse(read_text(work / "ours" / "peptides.faa"))
        }
        alignments = (aligner.align(own, truths[at]) for at, own in peptides.items() if own)
        right = sum(found[0].counts().identities for found in alignments if found.score >= 40)
        table[f"--kind {kind}"] = {
            "true residues recovered, of all coding reads": 100 * right / sum(map(len, truths)),
            "the same, of those called coding": 100
            * right
            / sum(len(truths[at]) for at in peptides),
            "residues that are right": 100 * right / sum(map(len, peptides.values())),
        }
    print_table("Repaired peptides, %", table)


def measure_speed(data: Path, work: Path, repeats: int) -> None:
    paths = test_files(data, list(itertools.chain(*GROUPS.values())))
    reads = (
        read
        for seed in itertools.count(1)
        for read in damaged(data, paths, EITHER_STRAND, f"--seed={seed}")
    )
    tx.write_input(work, list(itertools.islice(reads, TIMED_READS)))
    commands = {"triptych": tx.our_command(work), "CPC2": tx.cpc2_command(work, "-r")}
    race(f"{TIMED_READS:,} damaged reads", commands, repeats)


def main() -> None:
    programs = tx.PROGRAMS | {"cpat": "PyPI's cpat", "Rscript": "Debian's r-base-core"}
    with benchmark(__doc__, programs) as (data, work, repeats):
        measure_default(data, work)
        measure_forward(data, work)
        measure_peptides(data, work)
        measure_speed(data, work, repeats)


if __name__ == "__main__":
    main()
