"""Stands in for RAPSearch2 2.22, by replaying what the real program printed.

`recorded.m8` is its output for test-data/proteins.fasta against test-data/reference.fasta, both
named by number, with `-t a -e 1 -v 100 -b 0`. Like the real one, this makes e-values shrink with
the database, and exits with 0 and no output when it cannot find its index.
"""

import math
import os
import sys
from pathlib import Path

HERE = Path(__file__).parent


def read_fasta(path):
    words = Path(path).read_text().split(">")[1:]
    return {"".join(lines[1:]): lines[0] for lines in map(str.splitlines, words)}


def rename(ours, recorded):
    """Map the recorded numbers to the names that the same sequences have now."""
    sequences = enumerate(read_fasta(HERE.parents[2] / "test-data" / recorded))
    return {str(number): ours[letters] for number, letters in sequences if letters in ours}


def main(program, *words):
    options, fault = dict(zip(words[::2], words[1::2], strict=True)), os.environ.get("FAULT")
    if program == "prerapsearch":
        Path(options["-n"]).write_text(Path(options["-d"]).read_text())
        Path(options["-n"] + ".info").touch()
        return
    if fault == "killed":
        os.kill(os.getpid(), 9)
    if fault == "no index" or not Path(options["-d"] + ".info").exists():
        print("Can not open the database")
        return
    reference, whole = (
        read_fasta(options["-d"]),
        read_fasta(HERE.parents[2] / "test-data/reference.fasta"),
    )
    queries = rename(read_fasta(options["-q"]), "proteins.fasta")
    subjects = rename(reference, "reference.fasta")
    shrinking, text = math.log10(sum(map(len, reference)) / sum(map(len, whole))), ""
    for line in (HERE / "recorded.m8").read_text().splitlines():
        query, subject, *cells, log, bits = [line] * 4 if line[0] == "#" else line.split("\t")
        if line[0] == "#":
            text += f"{line}\n"
        elif (
            query in queries
            and subject in subjects
            and float(log) + shrinking <= float(options["-e"])
        ):
            cells = queries[query], subjects[subject], *cells, f"{float(log) + shrinking:.1f}", bits
            text += "\t".join(cells) + "\n"
    Path(options["-o"] + ".m8").write_text(text[:-3] if fault == "cut off" else text)


if __name__ == "__main__":
    main(*sys.argv[1:])
