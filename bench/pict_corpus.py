"""Runs `tway pict` on a corpus of PICT models, and checks every exit status and every array.

The corpus folder holds expected.csv, PICT's own test models in microsoft/, and more in users/.
With --reference, it also checks that no array has more rows than that build of PICT gives, unless
that one is incomplete.
"""

import argparse
import csv
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

STATUSES = {
    "SUCCESS": 0,
    "BAD_OPTION": 3,
    "BAD_MODEL": 4,
    "BAD_CONSTRAINTS": 5,
    "BAD_ROWSEED_FILE": 6,
}

# The deliberate differences of docs/pict.md. PICT skips a constraint with an unknown parameter.
UNKNOWN_PARAMETER = {"cons037.txt", "cons038.txt"}
UNKNOWN_IF_CASE_MATTERS = {"modl019.txt"} | {
    f"cons{number:03}.txt" for number in (70, 72, 103, 104, 105, 109, 110)
}

# Tabs within names or values, and blank names, make the text output ambiguous.
CHECKED_AS_JSON = {"arg003.txt", "arg005.txt", "para001.txt", "para016.txt"}
# Two values share an alias, so no output can say which is meant.
NOT_READABLE = {"seed002.txt"}
# These are arrays with the extension of a model, and PICT refuses them too.
NOT_MODELS = {"puzzledb_key.pict", "puzzledb_store.pict", "sqltest_data_type.pict"}
REFERENCE_CPU_SECONDS = 10


@dataclass(frozen=True)
class Case:
    folder: Path
    model: str
    options: tuple[str, ...]
    status: int

    def __str__(self) -> str:
        return shlex.join([f"{self.folder.name}/{self.model}", *self.options])

    def has_option(self, letters: str) -> bool:
        return any(option[1].lower() in letters for option in self.options)

    def expected_status(self) -> int:
        names_unknown_parameter = self.model in UNKNOWN_PARAMETER or (
            self.model in UNKNOWN_IF_CASE_MATTERS and self.has_option("c")
        )
        return STATUSES["BAD_CONSTRAINTS"] if names_unknown_parameter else self.status

    def run(self, *program: str | Path, extra: str = "") -> subprocess.CompletedProcess[bytes]:
        words = [word for word in (*program, self.model, *self.options, extra) if word]
        return subprocess.run(words, cwd=self.folder, capture_output=True, check=False)


@dataclass(frozen=True)
class Outcome:
    fault: str = ""
    rows: int = 0
    reference_rows: int = 0


def load_cases(corpus: Path) -> list[Case]:
    with (corpus / "expected.csv").open(newline="", encoding="utf-8") as table:
        cases = [
            Case(
                corpus / "microsoft" / line["folder"],
                line["model"],
                tuple(shlex.split(line["options"])),
                STATUSES[line["expected"]],
            )
            for line in csv.DictReader(table)
        ]
    users = sorted((corpus / "users").glob("*.pict"))
    return cases + [
        Case(model.parent, model.name, (), STATUSES["BAD_MODEL"] if model.name in NOT_MODELS else 0)
        for model in users
    ]


def verify(case: Case, program: Path, array: bytes) -> str:
    """Returns what is wrong with the array, if anything."""
    options = [
        option.replace(" ", "space").replace("\t", "tab")
        for option in case.options
        if option[1].lower() != "r"
    ]
    words: list[str | Path] = [program, "verify", case.model, "-", "--threads", "1"]
    words += ["--encoding", "windows-1252", "--pict", " ".join(options) or " "]
    done = subprocess.run(words, cwd=case.folder, input=array, capture_output=True, check=False)
    return (done.stderr + done.stdout).decode(errors="replace") if done.returncode else ""


def check(case: Case, program: Path, reference: Path | None) -> Outcome:
    expected = case.expected_status()
    done = case.run(program, "pict")
    if done.returncode != expected:
        message = done.stderr.decode(errors="replace")
        return Outcome(f"exit status {done.returncode}, expected {expected}\n{message}")
    # Statistics and previews are no covering arrays.
    if done.returncode != 0 or case.has_option("sp"):
        return Outcome()
    array = case.run(program, "pict", extra="/f:json") if case.model in CHECKED_AS_JSON else done
    if case.model not in NOT_READABLE and (fault := verify(case, program, array.stdout)):
        return Outcome(f"the array does not verify\n{fault}")
    if reference is None:
        return Outcome()
    theirs = case.run("prlimit", f"--cpu={REFERENCE_CPU_SECONDS}", reference)
    if theirs.returncode != 0:
        return Outcome()
    rows, reference_rows = (run.stdout.count(b"\n") - 1 for run in (done, theirs))
    if rows > reference_rows and verify(case, program, theirs.stdout):
        print(f"{case}: {rows} rows; PICT's {reference_rows} miss tuples or seeds")
        return Outcome()
    fault = f"{rows} rows, but PICT gives {reference_rows}" if rows > reference_rows else ""
    return Outcome(fault, rows, reference_rows)


def absolute(text: str) -> Path:
    return Path(text).resolve()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=absolute, help="the tway to check")
    parser.add_argument("corpus", type=absolute)
    parser.add_argument("--reference", type=absolute, metavar="PICT", help="a build of PICT")
    parser.add_argument("--case", default="", metavar="REGEX", help="only cases that match")
    parser.add_argument("--jobs", type=int, default=1, metavar="N")
    given = parser.parse_args()

    cases = [case for case in load_cases(given.corpus) if re.search(given.case, str(case))]
    outcomes = []
    with ThreadPoolExecutor(given.jobs) as pool:
        checked = pool.map(lambda case: check(case, given.program, given.reference), cases)
        for case, outcome in zip(cases, checked, strict=True):
            outcomes.append(outcome)
            if outcome.fault:
                print(f"{case}: {outcome.fault.rstrip()}", flush=True)

    faults = sum(bool(outcome.fault) for outcome in outcomes)
    print(f"{len(cases)} cases, {faults} failed")
    if compared := [outcome for outcome in outcomes if outcome.reference_rows]:
        fewer = sum(outcome.rows < outcome.reference_rows for outcome in compared)
        rows = sum(outcome.rows for outcome in compared)
        reference_rows = sum(outcome.reference_rows for outcome in compared)
        print(f"{len(compared)} compared, {fewer} smaller; {rows} rows against {reference_rows}")
    return 1 if faults or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
