"""Proposes signatures, checks them in memory, and loosens those that add an error."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from shapecheck._findings import Finding
from shapecheck._tools.annotate.editing import write_signatures
from shapecheck._tools.annotate.evidence import Key
from shapecheck._tools.annotate.inference import Inference
from shapecheck._tools.annotate.outline import Outline
from shapecheck._tools.annotate.proposals import Looseness, Proposal
from shapecheck._tools.annotate.readers import handed_over, scripted, uses_fx
from shapecheck._tools.annotate.spelling import Namespace, Needs, Style, style_of, visible_names
from shapecheck._tools.annotate.workspace import Inspection, Workspace


class Outcome(NamedTuple):
    # That of the annotated files.
    inspection: Inspection
    # The functions that were left as they are, each with the error that its shapes would add.
    refused: dict[Key, Finding]
    # The functions that TorchScript may compile, each with the place that asks for it.
    scripted: dict[ast.AST, str]


def sound_functions(inspection: Inspection, paths: Iterable[str]) -> set[Key]:
    """The functions in `paths` that no error involves: their shapes would set it in stone."""
    errors = [(path, error) for path in inspection.errors for error in inspection.reported(path)]
    found = {(path, n) for path in paths for n in range(len(inspection.outlines[path].functions))}
    return found.difference(*[_involved_in(inspection, path, error) for path, error in errors])


def _involved_in(inspection: Inspection, path: str, error: Finding) -> set[Key]:
    """The functions that hold an error, and those that its lines call."""
    outline, lines = inspection.outlines[path], range(error.span.line, error.span.end_line + 1)
    called = {
        call.callee
        for calls in inspection.evidence.calls.values()
        for call in calls
        if call.site.path == outline.source.path and call.site.span.line in lines
    }
    return called | {(path, number) for number in outline.around_line(error.span.line)}


def annotate(
    workspace: Workspace,
    inspection: Inspection,
    wanted: Collection[Key],
    style: Style | None = None,
    callers: Collection[Key] = (),
) -> Outcome:
    """Annotate the `wanted` functions, in `style` or else in that of their file.

    The shapes of `callers` are inferred too, for what they pass on, but are not written.

    New annotations are evidence for more, so this goes on until a round adds none, which is why a
    second run changes nothing. It ends because a shape, once written, is kept.
    """
    outlines = inspection.outlines
    paths = sorted({path for path, _ in wanted})
    users = workspace.users_of(outlines[path].source for path in paths)
    program = list(dict.fromkeys([*outlines.values(), *users]))
    compiled = scripted(program)
    others = [user for user in program if user not in outlines.values()]
    read_by_others = compiled.keys() | handed_over(program)
    able = {
        (path, number)
        for path in paths
        for number, function in enumerate(outlines[path].functions)
        if function.node not in read_by_others and outlines[path].takes_annotations(function)
    }
    reserved = {path: _names_shared_by_stars(workspace, outlines[path]) for path in paths}
    styles = {path: style or style_of(outlines[path]) for path in paths}
    if uses_fx(program):
        styles = {p: Style.TENSOR if s is Style.ANNOTATED else s for p, s in styles.items()}
    history = _History({}, set())
    known: dict[str, tuple[object, Namespace]] = {}
    while able.intersection(wanted):
        for path in paths:
            if known.get(path, (None,))[0] is not (outline := inspection.outlines[path]):
                known[path] = outline, Namespace(outline, styles[path], reserved[path])
        namespaces = {path: namespace for path, (_, namespace) in known.items()}
        inference = Inference(workspace, inspection, namespaces, others)
        proposals = inference.run(able & {*wanted, *callers})
        proposals = {key: proposal for key, proposal in proposals.items() if key in wanted}
        after = _Round(workspace, inspection, namespaces, proposals, history).run()
        is_final, inspection = after.contents == inspection.contents, after
        # Callers that stay as they are have nothing new to tell in another round.
        if is_final or callers:
            break
    return Outcome(inspection, history.refused, compiled)


def _names_shared_by_stars(workspace: Workspace, outline: Outline) -> set[str]:
    """A new global would overwrite these, in the file itself or in one that star-imports it."""
    source = outline.source
    others = [*workspace.starred_by(source), *workspace.users_of([source], by_star=True)]
    return {name for other in others for name in visible_names(other)}


class _History(NamedTuple):
    refused: dict[Key, Finding]
    # The signatures that have added an error, which a later round need not try again.
    failed: set[object]


class _Round:
    def __init__(
        self,
        workspace: Workspace,
        start: Inspection,
        namespaces: dict[str, Namespace],
        proposals: dict[Key, Proposal],
        history: _History,
    ) -> None:
        self._workspace, self._start, self._namespaces = workspace, start, namespaces
        self._proposals, self._history = proposals, history
        # Each file's last edit and its outcome, since a new attempt changes few files.
        self._edited: dict[str, tuple[object, bytes]] = {}

    def run(self) -> Inspection:
        """Give each function the first signature that neither adds an error nor hides one."""
        # While some files have a new error, only those are checked again.
        failing: set[str] | None = None
        while True:
            for key in self._proposals:
                self._skip_failed(key)
            inspection = self._workspace.inspect(self._contents(), failing)
            suspects = [key for key, proposal in self._proposals.items() if proposal.shapes]
            changes = [
                (found, path, error)
                for found, other in ((inspection, self._start), (self._start, inspection))
                for path, error in _errors_beyond(found, other)
                # An error may now be shown once, where it arises, and no longer at its callers.
                if found is inspection or path not in inspection.deferring
            ]
            if not (changes and suspects) and failing is None:
                return inspection
            failing = {path for _, path, _ in changes if suspects} or None
            blamed = {
                key: error
                for found, path, error in reversed(changes)
                for key in self._blame(found, path, error, suspects)
            }
            for key, error in blamed.items():
                self._loosen(key, error)

    def _loosen(self, key: Key, error: Finding) -> None:
        proposal = self._proposals[key]
        self._history.failed.add((key, *proposal.shapes.items()))
        if error.code not in ("shape-return", "shape-dtype"):
            # The parameters are at fault, with or without the result.
            proposal.looseness = max(proposal.looseness, Looseness.NO_RESULT)
            self._history.failed.add((key, *proposal.shapes.items()))
        self._skip_failed(key)
        if not proposal.shapes:
            self._history.refused.setdefault(key, error)

    def _skip_failed(self, key: Key) -> None:
        proposal = self._proposals[key]
        while proposal.shapes and (key, *proposal.shapes.items()) in self._history.failed:
            proposal.looseness = Looseness(proposal.looseness + 1)

    def _blame(
        self, inspection: Inspection, path: str, error: Finding, suspects: list[Key]
    ) -> list[Key]:
        """The function that the error names, or else the nearest to it that there are."""
        text = " ".join([error.message, *error.notes])
        named = [key for key in suspects if f'"{self._proposals[key].function.title}"' in text]
        around = [(path, n) for n in inspection.outlines[path].around_line(error.span.line)]
        inside = [key for key in around if key in suspects][:1]
        near = [key for key in suspects if key[0] == path]
        if blamed := [key for key in named if key in near] or named or inside:
            return blamed
        involved = _involved_in(inspection, path, error)
        # One annotated method gets its whole class checked more closely.
        functions = self._start.outlines[path].functions
        owners = [functions[number].parent for _, number in around]
        siblings = [key for key in near if functions[key[1]].parent in owners]
        roots: list[Key | None] = [*around] or [None]
        reached = {call.callee for root in roots for call in inspection.evidence.calls[root]}
        called = [[key for key in suspects if key in found] for found in (involved, reached)]
        return called[0] or siblings or called[1] or near or suspects

    def _contents(self) -> dict[str, bytes]:
        contents = dict(self._start.contents)
        for path, namespace in self._namespaces.items():
            needs = Needs()
            signatures = {
                key[1]: _spelled(proposal, namespace, needs)
                for key, proposal in self._proposals.items()
                if key[0] == path and proposal.shapes
            }
            if signatures:
                dim = namespace.name("shapecheck", "Dim", needs) if needs.dims else ""
                dims = [f'{name} = {dim}("{name}")' for name in sorted(needs.dims)]
                edit = signatures, needs.imports, dims
                if path not in self._edited or self._edited[path][0] != edit:
                    self._edited[path] = edit, write_signatures(contents[path], *edit)
                contents[path] = self._edited[path][1]
        return contents


def _spelled(proposal: Proposal, namespace: Namespace, needs: Needs) -> dict[str, str]:
    """The new annotations of one function, by parameter."""
    shapes = {path: shape for path, shape in proposal.shapes.items() if namespace.can_spell(shape)}
    texts = {
        name: template.filled(
            {
                index: namespace.spell(shapes[hole.path], proposal.function, needs)
                if hole.path in shapes
                else hole.plain or namespace.name("typing", "Any", needs)
                for index, hole in enumerate(template.holes)
            },
            lambda: namespace.builtin("tuple", needs),
        )
        for name, template in proposal.templates.items()
        if any(hole.path in shapes for hole in template.holes)
    }
    lazy = {path[0] for path, shape in shapes.items() if not namespace.may_evaluate(shape)}
    return {name: _quoted(text) if name in lazy else text for name, text in texts.items()}


def _quoted(text: str) -> str:
    return repr(text) if "'" in text else '"' + text.replace('"', "'") + '"'


def _errors_beyond(inspection: Inspection, other: Inspection) -> list[tuple[str, Finding]]:
    """The errors that `other` lacks. Lines move, so an error is known by its code and function."""

    def kind(within: Inspection, path: str, error: Finding) -> object:
        return path, error.code, *within.outlines[path].around_line(error.span.line)

    paths = [path for path in inspection.errors if path in other.errors]
    old = Counter(kind(other, path, error) for path in paths for error in other.errors[path])
    errors = [(path, error) for path in paths for error in inspection.errors[path]]
    new = Counter(kind(inspection, *error) for error in errors) - old
    return [error for error in errors if kind(inspection, *error) in new]
