"""Sets the 21 pairings of `tway compare` against CCAG's published results at strength 2.

    pairings.py TWAY FOLDER_OF_THE_35_MODELS RESULTS [ARGUMENTS FOR COMPARE...]

A second call with the same RESULTS folder runs only what is not finished there.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

# Mean rows and seconds on spins, on bugzilla and on all 35 models, computed from the 30 arrays for
# each pairing and model in the repository GIST-NJU/CCAG. The times are from its authors' hardware.
PUBLISHED = {
    "aetg verify": [(26.6, 0.0932), (24.2, 0.502), (45.39, 6.65)],
    "aetg solver": [(26.9, 2.92), (24.3, 9.45), (45.44, 72.1)],
    "aetg replace": [(27.8, 0.0695), (19.7, 0.405), (40.00, 10)],
    "dda verify": [(25.8, 0.0324), (20.1, 0.159), (39.55, 2.43)],
    "dda solver": [(25.8, 0.61), (20.4, 1.64), (39.50, 13.8)],
    "dda replace": [(27.4, 0.029), (19.0, 0.165), (38.59, 6.55)],
    "ipo verify": [(22.0, 0.003), (19.0, 0.0204), (36.46, 0.348)],
    "ipo solver": [(22.0, 0.0287), (19.0, 0.0652), (36.46, 0.604)],
    "ipo replace": [(24.5, 0.0051), (18.5, 0.0435), (36.87, 4.68)],
    "pso verify": [(27.6, 0.217), (23.1, 1.13), (45.69, 31.1)],
    "pso solver": [(27.9, 6.7), (23.0, 14.3), (45.63, 421)],
    "pso tolerate": [(27.7, 0.201), (23.1, 0.96), (45.22, 16.6)],
    "pso replace": [(28.1, 0.15), (19.4, 0.881), (40.00, 18.7)],
    "sa verify": [(21.3, 4.04), (16.5, 26.6), (41.47, 175)],
    "sa solver": [(21.3, 35.4), (16.5, 62), (41.41, 305)],
    "sa tolerate": [(21.0, 4.27), (16.4, 29.7), (36.76, 232)],
    "sa replace": [(23.6, 1.93), (17.2, 21.6), (36.49, 149)],
    "ts verify": [(19.1, 11.4), (16.0, 0.267), (35.48, 579)],
    "ts solver": [(19.0, 93.2), (16.0, 2.86), (35.63, 747)],
    "ts tolerate": [(19.0, 13.4), (16.0, 0.26), (32.93, 564)],
    "ts replace": [(23.2, 1.2), (16.8, 0.185), (34.41, 526)],
}
MOST_ROWS = 1.02
LEAST_SPEED = 50


def compare(
    tway: str, models: list[Path], runs: int, results: Path, extra: list[str]
) -> list[dict[str, Any]]:
    figures = results / "runs.json"
    command = [tway, "compare", *map(str, models), "--runs", str(runs), "--folder", str(results)]
    subprocess.run([*command, "-o", str(figures), *extra], check=True, stdout=subprocess.DEVNULL)
    return list(json.loads(figures.read_text()))


def cells(runs: list[dict[str, Any]], pairing: str, published: tuple[float, float]) -> list[str]:
    own = [run for run in runs if f"{run['algorithm']} {run['handler']}" == pairing]
    if not own:
        return ["", ""]
    rows = statistics.mean(run["rows"] for run in own)
    speed = published[1] / statistics.mean(run["seconds"] for run in own)
    return [
        f"{rows:.1f} ({rows / published[0] - 1:+.1%})"
        + ", missed" * (rows > MOST_ROWS * published[0]),
        f"{speed:,.0f}" + ", missed" * (speed < LEAST_SPEED),
    ]


def main() -> None:
    tway, folder, results, *extra = sys.argv[1:]
    Path(results).mkdir(parents=True, exist_ok=True)
    sets = [([Path(folder, f"{name}.model")], 5) for name in ("spins", "bugzilla")]
    sets.append((sorted(Path(folder).glob("*.model")), 1))
    measured = [compare(tway, models, runs, Path(results), extra) for models, runs in sets]
    print("| Pairing | spins: rows | speed | bugzilla: rows | speed | All: rows | speed |")
    print("| --- |" + " ---: |" * 6)
    for pairing, published in PUBLISHED.items():
        pairs = zip(measured, published, strict=True)
        row = [cell for runs, theirs in pairs for cell in cells(runs, pairing, theirs)]
        if any(row):
            print(f"| {' | '.join([pairing, *row])} |")


if __name__ == "__main__":
    main()
