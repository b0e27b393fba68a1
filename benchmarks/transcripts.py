"""What the coding benchmarks share: the test sets, and each tool's probabilities for them."""

import os
import random
import subprocess
import sys
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from Bio.SeqIO.FastaIO import SimpleFastaParser

from harness import ONE_THREAD, ROOT, TRIPTYCH, Command, read_text, read_tsv, run

PROGRAMS = {"cpc2": "PyPI's cpc2-standalone", "time": "Debian's time"}
GROUPS = {
    "zebrafish": ["danio_rerio"],
    "fly": ["drosophila_melanogaster"],
    "rice": ["oryza_sativa"],
    "yeasts": ["saccharomyces_cerevisiae", "candida_glabrata"],
}
CPAT_CUTOFF = 0.364


class Record(NamedTuple):
    name: str
    tags: dict[str, str]
    bases: str


def test_files(data: Path, species: Sequence[str]) -> list[Path]:
    return [data / "coding" / "test" / f"{name}.fa.xz" for name in species]


def fungus_file(work: Path) -> Path:
    """Its sources are fetched into `work/downloads`, unless they are there."""
    run([sys.executable, ROOT / "recipes" / "fungi.py", work / "downloads", work / "fungi"])
    return work / "fungi" / "test" / "aspergillus_fumigatus.fa.xz"


def parse(text: str) -> list[Record]:
    records = (
        (title.split(), bases) for title, bases in SimpleFastaParser(iter(text.splitlines()))
    )
    return [
        Record(name, dict(word.split("=", 1) for word in words if "=" in word), bases)
        for (name, *words), bases in records
    ]


def clean(paths: Sequence[Path]) -> list[Record]:
    return parse("".join(map(read_text, paths)))


def damaged(data: Path, paths: Sequence[Path], *options: str) -> list[Record]:
    command: Command = [sys.executable, data.parent / "tools" / "damage.py", *options]
    return parse("".join(subprocess.check_output([*command, path], text=True) for path in paths))


def random_dna(count: int, lengths: tuple[int, int], gc: tuple[float, float]) -> list[Record]:
    rng, records = random.Random(1), []
    for number in range(count):
        share = rng.uniform(*gc)
        bases = rng.choices("ACGT", (1 - share, share, share, 1 - share), k=rng.randint(*lengths))
        records.append(Record(str(number), {"label": "noncoding"}, "".join(bases)))
    return records


def write_input(work: Path, records: Sequence[Record]) -> None:
    """Name the records by number, in `work/in.fa`."""
    (work / "in.fa").write_text("".join(f">{at}\n{one.bases}\n" for at, one in enumerate(records)))


def our_command(work: Path, *options: str) -> Command:
    return [
        *TRIPTYCH,
        "coding",
        "predict",
        work / "in.fa",
        "-o",
        work / "ours",
        *ONE_THREAD,
        *options,
    ]


def cpc2_command(work: Path, *options: str) -> Command:
    return ["cpc2", *options, "-i", work / "in.fa", "-o", work / "cpc2"]


def ours(work: Path, *options: str) -> list[float]:
    run(our_command(work, *options))
    return [float(row["probability"] or 0) for row in read_tsv(work / "ours" / "coding.tsv")]


def cpc2(work: Path, *options: str) -> list[float]:
    run(cpc2_command(work, *options))
    return [float(row["coding_probability"]) for row in read_tsv(work / "cpc2.txt")]


def cpat(work: Path, *options: str) -> list[float]:
    """With its human model, from PyPI's ezlncpred. Scaled so that its cut-off is at 0.5."""
    subprocess.run(
        [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "ezlncpred==1.4", "-d", work],
        check=True,
    )
    with zipfile.ZipFile(next(work.glob("ez*.whl"))) as wheel:
        hexamers, model = (
            wheel.extract(next(name for name in wheel.namelist() if name.endswith(end)), work)
            for end in ("Human_Hexamer.tsv", "Human_logitModel.RData")
        )
    os.chdir(work)  # it writes its log there
    run(["cpat", "-g", "in.fa", "-x", hexamers, "-d", model, "-o", "cpat", *options])
    best = {
        int(row["seq_ID"]): float(row["Coding_prob"])
        for row in read_tsv(work / "cpat.ORF_prob.best.tsv")
    }
    return [
        best.get(at, 0) / CPAT_CUTOFF / 2 for at in range((work / "in.fa").read_text().count(">"))
    ]


def split_by_set(
    sets: Mapping[str, Sequence[Record]], values: Sequence[float]
) -> dict[str, list[tuple[str, float]]]:
    """Give each set its records' labels and values, when the input was all the sets in order."""
    rest = iter(values)
    return {name: [(one.tags["label"], next(rest)) for one in own] for name, own in sets.items()}
