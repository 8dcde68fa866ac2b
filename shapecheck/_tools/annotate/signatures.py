"""Proposes signatures, checks them in memory, and loosens those that add an error."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from shapecheck._findings import Finding
from shapecheck._tools.annotate.editing import write_signatures
from shapecheck._tools.annotate.evidence import Key
from shapecheck._tools.annotate.outline import handed_over, scripted, words_in_annotations
from shapecheck._tools.annotate.proposals import Looseness, Proposal
from shapecheck._tools.annotate.spelling import Namespace, Needs, visible_names
from shapecheck._tools.annotate.workspace import Survey, Workspace

_FOR_RESULTS = (Looseness.APART, Looseness.RANK_ONLY, Looseness.NO_DTYPE, Looseness.NOTHING)


def involved_in(survey: Survey, path: str, error: Finding) -> set[Key]:
    """The functions that hold an error, and those that its lines call."""
    outline, lines = survey.outlines[path], range(error.span.line, error.span.end_line + 1)
    called = {
        key
        for key, calls in survey.evidence.calls.items()
        for call in calls
        if call.site and call.site.module == outline.source.name and call.site.line in lines
    }
    return called | {(path, number) for number in outline.around_line(error.span.line)}


def annotate(
    workspace: Workspace, survey: Survey, editable: Collection[str], spared: Collection[Key]
) -> Survey:
    """Gives the survey of the annotated files, in which the `spared` functions are unchanged.

    New annotations are evidence for more, so this goes on until a round adds none, which is why a
    second run changes nothing. It ends because a shape, once written, is kept.
    """
    while True:
        after = _Round(workspace, survey, editable, spared).run()
        if after.contents == survey.contents:
            return survey
        survey = after


class _Round:
    def __init__(
        self,
        workspace: Workspace,
        start: Survey,
        editable: Collection[str],
        spared: Collection[Key],
    ) -> None:
        self._workspace, self._start = workspace, start
        # Each file's last edit and its outcome, since a new attempt changes few files.
        self._edited: dict[str, tuple[object, bytes]] = {}
        outlines = start.outlines
        read_by_others = scripted(outlines.values()) | handed_over(outlines.values())
        self._namespaces = {
            path: Namespace(outlines[path], self._names_of_star_importers(path))
            for path in editable
        }
        self._proposals = {
            (path, number): Proposal(
                (path, number), outlines[path], start.evidence, self._namespaces[path].constants
            )
            for path in editable
            for number, function in enumerate(outlines[path].functions)
            if function.node not in read_by_others and (path, number) not in spared
            if outlines[path].takes_annotations(function)
        }

    def run(self) -> Survey:
        proposals = self._proposals
        # A check on sizes that are all unknown shows what each body requires of them.
        for proposal in proposals.values():
            proposal.shape_parameters(Looseness.RANK_ONLY, lambda name: True, None)
        required = self._survey().evidence.own
        for proposal in proposals.values():
            proposal.shapes = {}

        def shape_parameters(key: Key, looseness: Looseness) -> None:
            proposals[key].shape_parameters(looseness, self._is_free(key), required.get(key))

        evidence = self._settle(shape_parameters, list(Looseness)).evidence
        return self._settle(lambda key, n: proposals[key].shape_result(n, evidence), _FOR_RESULTS)

    def _settle(
        self, shape: Callable[[Key, Looseness], None], steps: Sequence[Looseness]
    ) -> Survey:
        """Give each function the first of `steps` that neither adds an error nor hides one."""
        proposals = self._proposals
        before = {key: {**proposal.shapes} for key, proposal in proposals.items()}
        left = {key: list(steps) for key in proposals}
        blamed: Iterable[Key] = proposals
        while True:
            for key in blamed:
                failed = proposals[key].shapes
                while left[key] and proposals[key].shapes == failed:
                    shape(key, left[key].pop(0))
            survey = self._survey()
            suspects = [key for key in proposals if proposals[key].shapes != before[key]]
            blamed = sorted(
                {
                    key
                    for found, other in ((survey, self._start), (self._start, survey))
                    for path, error in _errors_beyond(found, other)
                    for key in self._blame(found, path, error, suspects)
                }
            )
            if not blamed:
                return survey

    def _blame(self, survey: Survey, path: str, error: Finding, suspects: list[Key]) -> list[Key]:
        """The function that the error names, or else the nearest to it that there are."""
        text = " ".join([error.message, *error.notes])
        named = [key for key in suspects if f'"{self._proposals[key].function.title}"' in text]
        around = [(path, n) for n in survey.outlines[path].around_line(error.span.line)]
        inside = [key for key in around if key in suspects][:1]
        near = [key for key in suspects if key[0] == path]
        if blamed := [key for key in named if key in near] or named or inside:
            return blamed
        involved = involved_in(survey, path, error)
        return [key for key in suspects if key in involved] or near or suspects

    def _is_free(self, key: Key) -> Callable[[str], bool]:
        outline, used = self._start.outlines[key[0]], set()
        for number in outline.sharing_names_with(key[1]) if self._proposals[key].seen else ():
            used |= words_in_annotations(outline.functions[number].node)
            if number != key[1] and (other := self._proposals.get((key[0], number))):
                used |= {dim for shape in other.shapes.values() for dim in shape.dims}
        return lambda name: name not in used and self._namespaces[key[0]].can_name_size(name)

    def _names_of_star_importers(self, path: str) -> set[str]:
        importers = self._workspace.star_importers(self._start.outlines[path].source)
        return {name for outline in importers for name in visible_names(outline)}

    def _survey(self) -> Survey:
        contents = dict(self._start.contents)
        for path, namespace in self._namespaces.items():
            needs = Needs()
            signatures = {
                key[1]: self._spelled(proposal, namespace, needs)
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
        return self._workspace.survey(contents)

    def _spelled(self, proposal: Proposal, namespace: Namespace, needs: Needs) -> dict[str, str]:
        """The new annotations of one function, by parameter."""
        texts = {
            name: template.filled(
                {
                    index: namespace.spell(proposal.shapes[hole.path], needs)
                    if hole.path in proposal.shapes
                    else hole.plain or namespace.name("typing", "Any", needs)
                    for index, hole in enumerate(template.holes)
                }
            )
            for name, template in proposal.templates.items()
            if any(hole.path in proposal.shapes for hole in template.holes)
        }
        lazy = {path[0] for path, s in proposal.shapes.items() if not namespace.may_evaluate(s)}
        return {name: _quoted(text) if name in lazy else text for name, text in texts.items()}


def _quoted(text: str) -> str:
    return repr(text) if "'" in text else '"' + text.replace('"', "'") + '"'


def _errors_beyond(survey: Survey, other: Survey) -> list[tuple[str, Finding]]:
    """The errors that `other` lacks. Lines move, so an error is known by its code and function."""

    def kind(within: Survey, path: str, error: Finding) -> object:
        return path, error.code, *within.outlines[path].around_line(error.span.line)

    old = Counter(kind(other, path, e) for path in other.errors for e in other.errors[path])
    errors = [(path, error) for path in survey.errors for error in survey.errors[path]]
    new = Counter(kind(survey, *error) for error in errors) - old
    return [error for error in errors if kind(survey, *error) in new]
