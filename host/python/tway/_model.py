"""From Python's parameters, constraints and rows to the library's, which goes by positions."""

import inspect
import json
import math
import os
import warnings
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, TypeAlias

from . import _tway
from ._tway import Error

Path: TypeAlias = str | os.PathLike[str]
ModelSource: TypeAlias = Mapping[str, Iterable[Any]] | Path
Constraint: TypeAlias = str | Callable[..., Any]
RowSource: TypeAlias = Iterable[Mapping[str, Any] | Iterable[Any]] | Path

UNSET = -1


def label_of(value: Any, position: int) -> str:
    """What stands for a value in a constraint, a written array and a test's id."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(getattr(value, "__name__", None), str) and value.__name__ != "<lambda>":
        return str(value.__name__)
    text = str(value)
    # An address would change from run to run.
    return f"{type(value).__name__}{position}" if " at 0x" in text else text


def json_values(values: Sequence[Any]) -> list[Any]:
    """Numbers and truth values stay what they are, so that constraints can compute with them."""
    spelt: set[str] = set()
    written: list[Any] = []
    for position, value in enumerate(values):
        if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
            value = value.item()
        is_plain = (
            type(value) is bool
            or (type(value) is int and abs(value) < 2**63)
            or (type(value) is float and math.isfinite(value))
        )
        text = str(value).lower() if is_plain else label_of(value, position)
        while text in spelt:
            text, is_plain = f"{text}_{position}", False
        spelt.add(text)
        written.append(value if is_plain else text)
    return written


def listed(name: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise Error(f"the values of {name!r} must be a list, not {values!r}")
    # A set's order changes from run to run.
    return sorted(values, key=repr) if isinstance(values, set | frozenset) else list(values)


def unwrapped(loaded: tuple[Any, list[str]]) -> Any:
    for warning in loaded[1]:
        warnings.warn(warning, stacklevel=5)
    return loaded[0]


class NotFixed(BaseException):
    """A predicate has asked for a cell that a partial row lacks. It must not catch this."""


class PartialRow(Mapping[str, Any]):
    def __init__(self, model: "Model", cells: list[int]) -> None:
        self._model = model
        self._cells = cells
        self.was_read = False

    def __getitem__(self, name: str) -> Any:
        column = self._model.column_of[name]
        self.was_read = True
        if self._cells[column] == UNSET:
            raise NotFixed
        return self._model.values[column][self._cells[column]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._model.names)

    def __len__(self) -> int:
        return len(self._cells)


class Model:
    def __init__(
        self,
        source: ModelSource,
        strength: int | None,
        constraints: Constraint | Iterable[Constraint],
        encoding: str,
    ) -> None:
        if isinstance(constraints, str) or callable(constraints):
            constraints = [constraints]
        rules = list(constraints)
        texts = [{"name": repr(rule), "rule": rule} for rule in rules if isinstance(rule, str)]
        self.encoding = encoding
        self.core: _tway.Model
        if isinstance(source, Mapping):
            self.names = list(source)
            self.values = [listed(name, values) for name, values in source.items()]
            pairs = zip(self.names, map(json_values, self.values), strict=True)
            parameters = [{"name": name, "values": values} for name, values in pairs]
            self._parse({"version": 1, "parameters": parameters}, texts)
        else:
            self.core = unwrapped(_tway.load_model(os.fspath(source), encoding))
            read = self.core.parameters()
            self.names = [name for name, _ in read]
            self.values = [values for _, values in read]
            if texts:
                self._parse(json.loads(self.core.to_json()), texts)
        if strength is not None:
            self.core.strength = strength
            self.core.base_choice = False
        self.column_of = {name: column for column, name in enumerate(self.names)}
        self._predicates = [rule for rule in rules if not isinstance(rule, str)]

    def _parse(self, document: dict[str, Any], constraints: list[dict[str, str]]) -> None:
        document["constraints"] = document.get("constraints", []) + constraints
        try:
            self.core = unwrapped(_tway.parse_model(json.dumps(document)))
        except Error as error:
            # The place is in a text that the caller has never seen.
            raise Error(str(error).partition(": ")[2]) from None

    def with_predicates(self) -> _tway.Model:
        """A copy of the core. Owning the callbacks would keep this object from being freed."""
        core = self.core.copy() if self._predicates else self.core
        for predicate in self._predicates:
            self._add_predicate(core, predicate)
        return core

    def _add_predicate(self, core: _tway.Model, predicate: Callable[..., Any]) -> None:
        title = f"the predicate {getattr(predicate, '__name__', predicate)}"
        arguments = inspect.signature(predicate).parameters.values()
        names = [a.name for a in arguments if a.default is a.empty or a.name in self.column_of]
        if any(argument.kind is argument.VAR_KEYWORD for argument in arguments):
            names = self.names
        if names and all(name in self.column_of for name in names):
            columns = [self.column_of[name] for name in names]
            domains = [self.values[column] for column in columns]

            def by_name(cells: list[int]) -> bool:
                given = zip(names, domains, cells, strict=True)
                return bool(predicate(**{name: values[cell] for name, values, cell in given}))

            core.add_predicate(columns, by_name, False, title)
        elif len(names) == 1:

            def by_row(cells: list[int]) -> bool:
                row = PartialRow(self, cells)
                try:
                    accepted = bool(predicate(row))
                except NotFixed:
                    return True
                # A misspelt name would otherwise be a constraint that does nothing.
                if not row.was_read and names != ["row"]:
                    raise Error(f"{title} takes {names[0]!r}, which is not a parameter")
                return accepted

            core.add_predicate(list(range(len(self.names))), by_row, True, title)
        else:
            raise Error(f"{title} must take parameters by name, or one row; it takes {names}")

    def cells_of(self, rows: RowSource) -> bytes:
        if isinstance(rows, str | os.PathLike):
            return bytes(unwrapped(self.core.read_rows(os.fspath(rows), self.encoding)))
        finders = [
            position_finder(name, values)
            for name, values in zip(self.names, self.values, strict=True)
        ]
        cells = array("i")
        for number, row in enumerate(rows):
            if isinstance(row, Mapping):
                if unknown := row.keys() - self.column_of.keys():
                    raise Error(f"row {number} has {unknown.pop()!r}, which is not a parameter")
                named = zip(finders, self.names, strict=True)
                cells.extend([find(row[name]) if name in row else UNSET for find, name in named])
                continue
            if len(given := list(row)) != len(finders):
                raise Error(f"row {number} has {len(given)} cells, not {len(finders)}")
            cells.extend([find(value) for find, value in zip(finders, given, strict=True)])
        return cells.tobytes()


def position_finder(name: str, values: Sequence[Any]) -> Callable[[Any], int]:
    """Goes by identity first, since 1 equals True and some values cannot be compared at all."""
    by_identity = {id(value): position for position, value in enumerate(values)}
    by_value: dict[Any, int] = {}
    for position, value in enumerate(values):
        if isinstance(value, str | int | float):
            by_value.setdefault((type(value), value), position)

    def find(value: Any) -> int:
        position = by_identity.get(id(value))
        if position is None and isinstance(value, str | int | float):
            position = by_value.get((type(value), value))
        if position is not None:
            return position
        if value is None:
            return UNSET
        # The values of a model file are text.
        for spelling in (value, str(value), str(value).lower()):
            if spelling in values:
                return values.index(spelling)
        raise Error(f"{value!r} is not a value of {name!r}")

    return find
