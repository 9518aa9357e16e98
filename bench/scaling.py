"""Times each command, reader and writer on an input and on one ten times as large.

    scaling.py TWAY [PATTERN]

It prints CPU seconds and peak memory. `need` is how many times as large the job itself becomes.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

MODEL_FORMATS = ["pict", "acts", "acts-xml", "ctwedge", "casa", "dimacs"]
ARRAY_FORMATS = ["csv", "excel", "json", "jsonl", "markdown", "acts", "casa"]
LIMIT_SECONDS = "30"

Step = tuple[str, list[str]]


def model_of(sizes: list[int], rules: int) -> str:
    """Each rule forbids a pair or a triple of nearby columns' values, never the first ones."""
    draw = random.Random(1)
    names = [[f"v{value}" for value in range(size)] for size in sizes]
    constraints = []
    for _ in range(rules):
        start = draw.randrange(0, len(sizes) - 4, 5)
        columns = draw.sample(range(start, start + 5), draw.choice([2, 3]))
        cells = [f"c{column} = '{draw.choice(names[column][1:])}'" for column in columns]
        constraints.append(f"!({' && '.join(cells)})")
    parameters = [{"name": f"c{column}", "values": of} for column, of in enumerate(names)]
    return json.dumps({"version": 1, "parameters": parameters, "constraints": constraints})


SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "wide: 1,000 and 10,000 columns": (100, lambda n: model_of([2] * 1000 * n, 50 * n)),
    "deep: domains of 100 and 1,000": (100, lambda n: model_of([100 * n] * 2 + [7, 5, 3, 2], 10)),
    "rules: 5,000 and 50,000": (10, lambda n: model_of([40] * 30, 5000 * n)),
    "long: 100,000 and 1,000,000 rows": (10, lambda n: model_of([100 * n, 1000, 3, 3, 2], 0)),
}


def steps() -> Iterator[Step]:
    yield "info", ["info", "m.json"]
    yield "first array", ["m.json", "--effort", "0", "-o", "rows.csv"]
    yield "default effort", ["m.json", "-o", "/dev/null"]
    yield "dont-care", ["m.json", "--effort", "0", "--dont-care", "-o", "/dev/null"]
    yield "max-rows", ["m.json", "--effort", "0", "--max-rows", "20", "-o", "/dev/null"]
    yield "verify", ["verify", "m.json", "rows.csv"]
    yield "verify --report", ["verify", "m.json", "rows.csv", "--report", "report.html"]
    yield "shrink", ["shrink", "m.json", "rows.csv", "--effort", "0", "-o", "/dev/null"]
    yield "include", ["m.json", "--include", "rows.csv", "--effort", "0", "-o", "/dev/null"]
    yield "locate", ["locate", "m.json", "results.csv"]
    for name in MODEL_FORMATS:
        yield f"write {name}", ["convert", "m.json", "--format", name, "-o", f"as-{name}.model"]
        yield f"read {name}", ["convert", f"as-{name}.model", "-o", "/dev/null", "--format", "json"]
    yield "pict", ["pict", "as-pict.model"]
    for name in ARRAY_FORMATS:
        single = ["shrink", "m.json", "-t", "1", "--effort", "0", "--format", name]
        yield f"rows to {name}", [*single, "rows.csv", "-o", "written"]
        yield f"rows from {name}", ["verify", "m.json", "-t", "1", "written"]


def add_results(folder: Path) -> None:
    with (folder / "rows.csv").open() as rows, (folder / "results.csv").open("w") as results:
        for number, line in enumerate(rows):
            outcome = "result" if number == 0 else "fail" if number % 1009 == 7 else "pass"
            results.write(f"{line.rstrip()},{outcome}\n")


def measure(tway: str, words: list[str], folder: Path) -> tuple[float, str]:
    command = ["timeout", "-s", "KILL", "--foreground", LIMIT_SECONDS, tway, *words]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    ending = f", status {os.waitstatus_to_exitcode(status)}" if status else ""
    return seconds, f"{seconds:.2f} s, {usage.ru_maxrss // 1024} MB{ending}"


def main() -> None:
    tway = str(Path(sys.argv[1]).resolve())
    pattern = sys.argv[2] if len(sys.argv) > 2 else ""
    for shape, (need, make) in SHAPES.items():
        chosen = [step for step in steps() if re.search(pattern, f"{shape} {step[0]}")]
        # Only the wide model is binary.
        chosen = [step for step in chosen if "dimacs" not in step[0] or shape.startswith("wide")]
        if not chosen:
            continue
        print(f"\n| {shape}; need {need} | small | large | ratio |\n| --- | --- | --- | ---: |")
        with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
            folders = {1: Path(small), 10: Path(large)}
            for scale, folder in folders.items():
                (folder / "m.json").write_text(make(scale))
                measure(tway, dict(steps())["first array"], folder)
                add_results(folder)
            for name, words in chosen:
                (first, before), (second, after) = (
                    measure(tway, words, f) for f in folders.values()
                )
                print(
                    f"| {name} | {before} | {after} | {second / max(first, 0.001):.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
