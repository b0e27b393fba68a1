"""Write transcripts of two filamentous fungi, one to train on and one to test on.

    python recipes/fungi.py DOWNLOADS OUTPUT

Files that DOWNLOADS lacks are fetched from the addresses below. All are checked.

Neurospora crassa's are the Broad Institute's NC12 gene models (CC0), as far as the published 1 kb
flanks of its genes cover them: so they are mostly the ends of transcripts. Aspergillus fumigatus
A1163's are the mRNAs of its first two chromosomes, from AspGD by way of panann (Apache-2.0).
"""

import argparse
import collections
import lzma
import re
from collections.abc import Iterator
from pathlib import Path

import pooch
from Bio.Seq import complement, reverse_complement, translate
from Bio.SeqIO.FastaIO import SimpleFastaParser
from xopen import xopen

GITHUB = "https://raw.githubusercontent.com"
NEUROSPORA = (
    f"{GITHUB}/fatimasilva/neurospora/c8ea63b623aa89eec17f9055ffb39da7927da5da"
    "/Providers/Broad/Nc12/genes/neurospora_crassa_or74a_12_"
)
ASPERGILLUS = (
    f"{GITHUB}/darcyabjones/panann/874e748ca1770e1032d3128691d0e1a06a492f23"
    "/test/A_fumigatus_A1163_chr1_chr2"
)
SHA256 = {
    f"{NEUROSPORA}transcripts.gtf.gz": (
        "0a379d9269e4b788eed81c8ae715d64f28486b3b75b4867905994787751e043f"
    ),
    f"{NEUROSPORA}genes_upstream_1000.fasta.bz2": (
        "ef5e19ca2d9afdf73bcaa52446bc6b8f8478956ab27a40ae8e4dca55b4f98135"
    ),
    f"{NEUROSPORA}genes_downstream_1000.fasta.bz2": (
        "64dbc18ae0528c4fd0f9ccb2f58d03b3922aa5f8e263b7c596959f17e3a85721"
    ),
    f"{NEUROSPORA}genes_upstream_utr_1000.fasta.bz2": (
        "3d4ca62f7c0dad16feeac3c543505ee94dffcce49cea5c361b586c7ada1e08cb"
    ),
    f"{NEUROSPORA}genes_downstream_utr_1000.fasta.bz2": (
        "497a64167b0ed5200e2ed91907824343f2c4fcc9bd3871710542d89d0857b84d"
    ),
    f"{ASPERGILLUS}_mrna.fasta": (
        "6a5a8bc8b84f9a423f5ae3ffbff55c5ef387abd63516ecd0ee4d2538cb6206a8"
    ),
    f"{ASPERGILLUS}.gff3": ("b057feffdae108e738b7bf9f41ac963a5215a0acdf897ea7943e4f79bd449b6d"),
}
LEAST_CDS = 210


def paint_genome(flanks: list[Path], strands: dict[str, str]) -> dict[str, bytearray]:
    genome: dict[str, bytearray] = collections.defaultdict(lambda: bytearray(b"N" * 10**7))
    for path in flanks:
        for title, bases in SimpleFastaParser(xopen(path, "rt")):
            gene, contig, start = re.findall(r"\((NCU\d+)\).* supercont(\S+) .*\[(\d+)-", title)[0]
            forward = bases if strands[gene] == "+" else reverse_complement(bases)
            genome[contig][int(start) - 1 : int(start) - 1 + len(bases)] = forward.upper().encode()
    return genome


def splice(features: list[tuple[str, int, int]], strand: str) -> tuple[list[int], list[int]]:
    """Return the genome's position of each base of a transcript, and which of the bases code."""
    places = [at for kind, *span in features if kind == "exon" for at in range(*span)]
    places.sort(reverse=strand == "-")
    coding = {at for kind, *span in features if kind != "exon" for at in range(*span)}
    return places, [number for number, at in enumerate(places) if at in coding]


def neurospora(gtf: Path, flanks: list[Path]) -> Iterator[str]:
    """Yield each gene's longest known stretch, if enough of it is a CDS without stops."""
    parts, strands = collections.defaultdict(list), {}
    for line in xopen(gtf, "rt"):
        contig, _, kind, start, end, _, strand, _, attributes = line.split("\t")
        gene, transcript = re.findall(r'"(\w+)"', attributes)
        strands[gene] = strand
        if transcript.endswith("T0"):
            parts[gene, contig.split("_")[1]].append((kind, int(start) - 1, int(end)))
    genome = paint_genome(flanks, strands)
    for (gene, contig), features in parts.items():
        places, inside = splice(features, strands[gene])
        bases = bytes(genome[contig][at] for at in places).decode()
        bases = bases if strands[gene] == "+" else complement(bases)
        stretches = []
        for known in re.finditer("[ACGT]+", bases):
            start = max(inside[0], known.start() + (inside[0] - known.start()) % 3)
            codons = (min(inside[-1] + 1, known.end()) - start) // 3
            stretches.append((3 * codons, start - known.start(), known[0]))
        length, start, letters = max(stretches, default=(0, 0, ""))
        if length >= LEAST_CDS and "*" not in translate(letters[start : start + length - 3]):
            cds = f"{start + 1}-{start + length}"
            yield f">{gene} label=coding class=fragment cds={cds}\n{letters}\n"


def aspergillus(gff: Path, unspliced: Path) -> Iterator[str]:
    """Cut the introns out of each transcript, and yield it if its CDS is free of stops."""
    parts, strands = collections.defaultdict(list), {}
    for cells in (line.split("\t") for line in gff.open()):
        if len(cells) == 9 and cells[2] in ("exon", "CDS"):
            name = re.findall(r"Parent=([\w-]+)", cells[8])[0]
            parts[name].append((cells[2], int(cells[3]) - 1, int(cells[4])))
            strands[name] = cells[6]
    for name, letters in SimpleFastaParser(unspliced.open()):
        places, inside = splice(parts[name], strands[name])
        bases = "".join(letters[abs(at - places[0])] for at in places)
        cds = bases[inside[0] : inside[-1] + 1] if inside else "N"
        if len(cds) % 3 == 0 and translate(cds).find("*") == len(cds) // 3 - 1:
            yield f">{name} label=coding class=mRNA cds={inside[0] + 1}-{inside[-1] + 1}\n{bases}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("downloads", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    gtf, *flanks, unspliced, gff = (
        Path(pooch.retrieve(url, checksum, url.rpartition("/")[2], arguments.downloads))
        for url, checksum in SHA256.items()
    )
    for name, records in {
        "train/neurospora_crassa": neurospora(gtf, flanks),
        "test/aspergillus_fumigatus": aspergillus(gff, unspliced),
    }.items():
        path = arguments.output / f"{name}.fa.xz"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(lzma.compress("".join(records).encode()))


if __name__ == "__main__":
    main()
