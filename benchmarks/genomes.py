"""What the taxonomy benchmarks share: the genomes, databases of them, and simulated reads."""

from collections.abc import Iterable
from pathlib import Path

from harness import ONE_THREAD, TRIPTYCH, Command, read_text, read_tsv, run

PROGRAMS = {"wgsim": "Debian's samtools", "time": "Debian's time"}

Genome = dict[str, str]  # a row of genomes.tsv


def unpack_genomes(data: Path, work: Path) -> list[Genome]:
    """Write every genome as `work/ID.fna`, and the references' table as `work/genomes.tsv`."""
    genomes = read_tsv(data / "taxonomy" / "genomes.tsv")
    for genome in genomes:
        (work / f"{genome['id']}.fna").write_text(read_text(data / "taxonomy" / genome["file"]))
    write_table(work / "genomes.tsv", references(genomes))
    return genomes


def references(genomes: Iterable[Genome]) -> list[Genome]:
    return [genome for genome in genomes if genome["role"] == "reference"]


def write_table(path: Path, genomes: Iterable[Genome]) -> Path:
    rows = "".join(f"{genome['id']}\t{genome['id']}.fna\t{genome['taxid']}\n" for genome in genomes)
    path.write_text(f"id\tfile\ttaxid\n{rows}")
    return path


def build_command(data: Path, table: Path, database: Path, *options: str) -> Command:
    taxdump = data / "taxonomy" / "taxonomy"
    return [
        *TRIPTYCH,
        "taxonomy",
        "build",
        table,
        "--taxdump",
        taxdump,
        "-o",
        database,
        *ONE_THREAD,
        *options,
    ]


def classify_command(reads: Path, database: Path, *options: str | Path) -> Command:
    """The results go to the folder `ours`, beside the reads."""
    return [
        *TRIPTYCH,
        "taxonomy",
        "classify",
        reads,
        *options,
        "--db",
        database,
        "-o",
        reads.with_name("ours"),
        *ONE_THREAD,
    ]


def simulate(
    genomes: Iterable[Genome],
    count: int,
    reads: Path,
    length: int = 150,
    errors: float = 0.01,
    mutations: float = 0,
) -> list[Genome]:
    """Write about `count` reads from each genome in turn, and return each read's source.

    Their mates go to a file of the same name with the suffix `.mates`.
    """
    settings = f"-S 11 -N {count} -1 {length} -2 {length} -e {errors} -r {mutations} -R 0".split()
    if length > 300:  # wgsim skips sequences shorter than its fragments, of 500 bases by default
        settings += ["-d", str(length + 200)]
    first, second = reads.with_name("first.fq"), reads.with_name("second.fq")
    sources = []
    with reads.open("wb") as file, reads.with_suffix(".mates").open("wb") as mates:
        for genome in genomes:
            run(["wgsim", *settings, reads.with_name(f"{genome['id']}.fna"), first, second])
            part = first.read_bytes()
            file.write(part)
            mates.write(second.read_bytes())
            sources += [genome] * (part.count(b"\n") // 4)  # it rounds each sequence's share
    return sources


def megabytes(files: Iterable[Path]) -> int:
    return round(sum(file.stat().st_size for file in files) / 1e6)
