"""Where compiled kernels and the built-in index are kept between runs."""

import atexit
import functools
import os
import shutil
import tempfile
from pathlib import Path

import platformdirs


@functools.cache
def cache_folder(name: str) -> Path:
    """Return a writable folder of the cache, or a temporary one where none can be kept.

    The temporary folder is private and is removed at exit: compiled kernels are code, so they
    never go to a place that other users could write to.
    """
    folder = cache_root() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="triptych-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def cache_root() -> Path:
    """Return `$TRIPTYCH_CACHE_DIR`, or the user's cache folder. It may not exist."""
    return Path(os.environ.get("TRIPTYCH_CACHE_DIR") or platformdirs.user_cache_dir("triptych"))
