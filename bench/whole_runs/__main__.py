"""The command line of `./dev bench`."""

import argparse
import os
import re
import shlex
import sys
from pathlib import Path

from . import hardware, report
from .runner import Outcome, Peer, Runner
from .store import Store, program_hash
from .suites import ROOT, Case, Suite, load_suites


def executable(text: str) -> Path:
    path = Path(text).resolve()
    if not path.is_file() or not os.access(path, os.X_OK):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return path


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Times whole runs, checks every array, and prints Markdown tables.",
    )
    add = parser.add_argument
    add("--suite", action="append", metavar="NAME", help="only this suite; may be repeated")
    add("--case", type=pattern, metavar="REGEX", help="only cases that match, such as 'gcc t4'")
    add("--quick", action="store_true", help="a subset that takes about ten minutes")
    add("--list", action="store_true", help="print the cases without running them")
    add("--again", action="store_true", help="measure again what this binary has already done")
    add("--referee", type=executable, metavar="EXE", help="also run EXE MODEL STRENGTH ARRAY")
    add("--peer", metavar="COMMAND", help="also time 'EXE {model} {strength} {seconds} {out}'")
    add(
        "--peer-pattern",
        type=pattern,
        metavar="REGEX",
        help="finds the groups moves, first_seconds and seconds in the peer's output",
    )
    add("--options", default="", metavar="TEXT", help="more for tway, as in --options='--seed 2'")
    add("--tway", type=executable, default=str(ROOT / "build/tway"), metavar="EXE")
    add("--corpus", type=Path, default=ROOT.parent / "shared/corpus", metavar="FOLDER")
    add("--suites", type=Path, default=ROOT / "bench/suites.toml", metavar="FILE")
    add("--results", type=Path, default=ROOT / "build/bench-results", metavar="FOLDER")
    return parser


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def select(suites: list[Suite], arguments: argparse.Namespace) -> list[tuple[Suite, list[Case]]]:
    chosen = []
    for suite in suites:
        if arguments.suite and suite.name not in arguments.suite:
            continue
        if suite.absent:
            note(f"{suite.name}: left out, not in {arguments.corpus}: {', '.join(suite.absent)}")
        cases = [case for case in suite.cases if case.quick or not arguments.quick]
        cases = [case for case in cases if not arguments.case or arguments.case.search(case.name)]
        if cases:
            chosen.append((suite, cases))
    return chosen


def run_suite(runner: Runner, suite: Suite, cases: list[Case]) -> list[Outcome]:
    outcomes = []
    for number, case in enumerate(cases, 1):
        outcome = runner.measure(case)
        outcomes.append(outcome)
        rows, seconds = (report.figure(outcome.own.get(key)) for key in ("rows", "wall_seconds"))
        note(
            f"{suite.name} {number}/{len(cases)}: {report.label(case, suite)}: "
            f"{rows} rows, {seconds} s, {report.status(outcome)}"
        )
    print(f"\n{report.table(suite, outcomes)}", flush=True)
    return outcomes


def main() -> int:
    parser = make_parser()
    arguments = parser.parse_args()
    suites = load_suites(arguments.suites, arguments.corpus)
    names = [suite.name for suite in suites]
    if unknown := set(arguments.suite or []) - set(names):
        parser.error(f"no suite named {', '.join(unknown)}; there are {', '.join(names)}")
    peer = Peer(arguments.peer, arguments.peer_pattern) if arguments.peer else None
    if peer and (peer.program is None or "{out}" not in peer.command):
        parser.error("--peer must start with a program and hold {out}")
    chosen = select(suites, arguments)
    if not chosen:
        parser.error("no case matches")
    if arguments.list:
        for suite, cases in chosen:
            print("\n".join(f"{suite.name}: {report.label(case, suite)}" for case in cases))
        return 0

    binary = program_hash(arguments.tway)
    runner = Runner(
        tway=arguments.tway,
        store=Store(arguments.results / binary),
        hardware=hardware.describe(),
        referee=arguments.referee,
        peer=peer,
        extra_options=shlex.split(arguments.options),
        again=arguments.again,
    )
    checkers = "`tway verify` and the referee" if runner.referee else "`tway verify`"
    print(f"Binary {binary} on {runner.hardware}. Arrays are checked by {checkers}.", flush=True)
    outcomes = [outcome for suite, cases in chosen for outcome in run_suite(runner, suite, cases)]
    return 1 if any(outcome.faults for outcome in outcomes) else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        note("interrupted; the same command resumes from here")
        sys.exit(130)
