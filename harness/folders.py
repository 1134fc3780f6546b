"""Wherever a command takes files, it takes folders of them too."""

from collections.abc import Collection, Iterable
from pathlib import Path

from parry.errors import ParryError


def is_document(path: Path, suffixes: Collection[str]) -> bool:
    # Editors and spreadsheets leave companions beside the files that they have open.
    aside = path.name.startswith((".", "~$")) or path.stem.upper() == "README"
    return path.is_file() and path.suffix.lower() in suffixes and not aside


def files_in(paths: Iterable[Path], suffixes: Collection[str]) -> list[Path]:
    """The files named, and those of the right kinds in the folders named, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        found = [path]
        if path.is_dir():
            found = sorted(each for each in path.iterdir() if is_document(each, suffixes))
        if not found:
            raise ParryError(f"the folder has no {' or '.join(suffixes)} file", path)
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())
