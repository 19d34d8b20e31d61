"""A versioned zip of JSON and plain arrays: the container of every file that we write.

Reading one runs no code, and takes no more memory than the archive's stated size.
"""

import io
import json
import math
import zipfile
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

import numpy as np

from occ_core.arrays import State
from occ_core.atomic import atomic_write
from occ_core.errors import OccError
from occ_core.migrations import VERSION, migrated

MANIFEST = "manifest.json"
MAX_BYTES = 4 * 2**30
MAX_MANIFEST_BYTES = 64 * 2**20
# Members are written uncompressed. This leaves room for an archive that was zipped again.
MAX_EXPANSION = 100

_PLAIN_KINDS = "biuf"


def write_archive(target: str | Path | IO[bytes], kind: str, state: State) -> None:
    """Write `state`. A path is replaced whole or not at all."""
    arrays: list[np.ndarray] = []
    manifest = {"format": "occ", "kind": kind, "version": VERSION, "state": _pack(state, arrays)}
    opened = atomic_write(target) if isinstance(target, str | Path) else nullcontext(target)
    with opened as file, zipfile.ZipFile(file, "w") as archive:
        # A bare ZipInfo has a fixed date, so equal states give equal bytes.
        archive.writestr(zipfile.ZipInfo(MANIFEST), json.dumps(manifest, allow_nan=False))
        for number, array in enumerate(arrays):
            with archive.open(zipfile.ZipInfo(f"{number}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, version=(1, 0), allow_pickle=False)


def read_archive(source: str | Path | bytes, kind: str) -> State:
    """The state in an archive of this kind, brought up to the current format."""
    name = "This file" if isinstance(source, bytes) else f"'{Path(source).name}'"
    try:
        file = io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb")  # noqa: SIM115
    except OSError as error:
        raise OccError(f"{name} cannot be opened: {error.strerror}.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            _check_sizes(archive, file.seek(0, io.SEEK_END), name)
            with archive.open(MANIFEST) as member:
                manifest = json.loads(member.read(MAX_MANIFEST_BYTES))
            _check_manifest(manifest, kind, name)
            unread = {member.filename: member for member in archive.infolist()}
            state = dict(_unpack(manifest["state"], archive, unread))
            return migrated(state, kind, manifest["version"])
    except OccError:
        raise
    except Exception as error:  # the zip, JSON and array parsers each fail in many ways
        raise OccError(f"{name} is not an OCC Workbench {kind} file, or it is damaged.") from error


def _check_sizes(archive: zipfile.ZipFile, size: int, name: str) -> None:
    members = archive.infolist()
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise ValueError("only deflate can be unpacked in bounded steps")
    allowed = min(MAX_BYTES, MAX_EXPANSION * size)
    if sum(member.file_size for member in members) > allowed:
        raise OccError(f"{name} unpacks to more than the limit of {allowed:,} bytes.")
    if archive.getinfo(MANIFEST).file_size > MAX_MANIFEST_BYTES:
        raise OccError(f"{name} has a manifest over the limit of {MAX_MANIFEST_BYTES:,} bytes.")


def _check_manifest(manifest: State, kind: str, name: str) -> None:
    if manifest["format"] != "occ":
        raise ValueError("another program's manifest")
    if manifest["version"] > VERSION:
        raise OccError(f"{name} was written by a newer OCC Workbench. Upgrade to open it.")
    if manifest["kind"] != kind:
        raise OccError(f"{name} is of the kind {manifest['kind']!r:.40}, but {kind!r} is needed.")


def _pack(value: Any, arrays: list[np.ndarray]) -> Any:
    """`value` as strict JSON. What JSON lacks becomes an object with one key that starts with $."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in _PLAIN_KINDS:
            raise TypeError(f"An archive cannot hold an array of {value.dtype}.")
        arrays.append(value)
        return {"$array": f"{len(arrays) - 1}.npy"}
    if isinstance(value, bytes):
        return {"$bytes": _pack(np.frombuffer(value, np.uint8), arrays)}
    if isinstance(value, float) and not math.isfinite(value):
        return {"$float": str(value)}
    if isinstance(value, dict):
        if all(isinstance(key, str) and not key.startswith("$") for key in value):
            return {key: _pack(item, arrays) for key, item in value.items()}
        return {"$pairs": _pack(list(value.items()), arrays)}
    if isinstance(value, list | tuple):
        return [_pack(item, arrays) for item in value]
    return value


def _unpack(value: Any, archive: zipfile.ZipFile, unread: dict[str, zipfile.ZipInfo]) -> Any:
    match value:
        case {"$array": name}:
            # Each member is read once, or a short manifest could ask for any amount of memory.
            return _read_array(archive, unread.pop(name))
        case {"$bytes": {"$array": name}}:
            return _read_array(archive, unread.pop(name)).tobytes()
        case {"$float": text}:
            return float(text)
        case {"$pairs": pairs}:
            return dict(_unpack(pairs, archive, unread))
        case dict():
            return {key: _unpack(item, archive, unread) for key, item in value.items()}
        case list():
            return [_unpack(item, archive, unread) for item in value]
    return value


def _read_array(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> np.ndarray:
    with archive.open(info) as member:
        if np.lib.format.read_magic(member) != (1, 0):
            raise ValueError("an unknown array format")
        shape, _, dtype = np.lib.format.read_array_header_1_0(member)
        stated = math.prod(shape) * dtype.itemsize
        if dtype.kind not in _PLAIN_KINDS or stated != info.file_size - member.tell():
            raise ValueError("the array's header does not match its contents")
        member.seek(0)
        array = np.lib.format.read_array(member, allow_pickle=False)
    return array.astype(dtype.newbyteorder("="), copy=False)
