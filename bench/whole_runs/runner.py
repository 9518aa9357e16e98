"""Measures a case with tway and with a peer, and checks the arrays."""

import json
import re
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import process
from .store import Record, Store, file_hash
from .suites import Case, is_level_spec

REPEAT_BUDGET_SECONDS = 5
"""A case is not repeated after this long: a long run has little noise to remove."""
TIMEOUT_SECONDS = 1800
"""On top of a case's own time."""


@dataclass(frozen=True)
class Peer:
    command: str
    """With {model}, {strength}, {seconds} and {out} to fill in."""
    pattern: re.Pattern[str] | None
    """Its named groups pick figures out of what the peer prints."""

    @property
    def program(self) -> Path | None:
        found = shutil.which(shlex.split(self.command)[0])
        return Path(found) if found else None


@dataclass(frozen=True)
class Outcome:
    case: Case
    own: Record
    threaded: Record
    peer: Record
    """A record is empty if that run was not asked for, and holds only "fault" if it failed."""

    @property
    def faults(self) -> list[str]:
        """Those of tway."""
        return [record["fault"] for record in (self.own, self.threaded) if "fault" in record]


def options_of(**values: object) -> list[str]:
    given = {name: value for name, value in values.items() if value is not None}
    return [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]


def model_key(case: Case) -> list[str]:
    if is_level_spec(case.model):
        return [case.model]
    files = [Path(case.model), Path(case.model).with_suffix(".constraints")]
    return [f"{file.name} {file_hash(file)}" for file in files if file.exists()]


def fastest(
    case: Case, command: list[str], array: Path, figures_of: Callable[[str], Record]
) -> Record:
    """Runs a generator up to `case.repeats` times, and leaves the fastest run's array."""
    kept = array.with_suffix(".best")
    best: Record = {}
    spent = 0.0
    for _ in range(case.repeats):
        array.unlink(missing_ok=True)
        finished = process.run(command, TIMEOUT_SECONDS + (case.seconds or 0))
        if finished.status != 0 or not array.exists():
            return {"fault": f"no array ({finished.complaint})"}
        if not best or finished.seconds < best["wall_seconds"]:
            array.replace(kept)
            best = figures_of(finished.output) | {
                "wall_seconds": finished.seconds,
                "cpu_seconds": finished.cpu_seconds,
                "megabytes": finished.megabytes,
            }
        spent += finished.seconds
        if spent > REPEAT_BUDGET_SECONDS:
            break
    kept.replace(array)
    return best | {"array": array.name, "array_hash": file_hash(array)}


@dataclass(frozen=True)
class Runner:
    tway: Path
    store: Store
    hardware: str
    referee: Path | None
    peer: Peer | None
    extra_options: list[str]
    again: bool

    def measure(self, case: Case) -> Outcome:
        own = self.run_tway(
            case,
            options_of(
                effort=case.effort,
                time=self.seconds_for(case),
                target_rows=case.last_rows,
                threads=case.threads,
            ),
        )
        threaded = self.repeat_on_threads(case, own) if "fault" not in own else {}
        if case.compare_simd and "fault" not in own:
            own = own | self.repeat_on_simd_targets(case, own)
        peer = self.run_peer(case, self.peer) if self.peer and case.peer else {}
        return Outcome(case, own, threaded, peer)

    def seconds_for(self, case: Case) -> float | None:
        if case.first_arrays is None:
            return case.seconds
        first = self.run_unchecked(case, options_of(effort=0, threads=case.threads))
        return max(case.seconds or 0, case.first_arrays * float(first.get("first_seconds", 0)))

    def repeat_on_threads(self, case: Case, own: Record) -> Record:
        if case.compare_threads is None:
            return {}
        work = own["work"] if case.seconds else None
        options = options_of(effort=case.effort, work=work, threads=case.compare_threads)
        threaded = self.run_tway(case, options)
        if "fault" not in threaded and threaded["array_hash"] != own["array_hash"]:
            return {"fault": f"{case.compare_threads} threads gave other rows"}
        return threaded

    def repeat_on_simd_targets(self, case: Case, own: Record) -> Record:
        # The refusal of an unknown instruction set lists those that this processor has.
        refusal = process.run(["env", "TWAY_SIMD=?", str(self.tway), "2^2"], TIMEOUT_SECONDS)
        targets = refusal.complaint.partition("there are:")[2].split()
        for target in targets:
            run = self.run_tway(case, options_of(work=own["work"]), simd=target)
            if run.get("array_hash") != own["array_hash"]:
                return {"fault": run.get("fault", f"{target} gave other rows")}
        return {"simd_targets": len(targets)} if targets else {"fault": refusal.complaint}

    def run_tway(self, case: Case, options: list[str], simd: str | None = None) -> Record:
        return self.checked(case, self.run_unchecked(case, options, simd))

    def run_unchecked(self, case: Case, options: list[str], simd: str | None = None) -> Record:
        options = [f"--strength={case.strength}", *options, *self.extra_options]
        key = ["tway", model_key(case), options, case.repeats, self.hardware, simd]
        array = self.store.path(key, ".csv")
        stats = self.store.path(key, ".stats")
        command = ["env", f"TWAY_SIMD={simd}"] if simd else []
        command += [str(self.tway), "generate", case.model, *options]
        command += options_of(output=array, stats=stats)

        def figures_of(_: str) -> Record:
            figures: Record = json.loads(stats.read_text())
            stats.unlink()
            return figures

        return self.store.remember(
            key, lambda: fastest(case, command, array, figures_of), again=self.again
        )

    def run_peer(self, case: Case, peer: Peer) -> Record:
        assert peer.program is not None
        key = ["peer", model_key(case), case.strength, case.seconds, case.repeats, self.hardware]
        key += [peer.command, file_hash(peer.program), peer.pattern and peer.pattern.pattern]
        array = self.store.path(key, ".csv")
        command = [
            word.format(
                model=case.model, strength=case.strength, seconds=case.seconds or 0, out=array
            )
            for word in shlex.split(peer.command)
        ]

        def figures_of(output: str) -> Record:
            match = peer.pattern.search(output) if peer.pattern else None
            groups = match.groupdict() if match else {}
            return {name: float(text) for name, text in groups.items() if text is not None}

        record = self.store.remember(
            key, lambda: fastest(case, command, array, figures_of), again=self.again
        )
        return self.checked(case, record)

    def checked(self, case: Case, record: Record) -> Record:
        """The record with the verifier's count of its rows, or a fault if its array is refused."""
        if "fault" in record:
            return record
        array = str(self.store.folder / record["array"])
        subject = [model_key(case), case.strength, record["array_hash"]]
        verdict = self.store.remember(["verify", subject], lambda: self.verify(case, array))
        if "fault" in verdict:
            return verdict
        if referee := self.referee:
            key = ["referee", subject, file_hash(referee), case.referee_sample]
            ruling = self.store.remember(key, lambda: ask_referee(referee, case, array))
            if "fault" in ruling:
                return ruling
        return record | verdict

    def verify(self, case: Case, array: str) -> Record:
        command = [str(self.tway), "verify", case.model, array, f"--strength={case.strength}"]
        finished = process.run(command, TIMEOUT_SECONDS)
        rows = re.search(r"^rows: ([\d,]+)$", finished.output, re.MULTILINE)
        if finished.status != 0 or rows is None:
            return {"fault": f"tway verify refused {array} ({finished.complaint})"}
        return {"rows": int(rows[1].replace(",", "")), "verify_seconds": finished.seconds}


def ask_referee(referee: Path, case: Case, array: str) -> Record:
    sample = ["--sample", str(case.referee_sample)] if case.referee_sample else []
    command = [str(referee), case.model, str(case.strength), array, *sample]
    finished = process.run(command, TIMEOUT_SECONDS)
    if finished.status != 0:
        return {"fault": f"the referee refused {array} ({finished.complaint})"}
    return {"referee_seconds": finished.seconds}
