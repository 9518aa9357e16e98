"""Times the Python package against allpairspy, which must be installed, and against the command.

PYTHONPATH=build/python python_speed.py build/tway
"""

import importlib
import subprocess
import sys
import time
from collections.abc import Callable
from typing import TypeVar

import tway

Answer = TypeVar("Answer")


def fastest(work: Callable[[], Answer], repeats: int) -> tuple[float, Answer]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def model_of(sizes: list[int]) -> dict[str, list[int]]:
    return {f"p{column}": list(range(size)) for column, size in enumerate(sizes)}


def against_allpairspy(name: str, sizes: list[int]) -> None:
    peer = importlib.import_module("allpairspy")
    model = model_of(sizes)
    theirs, their_rows = fastest(lambda: list(peer.AllPairs(list(model.values()))), 5)
    ours, rows = fastest(lambda: list(tway.generate(model, effort=0)), 20)
    assert tway.verify(model, rows)
    missed = tway.verify(model, their_rows).missing
    print(
        f"{name}: {len(rows)} rows in {ours * 1e3:.2f} ms; allpairspy {len(their_rows)} rows, "
        f"{missed} pairs missing, in {theirs * 1e3:.0f} ms; {theirs / ours:.0f} times as fast"
    )


def against_the_command(size: int, columns: int, strength: int) -> None:
    model = model_of([size] * columns)
    words = [
        sys.argv[1],
        f"{size}^{columns}",
        "-t",
        str(strength),
        "--effort",
        "0",
        "-o",
        "/dev/null",
    ]
    command, _ = fastest(lambda: subprocess.run(words, check=True, capture_output=True), 3)
    whole, rows = fastest(lambda: tway.generate(model, strength, effort=0), 3)
    dicts, _ = fastest(lambda: list(rows), 3)
    print(
        f"{size}^{columns} at strength {strength}, {len(rows)} rows: the command {command:.2f} s, "
        f"Python {whole:.2f} s ({whole / command - 1:+.1%}), and {dicts:.3f} s to make all dicts"
    )


if __name__ == "__main__":
    against_allpairspy("2^20", [2] * 20)
    against_allpairspy("4^20", [4] * 20)
    against_allpairspy("20 of 2 to 6 values", [2, 3, 4, 5, 6] * 4)
    against_the_command(3, 60, 5)
    against_the_command(15, 12, 4)
    against_the_command(2, 10_000, 2)
