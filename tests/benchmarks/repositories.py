"""Counts the mistakes that shapecheck catches in public repositories, which it reads from clones.

Each line of a file in `cases/` is a program: a `repo`, a `commit`, the `files` to check, any
`annotations` to insert first, and its `cases`. A case has the `error` of its real run or the
address of its report, an `edit` unless the commit has the bug already, and the `lines` that count
unless any does. An edit is `[file, line, start, end, change]`, with columns in bytes. Its change is
the new text, or the columns of a separator whose two sides trade places.

Nothing in a clone is changed, imported or run.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from shlex import quote

CASES = Path(__file__).parent / "cases"
CHECK = [sys.executable, "-m", "shapecheck", "check", "--no-cache", "--output=json"]
# What a check may read. The rest of a repository is mostly data.
SUFFIXES = (".py", ".ipynb", ".json", ".yaml", ".yml", ".toml", ".cfg", ".ini")


def git(clone, *arguments, given=None):
    command = ["git", "-C", clone, *arguments]
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def clone_of(program, clones):
    return clones / program["repo"].replace("/", "+")


def command_to_get(program, clones):
    """The command that brings the program's commit, or None if it is there."""
    clone, commit = clone_of(program, clones), program["commit"]
    address = f"https://github.com/{program['repo']}"
    if not clone.exists():
        return f"git clone {address} {quote(str(clone))}"
    asked = subprocess.run(["git", "-C", clone, "cat-file", "-e", commit], capture_output=True)
    return f"git -C {quote(str(clone))} fetch {address} {commit}" if asked.returncode else None


def check_out(clone, commit, folder):
    """Write the commit's source and configuration files into `folder`."""
    blobs = {}
    for entry in git(clone, "ls-tree", "-rz", commit).split(b"\0")[:-1]:
        details, path = os.fsdecode(entry).split("\t", 1)
        mode, _, blob = details.split()
        # The other modes are links and submodules.
        if mode.startswith("100") and path.endswith(SUFFIXES):
            blobs[folder / path] = blob
    stream = io.BytesIO(git(clone, "cat-file", "--batch", given="\n".join(blobs.values()).encode()))
    for path in blobs:
        size = stream.readline().split()[-1]
        if size == b"missing":
            print(f"{clone} lacks {path.relative_to(folder)}", file=sys.stderr)
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(stream.read(int(size)))
        stream.readline()
    # The searches for settings and imports stop at the top of a repository.
    (folder / ".git").mkdir()


def apply(edit, folder):
    file, number, start, end, change = edit
    lines = (folder / file).read_bytes().splitlines(keepends=True)
    line = lines[number - 1]
    if isinstance(change, str):
        new = change.encode()
    else:
        separator = slice(*change)
        new = line[separator.stop : end] + line[separator] + line[start : separator.start]
    lines[number - 1] = line[:start] + new + line[end:]
    (folder / file).write_bytes(b"".join(lines))


def errors_in(files, folder):
    """The message of each shape error, by `file:line`."""
    done = subprocess.run([*CHECK, *files], cwd=folder, capture_output=True, encoding="utf-8")
    errors = [e for e in map(json.loads, done.stdout.splitlines()) if e["severity"] == "error"]
    codes = [error["code"] or "" for error in errors]
    # Old repositories hold files that no longer parse, and the others are still checked.
    is_complete = done.returncode == bool(errors) or "syntax" in codes
    if not is_complete or "shape-internal" in codes or "Traceback" in done.stderr:
        sys.exit(f"The check of {' '.join(files)} failed:\n{done.stdout}{done.stderr}")
    return {
        f"{error['file']}:{error['line']}": error["message"]
        for error, code in zip(errors, codes, strict=True)
        if code.startswith("shape-")
    }


def errors_after(edit, files, folder):
    path = folder / edit[0]
    original = path.read_bytes()
    apply(edit, folder)
    errors = errors_in(files, folder)
    path.write_bytes(original)
    return errors


def outcomes(program, clone):
    """Yield "caught" or "missed" for each case, and "false alarm" for each error in working code.

    Each comes with its description.
    """
    with tempfile.TemporaryDirectory() as name:
        folder, files = Path(name), program["files"]
        check_out(clone, program["commit"], folder)
        for edit in program.get("annotations", ()):
            apply(edit, folder)
        as_written = errors_in(files, folder)
        if all("edit" in case for case in program["cases"]):
            yield from (("false alarm", f"{at}: {text}") for at, text in as_written.items())
        for case in program["cases"]:
            places = set(as_written)
            if "edit" in case:
                places = set(errors_after(case["edit"], files, folder)) - places
            if "lines" in case:
                places &= set(case["lines"])
            description = f"{case.get('edit') or case['lines']}: {case['error']}"
            yield "caught" if places else "missed", description


def measure(programs, clones, show):
    """One set's figures, in words."""
    counts = Counter()
    for program in programs:
        for outcome, description in outcomes(program, clone_of(program, clones)):
            counts[outcome] += 1
            if show and outcome != "caught":
                print(f"{program['repo']}: {outcome}: {description}", flush=True)
    caught, cases = counts["caught"], counts["caught"] + counts["missed"]
    figures = f"{caught} of {cases} caught ({caught / cases:.0%})"
    if any("edit" in case for program in programs for case in program["cases"]):
        figures += f", errors in working code: {counts['false alarm']}"
    return figures


def main(argv=None, cases=CASES):
    """The status is 2 if a clone is missing. Then the figures are those of the others."""
    sets = sorted(path.stem for path in cases.glob("*.jsonl"))
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path, help="a folder of clones, each named OWNER+NAME")
    parser.add_argument("--set", action="append", choices=sets, help="measure only this set")
    parser.add_argument("--only", default="", metavar="TEXT", help="a part of OWNER/NAME")
    parser.add_argument("--show", action="store_true", help="print each miss and false alarm")
    options = parser.parse_args(argv)
    missing = set()
    for name in options.set or sets:
        listed = map(json.loads, (cases / f"{name}.jsonl").read_bytes().splitlines())
        programs = [program for program in listed if options.only in program["repo"]]
        commands = [command_to_get(program, options.clones) for program in programs]
        missing.update(filter(None, commands))
        present = [p for p, command in zip(programs, commands, strict=True) if not command]
        if present:
            figures = measure(present, options.clones, options.show)
            print(f"{name}, {len(present)} of {len(programs)} programs: {figures}", flush=True)
    if missing:
        print("Not measured, until you run:", *sorted(missing), sep="\n", file=sys.stderr)
    return 2 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
