#!/usr/bin/env python3
"""Writes a synthetic model. The same arguments give the same file, and it always has a valid row.

models/synthesize.py casa '2^150 3^20 5^6' --forbidden 40 --seed 1 -o wide.model
models/synthesize.py dimacs 500 --cross 120 --seed 1 -o product-line.cnf
"""

import argparse
import itertools
import random
import re
from collections.abc import Callable
from pathlib import Path

Clause = tuple[int, ...]


class Dice:
    """Draws from `random()` alone, the one method whose sequence Python keeps across versions."""

    def __init__(self, seed: int) -> None:
        self.source = random.Random(seed)

    def chance(self, probability: float) -> bool:
        return self.source.random() < probability

    def below(self, limit: int) -> int:
        return int(self.source.random() * limit)

    def distinct(self, count: int, limit: int) -> list[int]:
        chosen: set[int] = set()
        while len(chosen) < count:
            chosen.add(self.below(limit))
        return sorted(chosen)


def collect(count: int, propose: Callable[[], Clause | None]) -> list[Clause]:
    """Draws until there are `count` different clauses."""
    clauses: dict[Clause, None] = {}
    for _ in range(1000 * count):
        if clause := propose():
            clauses[clause] = None
        if len(clauses) == count:
            break
    if len(clauses) < count:
        raise SystemExit(f"found room for only {len(clauses)} of {count} constraints")
    return list(clauses)


def forbidden_tuples(dice: Dice, sizes: list[int], count: int) -> list[Clause]:
    """Mostly pairs, as in real models. None of them is part of one hidden row."""
    first_value = [0, *itertools.accumulate(sizes)]
    valid_row = {first_value[column] + dice.below(size) for column, size in enumerate(sizes)}

    def propose() -> Clause | None:
        length = 2 if dice.chance(0.8) else 3 + dice.below(2)
        columns = dice.distinct(min(length, len(sizes)), len(sizes))
        values = tuple(first_value[column] + dice.below(sizes[column]) for column in columns)
        return None if valid_row.issuperset(values) else values

    return collect(count, propose)


def feature_tree(dice: Dice, features: int) -> tuple[list[Clause], set[int]]:
    """The clauses of a tree of mandatory, optional, "or" and "one of" groups, and one product."""
    clauses: list[Clause] = [(1,)]
    product = {1}
    leaves = [1]
    placed = 1
    while placed < features:
        parent = leaves.pop(dice.below((len(leaves) + 1) // 2))
        children = list(range(placed + 1, min(placed + 2 + dice.below(6), features) + 1))
        placed = children[-1]
        leaves += children
        clauses += [(-child, parent) for child in children]
        chosen = [child for child in children if dice.chance(0.5)]
        if parent != 1 and dice.chance(0.4):
            clauses.append((-parent, *children))
            chosen = [children[dice.below(len(children))]]
            if dice.chance(0.6):
                clauses += [(-a, -b) for a, b in itertools.combinations(children, 2)]
        else:
            mandatory = [child for child in children if dice.chance(0.2)]
            clauses += [(-parent, child) for child in mandatory]
            chosen += mandatory
        if parent in product:
            product.update(chosen)
    return clauses, product


def cross_constraints(dice: Dice, features: int, product: set[int], count: int) -> list[Clause]:
    """Requirements and exclusions that the product meets, between features low in the tree."""
    lowest = features // 3

    def propose() -> Clause | None:
        a, b = (lowest + 1 + offset for offset in dice.distinct(2, features - lowest))
        clause = (-b, a) if dice.chance(0.7) else (-b, -a)
        return clause if any((abs(x) in product) == (x > 0) for x in clause) else None

    return collect(count, propose)


def write_casa(arguments: argparse.Namespace) -> None:
    sizes = arguments.levels
    tuples = forbidden_tuples(Dice(arguments.seed), sizes, arguments.forbidden)
    arguments.output.write_text(f"2\n{len(sizes)}\n{' '.join(map(str, sizes))}\n")
    clauses = [f"{len(values)}\n{' '.join(f'- {v}' for v in values)}\n" for values in tuples]
    arguments.output.with_suffix(".constraints").write_text(f"{len(clauses)}\n{''.join(clauses)}")


def write_dimacs(arguments: argparse.Namespace) -> None:
    dice, features = Dice(arguments.seed), arguments.features
    clauses, product = feature_tree(dice, features)
    clauses += cross_constraints(dice, features, product, arguments.cross)
    lines = [f"c {number} Feature{number}" for number in range(1, features + 1)]
    lines.append(f"p cnf {features} {len(clauses)}")
    lines += [" ".join(map(str, (*clause, 0))) for clause in clauses]
    arguments.output.write_text("\n".join(lines) + "\n")


def level_spec(text: str) -> list[int]:
    groups = [re.fullmatch(r"([1-9]\d*)(?:\^([1-9]\d*))?", word) for word in text.split()]
    if not groups or None in groups:
        raise argparse.ArgumentTypeError("expected a level spec such as '3^20 2^5'")
    return [int(group[1]) for group in groups if group for _ in range(int(group[2] or 1))]


def at_least(least: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"expected {least} or more")
        return int(text)

    return count


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    formats = parser.add_subparsers(required=True, metavar="casa|dimacs")
    casa = formats.add_parser("casa", help="columns with forbidden tuples")
    casa.add_argument("levels", type=level_spec, help="a level spec such as '3^20 2^5'")
    casa.add_argument("--forbidden", type=at_least(0), default=0, help="how many tuples to forbid")
    casa.set_defaults(write=write_casa)
    dimacs = formats.add_parser("dimacs", help="a feature tree with cross-tree constraints")
    dimacs.add_argument("features", type=at_least(2))
    dimacs.add_argument("--cross", type=at_least(0), default=0, help="how many such constraints")
    dimacs.set_defaults(write=write_dimacs)
    for command in (casa, dimacs):
        command.add_argument("--seed", type=int, default=1)
        command.add_argument("-o", "--output", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.write(arguments)


if __name__ == "__main__":
    main()
