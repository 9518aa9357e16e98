"""Turns outcomes into Markdown."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from .metrics import METRICS
from .runner import Outcome
from .suites import Case, Suite, Total


def figure(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if isinstance(value, int) or value >= 100 else f"{value:.3g}"


def label(case: Case, suite: Suite) -> str:
    """The name, with the form or the effort where the suite has the same model in several."""
    namesakes = [other for other in suite.cases if other.name == case.name]
    if len(namesakes) == 1:
        return case.name
    if any(other.model != case.model for other in namesakes):
        return f"{case.name}, {Path(case.model).suffix}"
    return f"{case.name}, {'default effort' if case.effort is None else f'effort {case.effort}'}"


def goal_remarks(outcome: Outcome) -> Iterator[str]:
    """One for each goal that is missed or could not be measured."""
    case = outcome.case
    goals = [(name, "at most", bound) for name, bound in case.at_most.items()]
    goals += [(name, "at least", bound) for name, bound in case.at_least.items()]
    if case.target_rows is not None:
        goals.append(("rows", "at most", case.target_rows))
    for name, relation, bound in goals:
        metric = METRICS[name]
        value = metric.of(outcome)
        if value is None:
            yield f"not measured: {metric.heading}"
        elif value > bound if relation == "at most" else value < bound:
            yield f"**missed**: {metric.heading} {relation} {figure(bound)}"


def status(outcome: Outcome) -> str:
    remarks = [f"**FAILED**: {fault}" for fault in outcome.faults] or list(goal_remarks(outcome))
    if "fault" in outcome.peer:
        remarks.append(f"peer: {outcome.peer['fault']}")
    return "; ".join(remarks).replace("|", "/") or "ok"


def total_line(total: Total, suite: Suite, outcomes: list[Outcome]) -> str | None:
    all_cases = len(suite.absent) + sum(total.takes(case) for case in suite.cases)
    outcomes = [outcome for outcome in outcomes if total.takes(outcome.case)]
    names = [name for name in (total.geometric_mean, total.sum, total.over) if name]
    rows = [[METRICS[name].of(outcome) for name in names] for outcome in outcomes]
    whole = [[value for value in row if value is not None] for row in rows if None not in row]
    if not whole:
        return None
    headings = [METRICS[name].heading for name in names]
    if total.geometric_mean:
        value = statistics.geometric_mean(row[0] for row in whole)
        text = f"Geometric mean of {headings[0]}: {value:.4g}"
    elif total.over is None:
        value = sum(row[0] for row in whole)
        text = f"{headings[0]}, in sum: {figure(value)}"
    else:
        top, bottom = (sum(column) for column in zip(*whole, strict=True))
        value = top / bottom
        text = f"{headings[0]} over {headings[1]} in sum: "
        text += f"{figure(top)} / {figure(bottom)} = {value:.3f}"
    if total.strength:
        text = f"At strength {total.strength}. {text}"
    if len(whole) < all_cases:
        return f"{text}, on {len(whole)} of {all_cases} cases."
    if total.at_least is not None:
        text += (
            f" (at least {total.at_least}: {'met' if value >= total.at_least else '**missed**'})"
        )
    if total.at_most is not None:
        text += f" (at most {total.at_most}: {'met' if value <= total.at_most else '**missed**'})"
    return f"{text}."


def table(suite: Suite, outcomes: list[Outcome]) -> str:
    """Leaves out the columns that nothing was measured for."""
    metrics = [METRICS[name] for name in suite.columns]
    metrics = [m for m in metrics if any(m.of(outcome) is not None for outcome in outcomes)]
    rows = [
        ["Case", *(metric.heading for metric in metrics), "Status"],
        ["---", *("---:" for _ in metrics), "---"],
    ]
    for outcome in outcomes:
        figures = (figure(metric.of(outcome)) for metric in metrics)
        rows.append([label(outcome.case, suite), *figures, status(outcome)])
    parts = [f"## {suite.title}", "\n".join(f"| {' | '.join(row)} |" for row in rows)]
    parts += filter(None, (total_line(total, suite, outcomes) for total in suite.totals))
    return "\n\n".join(parts)
