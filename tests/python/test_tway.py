import enum
import gc
import itertools
import os
import re
import signal
import threading
import weakref
from pathlib import Path

import numpy
import pytest

import tway

ROOT = Path(__file__).parents[2]
SHOP = {"os": ["linux", "mac", "windows"], "cc": ["gcc", "clang", "msvc"], "jobs": [1, 2, 8]}
Colour = enum.Enum("Colour", "RED GREEN")


def pairs_of(rows):
    return {pair for row in rows for pair in itertools.combinations(row.items(), 2)}


def allowed(os, cc, jobs):
    return (cc != "msvc" or os == "windows") and (os != "mac" or jobs < 8)


@pytest.mark.parametrize(
    "constraints",
    [
        ["cc = 'msvc' => os = 'windows'", "os = 'mac' => jobs < 8"],
        allowed,
        lambda row: allowed(**row),
        lambda os, **rest: allowed(os, **rest),
        lambda os, cc, jobs=1, rule=allowed: rule(os, cc, jobs),
        ["os = 'mac' => jobs * 2 < 16", lambda cc, os: cc != "msvc" or os == "windows"],
    ],
)
def test_every_form_of_constraint_gives_the_valid_pairs(constraints):
    every = [dict(zip(SHOP, row, strict=True)) for row in itertools.product(*SHOP.values())]
    rows = tway.generate(SHOP, constraints=constraints)
    assert all(allowed(**row) for row in rows)
    assert pairs_of(rows) == pairs_of(row for row in every if allowed(**row))
    assert tway.verify(SHOP, rows, constraints=constraints)


def test_a_predicate_on_a_wide_row_sees_only_what_it_asks_for():
    model = {f"p{column}": range(4) for column in range(40)}
    rows = tway.generate(model, constraints=lambda row: row["p3"] < row["p30"], effort=0)
    assert len({(row["p3"], row["p30"]) for row in rows}) == 6


def test_values_of_any_type_come_back_as_they_are():
    values = [
        1,
        True,
        1.0,
        "1",
        None,
        "None",
        [],
        {},
        object(),
        len,
        Colour.RED,
        float("nan"),
        2**70,
    ]
    model = {"anything": values, "with blanks": [numpy.int64(1), numpy.int64(2)]}
    rows = tway.generate(model, constraints="[with blanks] > 1")
    assert sorted(id(row["anything"]) for row in rows) == sorted(map(id, values))
    assert tway.verify(model, list(rows), constraints="[with blanks] > 1")


def test_rows_as_a_sequence_an_array_and_text():
    rows = tway.generate({"a": [10, 20], "b": [30, 40, 50]}, seed=3)
    assert (len(rows), rows.lower_bound, rows.complete) == (6, 6, True)
    assert rows[-1] == list(rows)[5] == rows[4:][1]
    assert numpy.asarray(rows).tolist() == [list(row.values()) for row in rows]
    assert rows.to_numpy().dtype.kind == "i"
    assert (rows.to_numpy(positions=True) * 10 + [10, 30] == rows.to_numpy()).all()
    assert tway.generate(SHOP).to_numpy().tolist() == [
        list(r.values()) for r in tway.generate(SHOP)
    ]
    assert rows.to_text().splitlines()[:2] == ["a,b", "{a},{b}".format(**rows[0])]
    assert tway.verify({"a": [10, 20], "b": [30, 40, 50]}, rows.to_numpy())
    with pytest.raises(IndexError):
        rows[6]


def test_model_files_with_more_constraints(tmp_path):
    model = ROOT / "models" / "web-shop.pict"
    rows = tway.generate(model, 3, constraints="Browser != 'Edge'", effort=1)
    assert "Edge" not in {row["Browser"] for row in rows}
    (tmp_path / "rows.csv").write_text(rows.to_text())
    assert tway.verify(model, tmp_path / "rows.csv", 3, constraints="Browser != 'Edge'")
    assert tway.verify(model, rows, 1).missing_examples == [{"Browser": "Edge"}]


def test_verify_names_faults_and_shrink_mends_them():
    rows = [["mac", "msvc", 1], {"os": "linux", "cc": "gcc", "jobs": 2}]
    verdict = tway.verify(SHOP, rows, constraints=allowed)
    assert not verdict
    assert (verdict.covered, list(verdict.invalid_rows)) == (3, [0])
    assert "allowed" in verdict.invalid_rows[0]
    assert tway.verify(SHOP, tway.shrink(SHOP, rows, constraints=allowed), constraints=allowed)


def test_options():
    assert tway.generate(SHOP, include=[{"os": "mac", "jobs": 8}])[0]["jobs"] == 8
    assert not tway.generate(SHOP, max_rows=4).complete
    assert tway.generate("3^9", seed=2, effort=0) != tway.generate("3^9", effort=0)
    assert tway.verify("3^9", tway.generate("3^9", algorithm="ipo", handler="solver"))


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ({"a": "xy", "b": [1]}, {}, "must be a list"),
        ({"a": [], "b": [1]}, {}, "value"),
        (SHOP, {"constraints": "browser = 1"}, "browser"),
        (SHOP, {"constraints": lambda os, cpu: True}, "takes"),
        (SHOP, {"constraints": lambda oss: oss != "mac"}, "'oss', which is not a parameter"),
        (SHOP, {"constraints": ["jobs > 8"]}, "no row is valid.*jobs > 8"),
        (SHOP, {"strength": 4}, "strength"),
        (SHOP, {"seed": -1}, "seed cannot be -1"),
        (SHOP, {"device": "tpu"}, "device cannot be"),
        (SHOP, {"include": [{"os": "dos"}]}, "'dos' is not a value of 'os'"),
        ("absent.pict", {}, "absent.pict"),
    ],
)
def test_bad_input_is_an_error_with_its_cause(model, options, message):
    with pytest.raises(tway.Error, match=message):
        tway.generate(model, **options)


def test_what_a_predicate_raises_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        tway.generate(SHOP, constraints=lambda jobs: 1 / (jobs - 2))


def test_a_predicate_is_freed_with_its_rows():
    def rule(row):
        return row["jobs"] > 1

    watch = weakref.ref(rule)
    tway.generate(SHOP, constraints=rule)
    del rule
    gc.collect()
    assert watch() is None


def test_other_threads_run_meanwhile_and_ctrl_c_ends_a_search():
    timer = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        tway.generate("5^30", 3, time=100_000)
    signal.signal(signal.SIGINT, previous)


@tway.parametrize(
    os=["linux", "mac"],
    colour=Colour,
    threads=[1, 2],
    effort=1,
    constraints="os = 'linux' || threads = 1",
)
def test_parametrize_gives_values_and_readable_ids(request, os, colour, threads):
    assert os == "linux" or threads == 1
    assert request.node.callspec.id == f"os={os}-colour={colour.name}-threads={threads}"


def test_the_guide_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    for page in ("README.md", "docs/python.md"):
        blocks = re.findall(r"```python\n(.*?)```", Path(page).read_text(), re.DOTALL)
        assert blocks
        exec("\n".join(blocks), {})
