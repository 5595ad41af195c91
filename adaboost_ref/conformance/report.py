"""The outcome of a check, as text and as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..library.jsonform import Json
from .diagnosis import Finding
from .fault import Fault
from .replay import Case

SHOWN = 10  # of the vectors that fail for an unknown cause


@dataclass(frozen=True)
class Report:
    """True if all is well, so that `assert report, str(report)` makes a test."""

    outcomes: dict[str, str]  # by id: passed, failed, known, unsupported or unanswered
    findings: list[Finding]
    problems: list[str]  # faults of the run itself, such as a crash
    rerun: str  # a command with {id} in it

    @property
    def ok(self) -> bool:
        return not (self.findings or self.problems)

    def __bool__(self) -> bool:
        return self.ok

    def json(self) -> Json:
        counts = Counter(self.outcomes.values())
        kinds = ("passed", "failed", "known", "unsupported", "unanswered")
        findings = [
            {
                "mistake": finding.mistake or None,
                "explanation": " ".join(finding.explanation()) or None,
                "failures": [
                    {"id": c.vector["id"], **fault.json()} for c, fault in finding.failures
                ],
            }
            for finding in self.findings
        ]
        totals = {kind: counts[kind] for kind in kinds}
        return {
            "ok": self.ok,
            **totals,
            "problems": self.problems,
            "findings": findings,
            "vectors": self.outcomes,
        }

    def __str__(self) -> str:
        parts = list(map(self._paragraph, self.findings))
        *named, last = self.findings or [Finding([])]
        if not last.mistake and len(last.failures) < sum(len(each.failures) for each in named):
            parts[-1] = f"Perhaps as a side effect, it fails {_listed(last.failures)}"
        parts += [f"FAIL {problem}" for problem in self.problems]
        counts = Counter(self.outcomes.values())
        summary = [f"{counts[kind]} {kind}" for kind in ("passed", "failed")]
        summary += [f"{n} {kind}" for kind, n in counts.items() if kind not in ("passed", "failed")]
        skipped = Counter(i.split("/")[0] for i, o in self.outcomes.items() if o == "unsupported")
        if skipped:
            parts.append("Unsupported: " + ", ".join(f"{n} in {g}/" for g, n in skipped.items()))
        return "\n\n".join([*parts, ", ".join(summary)])

    __repr__ = __str__  # what pytest shows when the assertion fails

    def _paragraph(self, finding: Finding) -> str:
        (case, fault), *others = finding.failures
        lines = [f"FAIL {case.vector['id']}{fault.place()}", *fault.lines(), *finding.explanation()]
        if not finding.mistake:
            lines.append(
                "This is no mistake that the checker knows. What the failing vectors test:"
            )
            lines += [
                f"  {c.vector['id']}: {c.vector['purpose']}" for c, _ in finding.failures[:SHOWN]
            ]
            if len(others) >= SHOWN:
                lines.append(f"  and {len(others) + 1 - SHOWN} more")
        elif others:
            lines.append(f"The same mistake fails {_listed(others)}")
        lines.append(finding.citation())
        lines.append("Rerun: " + self.rerun.replace("{id}", case.vector["id"], 1))
        return "\n  ".join(lines)


def _listed(failures: Sequence[tuple[Case, Fault]]) -> str:
    ids = [case.vector["id"] for case, _ in failures]
    shown = ids if len(ids) <= 3 else [*ids[:3], "..."]
    return f"{len(ids)} more: {', '.join(shown)}"
