"""Keeps results on disk, so that a stopped benchmark resumes and a new binary starts afresh."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def program_hash(program: Path) -> str:
    """Of the program and its library, which lies in a build's lib/ or an archive's."""
    folder = program.resolve().parent
    libraries = [folder / "lib/libtway.so", folder.parent / "lib/libtway.so"]
    parts = [file_hash(file) for file in [program, *libraries] if file.exists()]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]


class Store:
    """One folder of JSON records and arrays, each named by the hash of what it depends on."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def path(self, key: object, suffix: str) -> Path:
        digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:16]
        return self.folder / f"{digest}{suffix}"

    def remember(self, key: object, make: Callable[[], Record], *, again: bool = False) -> Record:
        """The stored record, or a new one. One with a "fault" is not kept, so it is retried."""
        path = self.path(key, ".json")
        if path.exists() and not again:
            stored: Record = json.loads(path.read_text())["record"]
            return stored
        path.unlink(missing_ok=True)
        record = make()
        if "fault" not in record:
            draft = path.with_suffix(".part")
            draft.write_text(json.dumps({"key": key, "record": record}, indent=1))
            draft.replace(path)
        return record
