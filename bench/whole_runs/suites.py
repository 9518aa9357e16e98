"""Reads suites.toml into cases."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Case:
    model: str
    """A level spec or a path, as the programs get it."""
    strength: int
    effort: int | None = None
    seconds: float | None = None
    target_rows: int | None = None
    threads: int | None = None
    compare_threads: int | None = None
    compare_simd: bool = False
    """Do the same work again on this many threads."""
    repeats: int = 1
    """The most runs to take the fastest of."""
    peer: bool = False
    quick: bool = False
    referee_sample: int | None = None
    known: dict[str, float] = field(default_factory=dict)
    """Figures from elsewhere, for the table."""
    at_most: dict[str, float] = field(default_factory=dict)
    at_least: dict[str, float] = field(default_factory=dict)

    @property
    def name(self) -> str:
        model = self.model if is_level_spec(self.model) else Path(self.model).stem
        return f"{model} t{self.strength}"


@dataclass(frozen=True)
class Total:
    """A line under a table: one metric's geometric mean, or one metric's sum over another's."""

    geometric_mean: str | None = None
    sum: str | None = None
    over: str | None = None
    at_most: float | None = None
    at_least: float | None = None


@dataclass(frozen=True)
class Suite:
    name: str
    title: str
    columns: list[str]
    totals: list[Total]
    cases: list[Case]
    absent: list[str]
    """Models that the corpus folder does not have."""


def is_level_spec(model: str) -> bool:
    return "/" not in model


def variable_count(cnf: Path) -> int:
    with cnf.open(errors="replace") as lines:
        return next(int(line.split()[2]) for line in lines if line.startswith("p"))


def expand(entry: dict[str, Any], corpus: Path) -> Iterator[Case]:
    """One case for each model that the entry's pattern matches."""
    fields = dict(entry)
    pattern = fields.pop("model")
    max_variables = fields.pop("max_variables", None)
    without = fields.pop("without", [])
    if is_level_spec(pattern):
        yield Case(model=pattern, **fields)
        return
    folder = ROOT if pattern.startswith("models/") else corpus
    for path in sorted(folder.glob(pattern)):
        if path.name in without:
            continue
        if max_variables is None or variable_count(path) <= max_variables:
            yield Case(model=str(path.resolve()), **fields)


def load_suites(table: Path, corpus: Path) -> list[Suite]:
    suites = []
    for name, suite in tomllib.loads(table.read_text()).items():
        cases: list[Case] = []
        absent = []
        for entry in suite["cases"]:
            found = list(expand(suite.get("defaults", {}) | entry, corpus))
            cases += found
            if not found:
                absent.append(entry["model"])
        totals = [Total(**total) for total in suite.get("totals", [])]
        suites.append(Suite(name, suite["title"], suite["columns"], totals, cases, absent))
    return suites
