"""A second checker of proofs, written from docs/proofs.md in Python's unbounded integers.

    second_checker.py MODEL.json PROOF [MODEL.json PROOF ...]

For each pair it prints the upper bound, or "refused". The tests write the models as JSON, with null
for an infinite score or cost. It leaves out the limits on size, and does not judge optimality.
"""

import itertools
import json
import math
import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

Entry = tuple[int, ...]
Region = tuple[list[int], dict[Entry, int]]
Moves = list[tuple[int, int | None]]
LARGEST = 2**116


def need(condition: bool) -> None:
    if not condition:
        raise ValueError


def capped(score: int) -> int:
    need(score <= LARGEST)
    return max(score, -LARGEST)


def units(number: float, precision: int) -> int:
    need(math.isfinite(number))
    return capped(math.ceil(Fraction(number) * Fraction(2) ** precision))


class FirstRegions:
    def __init__(self, model: dict[str, Any], precision: int) -> None:
        self.precision = precision
        self.states: list[int] = list(model["states"])
        self.regions: list[Region] = [
            (
                [variable],
                {
                    (state,): 0
                    for state in range(count)
                    if [variable, state] not in model["ruled_out"]
                },
            )
            for variable, count in enumerate(self.states)
        ]
        for factor in model["factors"]:
            scope = factor["scope"] if factor["kind"] == "table" else []
            scores = factor["scores"] if factor["kind"] == "table" else [0]
            rows = zip(self.entries(scope), scores)
            self.regions.append((scope, {e: units(s, precision) for e, s in rows if s is not None}))
        for factor in model["factors"]:
            if factor["kind"] not in ("table", "off"):
                self.scope: list[int] = factor["scope"]
                self.order = list(range(len(self.scope)))
                if factor["kind"] != "automaton":
                    self.order.sort(key=self.scope.__getitem__)
                getattr(self, factor["kind"])(factor)

    def entries(self, variables: list[int]) -> Iterable[Entry]:
        return itertools.product(*(range(self.states[variable]) for variable in variables))

    def up(self, score: float | None) -> int | None:
        return None if score is None else units(score, self.precision)

    def pay(self, cost: float | None, times: int) -> int | None:
        if times == 0:
            return 0
        return None if cost is None else capped(times * units(-cost, self.precision))

    def layer(self, variables: list[int], moves: list[tuple[Entry, int, int | None]]) -> list[int]:
        allowed = [(entry, memory, score) for entry, memory, score in moves if score is not None]
        memories = sorted({memory for _, memory, _ in allowed})
        rows: dict[Entry, int] = {}
        for entry, memory, score in allowed:
            key = (*entry, memories.index(memory))
            rows[key] = max(score, rows.get(key, score))
        self.regions.append(([*variables, len(self.states)], rows))
        self.states.append(len(memories))
        return memories

    def chain(
        self,
        starts: Moves,
        step: Callable[[int, int, int], Moves],
        end: Callable[[int], int | None],
    ) -> None:
        memories = self.layer([], [((), memory, score) for memory, score in starts])
        for place, position in enumerate(self.order):
            variables = [len(self.states) - 1, self.scope[position]]
            memories = self.layer(
                variables,
                [
                    ((node, state), memory, score)
                    for node, state in self.entries(variables)
                    for memory, score in step(place, memories[node], state)
                ],
            )
        ends = {(node,): end(memory) for node, memory in enumerate(memories)}
        self.regions.append(
            ([len(self.states) - 1], {e: s for e, s in ends.items() if s is not None})
        )

    def sparse(self, rule: dict[str, Any]) -> None:
        listed = [[entry[position] for position in self.order] for entry in rule["entries"]]

        def step(place: int, first: int, state: int) -> Moves:
            start = listed[first][:place] + [state] if first >= 0 else None
            return [(next((i for i, e in enumerate(listed) if e[: place + 1] == start), -1), 0)]

        self.chain(
            [(0 if listed else -1, 0)],
            step,
            lambda first: self.up(rule["scores"][first] if first >= 0 else rule["otherwise"]),
        )

    def sum(self, rule: dict[str, Any]) -> None:
        weights = [rule["weights"][position] for position in self.order]
        least, most, cost, growth = rule["least"], rule["most"], rule["cost"], rule["growth"]

        def step(place: int, before: int, state: int) -> Moves:
            total = before + weights[place][state]
            low, high = (sum(map(pick, weights[place + 1 :])) for pick in (min, max))
            over, under = max(0, total + low - most), max(0, least - total - high)
            if total + low >= least and total + high <= most:
                return [(least - low, 0)]
            if growth == "linear" or (cost is None and not rule["negated"]):
                return [(total - over + under, self.pay(cost, over + under))]
            return [(most - low + 1 if growth == "fixed" and over + under > 0 else total, 0)]

        def end(total: int) -> int | None:
            apart = max(0, total - most, least - total)
            times = {
                "fixed": int((apart > 0) != rule["negated"]),
                "linear": apart,
                "quadratic": apart**2,
            }
            return self.pay(cost, times[growth])

        self.chain([(0, 0)], step, end)

    def parity(self, rule: dict[str, Any]) -> None:
        self.chain(
            [(int(rule["odd"]), 0)],
            lambda place, odd, state: [((odd + rule["weights"][self.order[place]][state]) % 2, 0)],
            lambda odd: self.pay(rule["cost"], odd),
        )

    def quota(self, rule: dict[str, Any], value: int, least: int, most: int) -> None:
        weights = [[int(own == value) for own in row] for row in rule["values"]]
        self.sum(
            {
                "weights": weights,
                "least": least,
                "most": most,
                "cost": rule["cost"],
                "growth": "linear",
                "negated": False,
            }
        )

    def all_different(self, rule: dict[str, Any]) -> None:
        every = [value for row in rule["values"] for value in row]
        hard = rule["cost"] is None
        needs_all = hard and len(set(every)) == len(self.scope) and min(every, default=-1) >= 0
        for value in sorted(
            {value for value in every if value >= 0 and (needs_all or every.count(value) > 1)}
        ):
            if hard or not rule["pairs"]:
                self.quota(rule, value, int(needs_all), 1)
                continue

            def step(place: int, earlier: int, state: int) -> Moves:
                takes = int(rule["values"][self.order[place]][state] == value)
                return [(earlier + takes, self.pay(rule["cost"], earlier * takes))]

            self.chain([(0, 0)], step, lambda _: 0)

    def cardinality(self, rule: dict[str, Any]) -> None:
        count, quotas = len(self.scope), rule["quotas"]
        digits = {value: (count + 1) ** place for place, (value, _, _) in enumerate(quotas)}
        leasts, mosts = [quota[1] for quota in quotas], [quota[2] for quota in quotas]
        covered = all(value in digits for row in rule["values"] for value in row)
        if rule["cost"] is None or not rule["larger"]:
            ranges = list(zip(leasts, mosts))
        elif sum(leasts) > 0 and (min(mosts) >= count or sum(leasts) >= count):
            ranges = [(least, max(least, count)) for least in leasts]
        elif sum(leasts) == 0 or (sum(mosts) <= count and covered):
            ranges = [(0, most) for most in mosts]
        else:

            def end(memory: int) -> int | None:
                taken = [memory // digit % (count + 1) for digit in digits.values()]
                return self.pay(
                    rule["cost"],
                    max(
                        sum(max(0, a - b) for a, b in zip(leasts, taken)),
                        sum(max(0, a - b) for a, b in zip(taken, mosts)),
                    ),
                )

            self.chain(
                [(0, 0)],
                lambda place, memory, state: [
                    (memory + digits.get(rule["values"][self.order[place]][state], 0), 0)
                ],
                end,
            )
            return
        for value, (least, most) in zip(digits, ranges):
            self.quota(rule, value, least, most)

    def automaton(self, rule: dict[str, Any]) -> None:
        self.chain(
            [(node, self.up(score)) for node, score in enumerate(rule["starts"])],
            lambda _, node, state: [
                (to, self.up(score))
                for start, read, to, score in rule["transitions"]
                if (start, read) == (node, state)
            ],
            lambda node: self.up(rule["ends"][node]),
        )


def best(region: Region) -> Any:
    return max(region[1].values(), default=-math.inf)


def part(variables: list[int], entry: Entry, onto: list[int]) -> Entry:
    return tuple(entry[variables.index(variable)] for variable in onto)


def maxima(region: Region, onto: list[int]) -> dict[Entry, int]:
    rows: dict[Entry, int] = {}
    for entry, score in region[1].items():
        key = part(region[0], entry, onto)
        rows[key] = max(score, rows.get(key, score))
    return rows


class Derivation:
    """Regions are never changed in place, so a waiting branch is a copy of their list."""

    def __init__(self, first: FirstRegions) -> None:
        self.first = first
        self.regions = list(first.regions)
        self.waiting: list[list[Region]] = []
        self.target: Any = -math.inf
        self.set_aside: Any = -math.inf

    def bound(self) -> Any:
        return sum(map(best, self.regions))

    def variables(self, words: list[str]) -> list[int]:
        numbers = [int(word) for word in words]
        need(
            len(set(numbers)) == len(numbers)
            and all(0 <= n < len(self.first.states) for n in numbers)
        )
        return numbers

    def holders(self, words: list[str], shared: list[int]) -> list[int]:
        numbers = [int(word) for word in words]
        need(0 < len(set(numbers)) == len(numbers))
        need(
            all(
                0 <= n < len(self.regions) and set(shared) <= set(self.regions[n][0])
                for n in numbers
            )
        )
        return numbers

    def survives(self, most: Any) -> bool:
        if most <= self.target:
            self.set_aside = max(self.set_aside, most)
        return bool(most > self.target)

    def goal(self, left: list[str], right: list[str]) -> None:
        need(len(left) in (1, 2))
        self.target = sum(units(float(word), self.first.precision) for word in left)

    def region(self, left: list[str], right: list[str]) -> None:
        variables = self.variables(left)
        self.regions.append((variables, dict.fromkeys(self.first.entries(variables), 0)))

    def shift(self, left: list[str], right: list[str]) -> None:
        shared = self.variables(left[2:])
        giver, taker = self.holders(left[:2], shared)
        width = len(shared) + 1
        amounts = {
            tuple(map(int, right[at : at + width - 1])): units(
                float(right[at + width - 1]), self.first.precision
            )
            for at in range(0, len(right), width)
        }
        need(len(amounts) * width == len(right))
        need(all(0 <= s < self.first.states[v] for entry in amounts for v, s in zip(shared, entry)))
        for index, sign in ((giver, -1), (taker, 1)):
            variables, rows = self.regions[index]
            self.regions[index] = (
                variables,
                {
                    e: capped(s + sign * amounts.get(part(variables, e, shared), 0))
                    for e, s in rows.items()
                },
            )

    def prune(self, left: list[str], right: list[str]) -> None:
        shared = self.variables(right)
        before = {index: self.regions[index] for index in self.holders(left, shared)}
        bound = self.bound()
        if bound == -math.inf:
            return
        rest = bound - sum(map(best, before.values()))
        tops = {index: maxima(region, shared) for index, region in before.items()}
        for index, (variables, rows) in before.items():
            others = [top for other, top in tops.items() if other != index]
            self.regions[index] = (
                variables,
                {
                    e: s
                    for e, s in rows.items()
                    if self.survives(
                        rest
                        + s
                        + sum(top.get(part(variables, e, shared), -math.inf) for top in others)
                    )
                },
            )

    def join(self, left: list[str], right: list[str]) -> None:
        eliminated = self.variables(right)
        first, *others = self.holders(left, [])
        variables, rows = self.regions[first]
        self.regions[first] = ([], {(): 0})
        for index in others:
            more, more_rows = self.regions[index]
            self.regions[index] = ([], {(): 0})
            rest = self.bound()
            shared = [v for v in more if v in variables]
            added = [v for v in more if v not in variables]
            sums = {
                a + part(more, b, added): capped(s + t)
                for a, s in rows.items()
                for b, t in more_rows.items()
                if part(variables, a, shared) == part(more, b, shared)
            }
            variables, rows = variables + added, {
                e: s for e, s in sums.items() if self.survives(rest + s)
            }
        kept = [v for v in variables if v not in eliminated]
        self.regions[first] = (kept, maxima((variables, rows), kept))

    def branch(self, left: list[str], right: list[str]) -> None:
        need(len(left) == 2)
        (variable,) = self.variables(left[1:])
        (index,) = self.holders(left[:1], [variable])
        states = [int(word) for word in right]
        need(all(0 <= state < self.first.states[variable] for state in states))
        variables, rows = self.regions[index]
        self.waiting.append(list(self.regions))
        for regions, is_first in ((self.regions, True), (self.waiting[-1], False)):
            regions[index] = (
                variables,
                {
                    e: s
                    for e, s in rows.items()
                    if (e[variables.index(variable)] in states) == is_first
                },
            )

    def close(self) -> bool:
        self.set_aside = max(self.set_aside, self.bound())
        if not self.waiting:
            return False
        self.regions = self.waiting.pop()
        return True


def sharpened(bound: Any, regions: list[Region], step: int) -> Any:
    if bound == -math.inf or bound < sum(min(rows.values()) for _, rows in regions):
        return -math.inf
    if step == 0:
        return bound
    strays = [
        [step // 2 - (best(region) - s + step // 2) % step for s in region[1].values()]
        for region in regions
    ]
    least, most = (sum(map(best, regions)) + sum(map(pick, strays)) for pick in (min, max))
    return bound if bound >= least else min(bound, most + (bound - least) // step * step)


def check(model: dict[str, Any], text: Iterable[str]) -> float:
    lines = (words for line in text if (words := line.split("#")[0].split()))
    need(next(lines) == ["tightrope-proof", "1"])
    (name, precision_text), (other_name, step_text) = next(lines), next(lines)
    precision = int(precision_text)
    need((name, other_name) == ("precision", "step") and abs(precision) <= 1000)
    step = units(float(step_text), precision)
    need(step >= 0)
    derivation = Derivation(FirstRegions(model, precision))
    while True:
        rule, *words = next(lines)
        colon = words.index(":") if ":" in words else len(words)
        if rule == "close" and not words:
            if not derivation.close():
                break
        elif rule == "assignment":
            need(
                len(words) == len(model["states"])
                and all(0 <= int(w) < n for w, n in zip(words, model["states"]))
            )
        else:
            need(
                rule in ("shift", "prune", "join", "branch")
                or (rule in ("goal", "region") and ":" not in words)
            )
            getattr(derivation, rule)(words[:colon], words[colon + 1 :])
    need(next(lines, None) is None)
    bound = sharpened(derivation.set_aside, derivation.first.regions, step)
    if bound == -math.inf:
        return -math.inf
    exact = Fraction(bound) / Fraction(2) ** precision
    upper = float(exact) if float(exact) >= exact else math.nextafter(float(exact), math.inf)
    to_beat = model["to_beat"]
    return -math.inf if to_beat is not None and upper - to_beat <= 2**-52 * abs(to_beat) else upper


def main() -> None:
    for model_file, proof_file in zip(sys.argv[1::2], sys.argv[2::2]):
        with (
            open(model_file, encoding="utf-8") as model,
            open(proof_file, encoding="utf-8") as proof,
        ):
            try:
                print(check(json.load(model), proof))
            except (ValueError, IndexError, StopIteration):
                print("refused")


if __name__ == "__main__":
    main()
