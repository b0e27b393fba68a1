"""The folder that holds a database or model: `manifest.json` and memory-mapped arrays."""

import contextlib
import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from zlib_ng import zlib_ng

from triptych.core.errors import InputError
from triptych.core.jit import Array
from triptych.core.staging import read_record, staged_folder, write_record
from triptych.core.texts import Texts

MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Format:
    """What a kind of database holds.

    `arrays` gives each array's dtype and shape, with None for a free dimension. `texts` are
    columns of text, stored as bytes with a line feed after each string.
    """

    kind: str
    method: str
    version: int
    arrays: Mapping[str, tuple[str, tuple[int | None, ...]]]
    texts: tuple[str, ...] = ()

    @property
    def layouts(self) -> dict[str, tuple[str, tuple[int | None, ...]]]:
        return {**self.arrays, **dict.fromkeys(self.texts, ("u1", (None,)))}

    @property
    def files(self) -> list[str]:
        return [f"{name}.npy" for name in self.layouts]


@dataclass(frozen=True)
class Database:
    """An open database. Its arrays are read-only and have the types that its format states."""

    path: Path
    manifest: Mapping[str, Any]
    arrays: Mapping[str, Array]
    texts: Mapping[str, Texts]

    @property
    def identity(self) -> dict[str, str]:
        """What a result says about the database that it came from."""
        return {key: str(self.manifest.get(key, "")) for key in ("name", "method", "checksum")}

    def require(self, condition: bool | np.bool, subject: str) -> None:
        """Check an invariant that kernels rely on, since they check no bounds."""
        if not condition:
            raise InputError(f"{self.path}: the database is damaged: impossible {subject}")

    def require_offsets(self, name: str, end: int) -> None:
        """Check that an array rises from 0 to at most `end`."""
        offsets = self.arrays[name].ravel()
        self.require(len(offsets) > 1 and offsets[0] == 0 and offsets[-1] <= end, name)
        step = 1 << 20
        for start in range(0, len(offsets), step):
            part = offsets[start : start + step + 1]
            self.require((part[1:] >= part[:-1]).all(), name)

    def require_indices(self, name: str, end: int) -> None:
        indices = self.arrays[name]
        self.require(indices.size > 0 and indices.min() >= 0 and indices.max() < end, name)


@contextlib.contextmanager
def staged_database(target: Path, format_: Format, *, force: bool) -> Iterator[Path]:
    """Give a folder for `write_database`, which becomes `target` on success."""
    with staged_folder(target, MANIFEST, format_.files, force=force) as folder:
        yield folder


def write_database(
    folder: Path,
    format_: Format,
    contents: Mapping[str, Array | list[str]],
    description: Mapping[str, Any],
) -> dict[str, Any]:
    """Write the arrays and the manifest, and return the manifest.

    `description` holds the `name`, the sources, and what went in and what was left out.
    """
    files = {}
    for name, (dtype, _) in format_.layouts.items():
        content = contents[name]
        if isinstance(content, list):
            content = Texts.of(f"{string}\n" for string in content).data
        array = np.ascontiguousarray(content, dtype)
        with (folder / f"{name}.npy").open("wb") as file:
            np.lib.format.write_array_header_1_0(
                file, np.lib.format.header_data_from_array_1_0(array)
            )
            file.write(array.data)  # unlike np.save, this names a full disk as the cause
        files[f"{name}.npy"] = _fingerprint(array)
    manifest = {
        "kind": format_.kind,
        "method": format_.method,
        "format_version": format_.version,
        "checksum": hashlib.sha256(json.dumps(files).encode()).hexdigest()[:16],
        **description,
        "files": files,
    }
    write_record(folder / MANIFEST, manifest)
    return manifest


def open_database(path: Path, format_: Format) -> Database:
    """Map a database into memory, checking its kind, its version and every array's checksum."""
    manifest = _read_manifest(path, format_)
    arrays = {
        name: _load_array(path / f"{name}.npy", *layout, manifest["files"])
        for name, layout in format_.layouts.items()
    }
    texts = {}
    for name in format_.texts:
        data = arrays.pop(name)
        ends = np.flatnonzero(data == ord("\n"))
        texts[name] = Texts(data, np.append(0, ends + 1)[:-1], ends)
    return Database(path, manifest, arrays, texts)


def _read_manifest(path: Path, format_: Format) -> dict[str, Any]:
    if not path.is_dir():
        cause = "it is a file, not a folder" if path.exists() else "no such folder"
        raise InputError(f"{path}: not a {format_.kind} database: {cause}")
    manifest = read_record(path / MANIFEST)
    if manifest is None or not isinstance(manifest["files"], dict):
        raise InputError(f"{path}: not a {format_.kind} database: no valid {MANIFEST} in it")
    if manifest.get("kind") != format_.kind:
        raise InputError(f"{path}: a {manifest.get('kind')} database, not a {format_.kind} one")
    method, version = manifest.get("method"), manifest.get("format_version")
    if (method, version) != (format_.method, format_.version):
        raise InputError(
            f"{path}: method {method!r} in format {version!r} needs a newer triptych; "
            f"this one reads {format_.method!r} in format {format_.version}"
        )
    return manifest


def _load_array(
    path: Path, dtype: str, shape: tuple[int | None, ...], fingerprints: Mapping[str, Any]
) -> Array:
    try:
        array = np.asarray(np.lib.format.open_memmap(path, mode="r"))
    except FileNotFoundError as error:
        raise InputError(f"{path}: this file of the database is missing") from error
    except (ValueError, SyntaxError, OverflowError) as error:
        raise InputError(f"{path}: this file of the database is cut off or damaged") from error
    fits = (
        array.dtype == dtype
        and array.flags.c_contiguous
        and array.flags.aligned
        and array.ndim == len(shape)
        and all(wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True))
    )
    if not fits or _fingerprint(array) != fingerprints.get(path.name):
        raise InputError(f"{path}: this file of the database has changed since it was built")
    return array


def _fingerprint(array: Array) -> dict[str, Any]:
    return {"shape": list(array.shape), "crc32": f"{zlib_ng.crc32(array.data):08x}"}
