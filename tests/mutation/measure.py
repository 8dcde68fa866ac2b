"""Measures how many real shape failures the checker finds in mutants of the corpus."""

import argparse
import re
import sys
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import mutants
import real_run

from shapecheck._codes import CODES
from shapecheck._engine.driver.session import Session, Unit


class Error(NamedTuple):
    file: str
    line: int
    code: str
    message: str


@dataclass
class Tally:
    """The lists hold one description for each case."""

    caught: int = 0
    ran: int = 0
    set_aside: list = field(default_factory=list)
    elsewhere: list = field(default_factory=list)
    missed: list = field(default_factory=list)
    false_alarms: list = field(default_factory=list)
    bad_originals: list = field(default_factory=list)

    @property
    def broken(self):
        return self.caught + len(self.elsewhere) + len(self.missed)

    @property
    def share(self):
        return self.caught / max(self.broken, 1)


@cache
def _script_checker():
    return Session(sys.path)


def errors_in(program):
    if len(program.files) == 1:
        reports = {
            "main.py": _script_checker().check(
                Unit("main.py", "main", text=program.files["main.py"])
            )
        }
    else:
        with real_run.on_disk(program) as folder:
            # A checker keeps the files it has imported, so each package needs its own.
            checker = Session(sys.path)
            reports = {
                name: checker.check(Unit(str(folder / name), _module_name(name), (str(folder),)))
                for name in program.files
            }
    return [
        Error(name, found.span.line, found.code, found.message)
        for name, report in reports.items()
        for found in report.findings
        if CODES[found.code].is_mistake and found.code not in ("shape-broadcast", "shape-scramble")
    ]


def _module_name(file):
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def _describe(title, outcome, errors):
    lines = [title]
    if outcome.error:
        file, line = outcome.lines[-1] if outcome.lines else ("?", 0)
        lines.append(f"real: {file}:{line}: {outcome.error}")
    lines += [f"checker: {e.file}:{e.line}: {e.message} [{e.code}]" for e in errors]
    return "\n    ".join(lines)


def measure(seed=0, per_program=8, only="", cache_folder=None):
    tally = Tally()
    for program in mutants.programs():
        if not re.search(only, program.name):
            continue
        outcome, errors = real_run.outcome(program, cache_folder), errors_in(program)
        if outcome.kind != "ran" or errors:
            # Its mutants would only repeat the fault.
            tally.bad_originals.append(_describe(program.name, outcome, errors))
            continue
        for mutant in mutants.sample(program, seed, per_program):
            _count(tally, mutant, real_run.outcome(mutant.program, cache_folder))
    return tally


def _count(tally, mutant, outcome):
    errors = [] if outcome.kind == "other" else errors_in(mutant.program)
    text = _describe(f"{mutant.program.name} {mutant.change}", outcome, errors)
    findings = [error for error in errors if error.code != "shape-internal"]
    if outcome.kind == "other":
        tally.set_aside.append(text)
    elif outcome.kind == "ran":
        tally.ran += 1
        if errors:
            tally.false_alarms.append(text)
    elif any((error.file, error.line) in outcome.lines for error in findings):
        tally.caught += 1
    else:
        (tally.elsewhere if findings else tally.missed).append(text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--per-program", type=int, default=8, metavar="N")
    parser.add_argument("--only", default="", metavar="RE", help="programs whose name matches")
    parser.add_argument("--show", action="store_true", help="list each miss and false alarm")
    parser.add_argument("--cache", metavar="FOLDER", help="keep real outcomes here; disposable")
    args = parser.parse_args()
    tally = measure(args.seed, args.per_program, args.only, args.cache)
    if args.show:
        for label, cases in [
            ("SET ASIDE", tally.set_aside),
            ("MISSED", tally.missed),
            ("OTHER LINE", tally.elsewhere),
            ("FALSE ALARM", tally.false_alarms),
            ("BAD ORIGINAL", tally.bad_originals),
        ]:
            for case in cases:
                print(label, case)
    anywhere = tally.caught + len(tally.elsewhere)
    print(f"caught on a traceback line: {tally.caught} of {tally.broken} ({tally.share:.1%})")
    print(f"caught on any line: {anywhere} of {tally.broken}")
    print(f"false alarms: {len(tally.false_alarms)} of {tally.ran} mutants that run")
    print(f"set aside, as they fail for another reason: {len(tally.set_aside)}")
    print(f"originals that fail or get an error: {len(tally.bad_originals)}")
    return 1 if tally.false_alarms or tally.bad_originals else 0


if __name__ == "__main__":
    sys.exit(main())
