"""The built-in COG database. Its sequences are in the package; it is indexed on first use."""

import fcntl
import shutil
from pathlib import Path

from zlib_ng import zlib_ng

from triptych.core.cache import cache_folder, cache_root
from triptych.core.errors import InputError
from triptych.core.progress import log
from triptych.function.build import build_database
from triptych.function.database import FORMAT, FunctionDatabase

NAME = "COG 2003, named through COG 2024 (built in)"

_FOLDER = Path(__file__).parents[1] / "data" / "function"
PROTEINS, LABELS, DEFINITIONS = (
    _FOLDER / name for name in ("cog2003.faa.xz", "labels.tsv.xz", "definitions.tsv")
)


def open_builtin(threads: int = 1) -> FunctionDatabase:
    """Open the index in the cache, which may be read-only. Build it if it is missing or damaged."""
    checksum = 0
    for path in (PROTEINS, LABELS, DEFINITIONS):
        checksum = zlib_ng.crc32(path.read_bytes(), checksum)
    name = f"cog-{FORMAT.version}-{checksum:08x}"
    if ready := _try_to_open(cache_root() / name / "index"):
        return ready
    folder = cache_folder(name)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(
            lock, fcntl.LOCK_EX
        )  # of jobs that start together, one builds and the rest wait
        if ready := _try_to_open(folder / "index"):
            return ready
        for leftover in filter(Path.is_dir, list(folder.iterdir())):
            shutil.rmtree(leftover)
        log.info("Indexing the built-in COG database in %s (550 MB)", folder)
        build_database(
            PROTEINS,
            labels=LABELS,
            definitions=DEFINITIONS,
            output=folder / "index",
            name=NAME,
            threads=threads,
        )
    return FunctionDatabase.open(folder / "index")


def _try_to_open(path: Path) -> FunctionDatabase | None:
    try:
        return FunctionDatabase.open(path)
    except (InputError, OSError):
        return None
