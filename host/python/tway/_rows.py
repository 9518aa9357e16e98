from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, overload

from ._model import UNSET, Model

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


@dataclass(frozen=True, eq=False)
class Rows(Sequence[dict[str, Any]]):
    """A covering array. Each row is a dict from parameter names to values, made when asked for."""

    _model: Model = field(repr=False)
    _cells: bytes = field(repr=False)
    complete: bool
    """False only under `max_rows`."""
    lower_bound: int
    """No complete array has fewer rows."""
    seconds: float
    work: int
    """As the option `work`, this repeats a timed run exactly."""

    @property
    def names(self) -> list[str]:
        return list(self._model.names)

    def __len__(self) -> int:
        return len(memoryview(self._cells).cast("i")) // len(self._model.names)

    def positions(self, index: int) -> list[int]:
        """Where each of a row's values is in its parameter's list; -1 for an open result."""
        width = len(self._model.names)
        start = range(len(self))[index] * width
        return memoryview(self._cells).cast("i")[start : start + width].tolist()

    @overload
    def __getitem__(self, index: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, index: slice) -> list[dict[str, Any]]: ...
    def __getitem__(self, index: int | slice) -> dict[str, Any] | list[dict[str, Any]]:
        if isinstance(index, slice):
            return [self[row] for row in range(len(self))[index]]
        cells = zip(self._model.names, self._model.values, self.positions(index), strict=True)
        return {name: None if cell == UNSET else values[cell] for name, values, cell in cells}

    def __iter__(self) -> Iterator[dict[str, Any]]:
        names = self._model.names
        cells = memoryview(self._cells).cast("i")
        columns = [
            map([*values, None].__getitem__, cells[column :: len(names)])
            for column, values in enumerate(self._model.values)
        ]
        return (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rows | list) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<tway.Rows: {len(self)} rows of {len(self._model.names)} parameters>"

    def to_numpy(self, *, positions: bool = False) -> "NDArray[Any]":
        """The values, as numbers if all are of one such type, else as objects; or `positions`."""
        import numpy

        cells = numpy.frombuffer(self._cells, numpy.int32).reshape(-1, len(self._model.names))
        if positions:
            return cells
        every = [value for values in self._model.values for value in [None, *values]]
        kinds = {type(value) for values in self._model.values for value in values}
        if kinds in ({int}, {float}, {bool}):
            table = numpy.array(
                [kinds.copy().pop()() if value is None else value for value in every]
            )
        else:
            table = numpy.fromiter(every, object)
        starts = numpy.cumsum([1] + [len(values) + 1 for values in self._model.values[:-1]])
        found: NDArray[Any] = table[cells + starts]
        return found

    def __array__(
        self, dtype: "DTypeLike | None" = None, copy: bool | None = None
    ) -> "NDArray[Any]":
        return self.to_numpy() if dtype is None else self.to_numpy().astype(dtype)

    def to_text(self, format: str = "csv") -> str:
        """In one of the command's formats, such as csv, excel, json or markdown."""
        return self._model.core.write_rows(self._cells, format)
