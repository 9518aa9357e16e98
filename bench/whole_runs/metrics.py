"""The figures that a suite can put in a column, a goal or a total."""

from collections.abc import Callable
from dataclasses import dataclass

from .runner import Outcome
from .store import Record


@dataclass(frozen=True)
class Metric:
    heading: str
    compute: Callable[[Outcome], float | None]

    def of(self, outcome: Outcome) -> float | None:
        """None where a run that it needs failed, was not asked for, or took no time."""
        try:
            return self.compute(outcome)
        except (KeyError, ZeroDivisionError):
            return None


def shrink_seconds(run: Record) -> float:
    return float(run.get("seconds", run["wall_seconds"]) - run.get("first_seconds", 0))


def move_rate(run: Record) -> float:
    return float(run["moves"] / shrink_seconds(run))


def over_peer(outcome: Outcome) -> float:
    return float(outcome.peer["wall_seconds"] / outcome.own["wall_seconds"])


def over_published(outcome: Outcome) -> float:
    return float(outcome.own["rows"] / outcome.case.known["published_rows"])


METRICS = {
    "rows": Metric("Rows", lambda o: o.own["rows"]),
    "first_rows": Metric("First rows", lambda o: o.own["first_rows"]),
    "lower_bound": Metric("Lower bound", lambda o: o.own["lower_bound"]),
    "seconds": Metric("Wall s", lambda o: o.own["wall_seconds"]),
    "first_seconds": Metric("First s", lambda o: o.own["first_seconds"]),
    "cpu_seconds": Metric("CPU s", lambda o: o.own["cpu_seconds"]),
    "megabytes": Metric("Peak MB", lambda o: round(o.own["megabytes"])),
    "move_rate": Metric("Moves/s", lambda o: move_rate(o.own)),
    "target_rows": Metric("Target", lambda o: o.case.target_rows),
    "published_rows": Metric("Published", lambda o: o.case.known["published_rows"]),
    "over_published": Metric("Rows / published", over_published),
    "no_larger": Metric("No larger", lambda o: int(over_published(o) <= 1)),
    "smaller": Metric("Smaller", lambda o: int(over_published(o) < 1)),
    "cagen_rows": Metric("CAgen rows", lambda o: o.case.known["cagen_rows"]),
    "over_cagen": Metric("Speed / CAgen's", lambda o: over_peer(o) * o.case.known["cagen_factor"]),
    "peer_rows": Metric("Peer rows", lambda o: o.peer["rows"]),
    "peer_seconds": Metric("Peer s", lambda o: o.peer["wall_seconds"]),
    "peer_move_rate": Metric("Peer moves/s", lambda o: move_rate(o.peer)),
    "over_peer": Metric("Speed / peer's", over_peer),
    "moves_over_peer": Metric("Moves / peer's", lambda o: move_rate(o.own) / move_rate(o.peer)),
    "simd_targets": Metric("Instruction sets with the same bytes", lambda o: o.own["simd_targets"]),
    "speedup": Metric("Speed-up", lambda o: o.own["wall_seconds"] / o.threaded["wall_seconds"]),
    "grow_speedup": Metric(
        "Grow speed-up", lambda o: o.own["first_seconds"] / o.threaded["first_seconds"]
    ),
    "shrink_speedup": Metric(
        "Shrink speed-up", lambda o: shrink_seconds(o.own) / shrink_seconds(o.threaded)
    ),
}
