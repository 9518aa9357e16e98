"""Reads suites.toml into cases."""

import csv
import functools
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
    first_arrays: float | None = None
    """Allow at least this many times the first array's time."""
    target_rows: int | None = None
    stop_at: float | None = None
    """End the run at this share of the published rows, rounded down."""
    threads: int | None = None
    compare_threads: int | None = None
    """Do the same work again on this many threads."""
    compare_simd: bool = False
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

    @property
    def last_rows(self) -> int | None:
        """The rows at which the run ends."""
        if self.stop_at is None or "published_rows" not in self.known:
            return self.target_rows
        return int(self.stop_at * self.known["published_rows"])


@dataclass(frozen=True)
class Total:
    """A line under a table: one metric's geometric mean, or its sum, perhaps over another's."""

    geometric_mean: str | None = None
    sum: str | None = None
    over: str | None = None
    strength: int | None = None
    """Only the cases of this strength."""
    at_most: float | None = None
    at_least: float | None = None

    def takes(self, case: Case) -> bool:
        return self.strength in (None, case.strength)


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


@functools.cache
def fewest_published_rows(table: Path) -> dict[tuple[str, int], int]:
    fewest: dict[tuple[str, int], int] = {}
    for line in csv.DictReader(table.read_text().splitlines()):
        if line["min_rows"]:
            key, rows = (line["model"], int(line["t"])), int(float(line["min_rows"]))
            fewest[key] = min(rows, fewest.get(key, rows))
    return fewest


def expand(entry: dict[str, Any], corpus: Path) -> Iterator[Case]:
    """One case for each model that the entry's pattern matches."""
    fields = dict(entry)
    pattern = fields.pop("model")
    max_variables = fields.pop("max_variables", None)
    without = fields.pop("without", [])
    published = fields.pop("published", None)
    if is_level_spec(pattern):
        yield Case(model=pattern, **fields)
        return
    folder = ROOT if pattern.startswith("models/") else corpus
    for path in sorted(folder.glob(pattern)):
        if path.name in without:
            continue
        if max_variables is not None and variable_count(path) > max_variables:
            continue
        fewest = fewest_published_rows(corpus / published) if published else {}
        rows = fewest.get((path.stem, fields["strength"]))
        known = {"known": {"published_rows": rows}} if rows else {}
        yield Case(model=str(path.resolve()), **fields | known)


def load_suites(table: Path, corpus: Path) -> list[Suite]:
    suites = []
    given = tomllib.loads(table.read_text())
    for name, suite in given.items():
        cases: list[Case] = []
        absent = []
        for entry in given[suite.get("cases_of", name)]["cases"]:
            fields = suite.get("defaults", {}) | entry | suite.get("overrides", {})
            found = list(expand(fields, corpus))
            cases += found
            if not found:
                absent.append(entry["model"])
        totals = [Total(**total) for total in suite.get("totals", [])]
        suites.append(Suite(name, suite["title"], suite["columns"], totals, cases, absent))
    return suites
