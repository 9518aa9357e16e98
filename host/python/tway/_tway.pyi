from collections.abc import Callable
from enum import Enum
from typing import Any

version: str

class Error(ValueError): ...

class Device(Enum):
    auto = 0
    cpu = 1
    cuda = 2

class Options:
    effort: int | None
    time: float | None
    work: int | None
    target_rows: int | None
    max_rows: int | None
    seed: int
    threads: int
    device: Device
    memory: int | None

class Model:
    strength: int | None
    base_choice: bool
    def copy(self) -> Model: ...
    def parameters(self) -> list[tuple[str, list[str]]]: ...
    def add_predicate(
        self, columns: list[int], accepts: Callable[[list[int]], bool], partial: bool, name: str, /
    ) -> None: ...
    def require(self, cells: bytes, /) -> None: ...
    def to_json(self) -> str: ...
    def read_rows(self, path: str, encoding: str, /) -> tuple[bytes, list[str]]: ...
    def write_rows(self, cells: bytes, format: str, /) -> str: ...

def load_model(path: str, encoding: str, /) -> tuple[Model, list[str]]: ...
def parse_model(text: str, /) -> tuple[Model, list[str]]: ...
def search(
    model: Model, start: bytes, options: Options, algorithm: str | None, handler: str
) -> dict[str, Any]: ...
def check(model: Model, cells: bytes, examples: int, threads: int, /) -> dict[str, Any]: ...
