"""A summary of coverage as a table or as JSON."""

from __future__ import annotations

import json

from shapecheck._tools.coverage.counting import Counts
from shapecheck._tools.coverage.summary import Summary

_LOSSES_SHOWN = 10


def as_text(summary: Summary) -> str:
    if not summary.counts.total:
        return "No tensor operators were found"
    named = []
    for file in summary.files:
        named += [(file.path, file.counts), *[(f"  {f.name}", f.counts) for f in file.functions]]
    named.append(("Total", summary.counts))
    columns = ["proved", "assumed", "unknown", *["failed"] * bool(summary.counts.failed)]
    rows = [["File and function", *map(str.title, columns), "Known"]]
    rows += [[name, *[str(getattr(c, key)) for key in columns], c.percent] for name, c in named]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in rows]
    if summary.losses:
        lines += ["", "Where shapes were lost, with the number of operators left unchecked"]
    for loss in summary.losses[:_LOSSES_SHOWN]:
        lines += [f"{loss.operators:5}  {loss.place}: {loss.reason}", f"{'':7}{loss.advice}"]
    if rest := summary.losses[_LOSSES_SHOWN:]:
        blinded = sum(loss.operators for loss in rest)
        lines.append(
            f"{blinded:5}  in {len(rest)} more places, which --output json and --html list"
        )
    return "\n".join(lines)


def as_json(summary: Summary) -> str:
    files = [
        {
            "file": file.path,
            **_counts(file.counts),
            "functions": [
                {"name": name, "line": line, **_counts(counts)}
                for name, line, counts in file.functions
            ],
            "operators": [
                {"line": seen.span.line, "operator": seen.label, "outcome": seen.outcome}
                for seen in file.operators
            ],
        }
        for file in summary.files
    ]
    losses = [
        {"file": loss.path, "line": loss.line, "cause": loss.cause, "reason": loss.reason}
        | {"advice": loss.advice, "operators": loss.operators}
        for loss in summary.losses
    ]
    return json.dumps({**_counts(summary.counts), "files": files, "losses": losses}, indent=2)


def _counts(counts: Counts) -> dict[str, float]:
    return {**counts._asdict(), "percent": round(counts.share, 2)}
