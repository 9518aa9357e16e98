from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, TypeVar, Unpack

from . import _tway
from ._model import UNSET, Constraint, Model, ModelSource, RowSource, label_of
from ._rows import Rows
from ._tway import Error

Test = TypeVar("Test", bound=Callable[..., Any])


class Options(TypedDict, total=False):
    """As the command's options. `memory` is in bytes."""

    effort: int | None
    time: float | None
    work: int | None
    target_rows: int | None
    max_rows: int | None
    seed: int
    threads: int
    device: Literal["auto", "cpu", "cuda"]
    memory: int | None
    include: RowSource
    algorithm: str | None
    handler: str
    encoding: str


def cells_of(model: Model, rows: RowSource) -> bytes:
    if isinstance(rows, tuple | list) and not rows:
        return b""
    if isinstance(rows, Rows) and rows._model.names == model.names:
        ours, theirs = model.values, rows._model.values
        if [list(map(repr, of)) for of in ours] == [list(map(repr, of)) for of in theirs]:
            return rows._cells
    return model.cells_of(rows)


def search(
    source: ModelSource,
    start: RowSource,
    strength: int | None,
    constraints: Constraint | Iterable[Constraint],
    options: Options,
) -> Rows:
    model = Model(source, strength, constraints, options.pop("encoding", ""))
    model.core.require(cells_of(model, options.pop("include", ())))
    cells = cells_of(model, start)
    algorithm = options.pop("algorithm", None)
    if algorithm is None and "handler" in options:
        raise Error("a handler needs an algorithm; our own engine takes none")
    if algorithm is not None and cells:
        raise Error("only our own engine shrinks arrays")
    handler = options.pop("handler", "verify")
    limits = _tway.Options()
    for name, value in options.items():
        if name not in Options.__annotations__:
            raise TypeError(f"there is no option {name!r}")
        try:
            setattr(limits, name, _tway.Device[str(value)] if name == "device" else value)
        except (KeyError, TypeError):
            raise Error(f"{name} cannot be {value!r}") from None
    answer = _tway.search(model.with_predicates(), cells, limits, algorithm, handler)
    return Rows(model, answer.pop("cells"), **answer)


def generate(
    model: ModelSource,
    strength: int | None = None,
    *,
    constraints: Constraint | Iterable[Constraint] = (),
    **options: Unpack[Options],
) -> Rows:
    """Rows that hold every valid combination of the values of any `strength` parameters.

    `model` is a dict from names to lists of values, a model file, or a level spec. The strength
    is the model's own or 2 by default. A constraint is an expression such as `"os != 'mac'"`, or a
    pure function that takes parameters by name, or the row as its one argument.
    """
    return search(model, (), strength, constraints, options)


def shrink(
    model: ModelSource,
    rows: RowSource,
    strength: int | None = None,
    *,
    constraints: Constraint | Iterable[Constraint] = (),
    **options: Unpack[Options],
) -> Rows:
    """Like `generate`, but from these rows, or file of rows. Invalid ones are left out."""
    return search(model, rows, strength, constraints, options)


@dataclass(frozen=True)
class Verdict:
    """True if the rows are valid and complete."""

    ok: bool
    covered: int
    missing: int
    invalid_rows: dict[int, str]
    """The reason for each, by its position."""
    missing_examples: list[dict[str, Any]]

    def __bool__(self) -> bool:
        return self.ok


def verify(
    model: ModelSource,
    rows: RowSource,
    strength: int | None = None,
    *,
    constraints: Constraint | Iterable[Constraint] = (),
    examples: int = 10,
    threads: int = 0,
    encoding: str = "",
) -> Verdict:
    """Checks any rows: dicts, lists of values, a NumPy array of values, or a file."""
    built = Model(model, strength, constraints, encoding)
    answer = _tway.check(built.with_predicates(), cells_of(built, rows), examples, threads)
    answer["missing_examples"] = [
        {built.names[at]: built.values[at][value] for at, value in cells if at < len(built.names)}
        for cells in answer["missing_examples"]
    ]
    return Verdict(**answer)


def parametrize(
    model: ModelSource | None = None,
    /,
    strength: int | None = None,
    *,
    constraints: Constraint | Iterable[Constraint] = (),
    **keywords: Any,
) -> Callable[[Test], Test]:
    """Runs a pytest test for each row of a covering array.

    The parameters are `model`, and the other keywords are then `generate`'s options. Without
    `model` they are the keywords that hold several values. A character that a Python name cannot
    have becomes `_`.
    """
    import pytest

    if model is None:
        several = [
            n for n, v in keywords.items() if n not in Options.__annotations__ or is_list(n, v)
        ]
        model = {name: keywords.pop(name) for name in several}
    rows = generate(model, strength, constraints=constraints, **keywords)
    names = ["".join(c if c.isalnum() else "_" for c in name) for name in rows.names]
    cases = []
    for index, row in enumerate(rows):
        cells = zip(names, row.values(), rows.positions(index), strict=True)
        words = [f"{name}={label_of(value, at)}" for name, value, at in cells if at != UNSET]
        cases.append(pytest.param(*row.values(), id="-".join(words)))
    mark: Callable[[Test], Test] = pytest.mark.parametrize(names, cases)
    return mark


def is_list(option: str, value: Any) -> bool:
    """So that a parameter may be called `threads` or `encoding`."""
    return option != "include" and isinstance(value, Iterable) and not isinstance(value, str)
