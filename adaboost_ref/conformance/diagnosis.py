"""Group failures by their cause, and name a cause only when the numbers confirm it.

A known mistake is confirmed by judging all the replies again as if the spec made that mistake:
failing replies must get further, and no reply to the same op may get less far.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Optional

from ..library.jsonform import Json
from .fault import SECTIONS, Fault
from .judge import judge
from .mistakes import CAUSES, MESSAGES, THEORIES, concerns
from .replay import Case
from .theory import CHOICES, Conventions, Theory

Failure = tuple[Case, Fault]
Verdicts = Sequence[tuple[Case, Optional[Fault]]]
PASSED = (math.inf, math.inf)
THRESHOLD_SIGNS = ("at-values", "equal-values", "midpoint", "finite-constant")  # they come mixed
WEAK_SIGNS = ("stops-early", *THRESHOLD_SIGNS)  # many faults show these once or twice
PLAIN_SIGNS = ("zero-error", "chance", "zero-score")  # plain enough, if most else is right


@dataclass
class Finding:
    """Failures that share a cause. `mistake` is a key of MESSAGES, or empty if it is unknown."""

    failures: list[Failure]
    mistake: str = ""
    convention: Json = field(default_factory=dict)  # what declaring it would change

    def citation(self) -> str:
        case, fault = self.failures[0]
        causes = [section for section, starts in CAUSES.items() if self.mistake.startswith(starts)]
        sections = causes or [SECTIONS[fault.quantity]]
        if not self.mistake and case.vector.get("section", sections[0]) != sections[0]:
            sections.append(case.vector["section"])
        return 'See "' + '" and "'.join(sections) + '" in the spec.'

    def explanation(self) -> list[str]:
        lines = [MESSAGES[self.mistake]] if self.mistake else []
        if options := " ".join(Conventions(**self.convention).options()):
            lines.append(f"If that is intended, say so with {options}.")
        return lines


class Evidence(NamedTuple):
    """The faults that a suspected mistake would remove, put off, or alter in some other way."""

    mistake: str
    changes: Json
    removed: set[Fault]
    put_off: set[Fault]
    altered: set[Fault]


def diagnose(
    verdicts: Verdicts, theory: Theory, known: Sequence[tuple[str, Json]] = THEORIES
) -> list[Finding]:
    left = [(case, fault) for case, fault in verdicts if fault]
    findings = []

    def take(faults: set[Fault], mistake: str, convention: Json) -> None:
        if failures := [pair for pair in left if pair[1] in faults]:
            findings.append(Finding(failures, mistake, convention))
            left[:] = [pair for pair in left if pair[1] not in faults]

    def signed(*signs: str) -> set[Fault]:
        return {fault for _, fault in left if fault.sign in signs}

    suspects = [_weigh(verdicts, theory, *each) for each in known if left]
    while best := _confirmed(suspects, {fault for _, fault in left}):
        convention = best.changes if best.changes.keys() <= CHOICES.keys() else {}
        take(best.removed | best.put_off | best.altered, best.mistake, convention)
    take(signed("accepts-invalid"), "accepts-invalid", {})
    passed = [case for case, fault in verdicts if not fault and "result" in case.reply]
    if _only_those_fail(_has_other_labels, left, passed):
        take({fault for _, fault in left}, "labels", {})
    for sign, count in Counter(fault.sign for _, fault in left).most_common():
        # A sign that is rarer than the unexplained failures may be one more effect of their cause.
        enough = count >= len(signed("")) and (count >= 3 or sign not in WEAK_SIGNS)
        if sign and (enough or (sign in PLAIN_SIGNS and count > 1 and len(passed) > len(left))):
            take(signed(*THRESHOLD_SIGNS) if sign in THRESHOLD_SIGNS else signed(sign), sign, {})
    findings.sort(key=lambda finding: finding.mistake == "accepts-invalid")
    if left:
        findings.append(Finding(left))
    return findings


def _weigh(verdicts: Verdicts, theory: Theory, mistake: str, changes: Json) -> Evidence:
    suspect = replace(theory, **changes)
    evidence = Evidence(mistake, changes, set(), set(), set())
    for op in {case.vector["op"] for case, fault in verdicts if fault}:
        found = Evidence(mistake, changes, set(), set(), set())
        for case, fault in verdicts:
            if case.vector["op"] == op and concerns(mistake, op, case.vector["input"]):
                after = judge(case, suspect)
                before, now = (each.progress() if each else PASSED for each in (fault, after))
                broke_down = after and after.quantity == "reply" and now <= before
                if fault and broke_down:
                    if fault.quantity != "reply":
                        found.altered.add(fault)
                elif now < before:
                    break
                elif fault and not after:
                    found.removed.add(fault)
                elif fault and now > before:
                    found.put_off.add(fault)
                elif fault and after and after.expected != fault.expected:
                    found.altered.add(fault)
        else:
            for all_ops, this_op in zip(evidence[2:], found[2:]):
                all_ops.update(this_op)
    return evidence


def _confirmed(suspects: Sequence[Evidence], faults: set[Fault]) -> Evidence | None:
    """The suspect that explains the most, if that is enough and no other explains as much."""
    scores = [(len(faults & each.removed), len(faults & each.put_off)) for each in suspects]
    removed, put_off = top = max(scores, default=(0, 0))
    if not (removed or put_off >= 5):
        return None
    best, *rivals = [each for each, score in zip(suspects, scores) if score == top]
    unexplained = [f for f in faults - best.removed - best.put_off - best.altered if not f.sign]
    alone = all(best.mistake.startswith(rival.mistake) for rival in rivals)
    return best if alone and removed + put_off > min(len(unexplained), 2) else None


def _has_other_labels(case: Case) -> bool:
    given = case.vector["input"]
    return not all(label in (-1, 1) for label in given.get("y", ()))


def _only_those_fail(
    has: Callable[[Case], bool], left: Sequence[Failure], passed: Sequence[Case]
) -> bool:
    plain_fits = [case for case, _ in left if case.vector["op"] == "fit"]
    others_pass = sum(not has(case) for case in passed) > 2
    return len(plain_fits) > 2 and others_pass and all(has(case) for case, _ in left)
