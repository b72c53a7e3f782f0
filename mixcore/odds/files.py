"""Paths, folders, open files and archives, as named bytes."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from mixcore.errors import MixcoreError, require
from mixcore.odds import limits

type Source = str | os.PathLike[str] | IO[Any]

SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".xlsx", ".zip", ".gz")
BROKEN = (OSError, EOFError, RuntimeError, ValueError, OverflowError, zipfile.BadZipFile, zlib.error)
_DEEPEST_ARCHIVE = 3


class File(NamedTuple):
    name: str
    data: bytes

    def open(self) -> IO[bytes]:
        buffer = io.BytesIO(self.data)
        buffer.name = self.name
        return buffer


class Found(NamedTuple):
    source: Path | IO[Any]
    in_folder: bool = False

    @property
    def name(self) -> str:
        return str(self.source if isinstance(self.source, Path) else getattr(self.source, "name", "upload"))


def expand(sources: Iterable[Source | Iterable[Source]]) -> Iterator[Found]:
    """Each file once, with folders opened out in order of name."""
    for source in sources:
        if hasattr(source, "read"):
            yield Found(source)  # type: ignore[arg-type]
        elif not isinstance(source, str | os.PathLike):
            require(isinstance(source, Iterable), f"expected a path or an open file, not {type(source).__name__}")
            yield from expand(source)
        elif (path := Path(source).expanduser()).is_dir():
            found = sorted(file for file in path.rglob("*") if _is_data(file.relative_to(path)) and file.is_file())
            require(found, f"{path}: the folder has no {', '.join(SUFFIXES)} file")
            yield from (Found(file, True) for file in found)
        else:
            yield Found(path)


def load(source: Path | IO[Any]) -> Iterator[File]:
    """The file itself, or what it holds if it is an archive."""
    try:
        if isinstance(source, Path):
            limits.within_bytes(source.stat().st_size)
            data = source.read_bytes()
        else:
            if source.seekable():
                source.seek(0)
            content = source.read(limits.FILE_BYTES + 1)
            data = content.encode() if isinstance(content, str) else content
            limits.within_bytes(len(data))
        yield from _Unpacker().unpack(File(Found(source).name, data), 0)
    except MixcoreError:
        raise
    except BROKEN as error:
        raise MixcoreError(f"cannot be opened: {getattr(error, 'strerror', None) or error}") from None


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"\xd0\xcf\x11\xe0") or (data.startswith(b"PK\x03\x04") and b"xl/workbook." in data)


def _is_data(path: PurePath) -> bool:
    hidden = any(part.startswith((".", "__MACOSX", "~$")) for part in path.parts)
    return path.suffix.lower() in SUFFIXES and not hidden


class _Unpacker:
    """Archives within archives share one allowance of bytes."""

    def __init__(self) -> None:
        self.unpacked = 0

    def spend(self, size: int) -> None:
        self.unpacked += size
        limits.within_bytes(self.unpacked)

    def unpack(self, file: File, depth: int) -> Iterator[File]:
        require(depth <= _DEEPEST_ARCHIVE, f"archives are nested more than {_DEEPEST_ARCHIVE} deep")
        if file.data.startswith(b"\x1f\x8b"):
            with gzip.open(io.BytesIO(file.data)) as stream:
                while chunk := stream.read(1 << 20):
                    self.spend(len(chunk))
            yield from self.unpack(File(file.name, gzip.decompress(file.data)), depth + 1)
        elif file.data.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(io.BytesIO(file.data))
            self.spend(sum(member.file_size for member in archive.infolist()))
            if any(name.startswith("xl/workbook.") for name in archive.namelist()):
                yield file
                return
            members = sorted(
                (m for m in archive.infolist() if _is_data(PurePath(m.filename))), key=lambda m: m.filename
            )
            require(members, f"the archive has no {', '.join(SUFFIXES)} file")
            for member in members:
                # Reading a stated size stops a member that lies about it from filling memory.
                content = archive.open(member).read(member.file_size)
                yield from self.unpack(File(f"{file.name}/{member.filename}", content), depth + 1)
        else:
            yield file
