"""Infers the signatures of many functions, callers first, so that each informs those it calls."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from shapecheck._algebra.printing import any_name, format_dims
from shapecheck._algebra.tensors import TensorValue
from shapecheck._tools.annotate.evidence import Call, Key
from shapecheck._tools.annotate.outline import words_in_annotations
from shapecheck._tools.annotate.probes import Workbench
from shapecheck._tools.annotate.proposals import Proposal
from shapecheck._tools.annotate.spelling import Namespace
from shapecheck._tools.annotate.workspace import Inspection, Workspace

# The order of the calls is not known beforehand, so a function may learn of a caller late.
_MAX_SWEEPS = 3


class Inference:
    def __init__(
        self, workspace: Workspace, inspection: Inspection, namespaces: Mapping[str, Namespace]
    ) -> None:
        self._workspace, self._inspection, self._namespaces = workspace, inspection, namespaces
        self._proposals: dict[Key, Proposal] = {}
        self._workbenches: dict[str, Workbench] = {}
        # The calls of each function, by the function that led to them.
        self._calls: dict[Key, dict[Key | None, list[Call]]] = defaultdict(dict)
        self._callees: dict[Key | None, set[Key]] = {}
        for root, calls in inspection.evidence.calls.items():
            self._set_calls(root, calls)

    def run(self, keys: Collection[Key]) -> dict[Key, Proposal]:
        for path, number in self._callers_first(keys):
            outline = self._inspection.outlines[path]
            is_free = self._is_free((path, number))
            proposal = Proposal(outline.functions[number], outline, self._namespaces[path], is_free)
            if proposal.may_gain:
                self._proposals[path, number] = proposal
        inferred_from: dict[Key, object] = {}
        for _ in range(_MAX_SWEEPS):
            for key, proposal in self._proposals.items():
                calls = [call for found in self._calls[key].values() for call in found]
                if inferred_from.get(key) != (gist := _gist(calls)):
                    inferred_from[key] = gist
                    self._infer(key, proposal, calls)
        return {key: self._proposals[key] for key in sorted(self._proposals)}

    def _infer(self, key: Key, proposal: Proposal, calls: list[Call]) -> None:
        path, number = key
        if path not in self._workbenches:
            self._workbenches[path] = self._workspace.workbench(self._inspection, path)
        with self._workbenches[path].bench(number) as bench:
            if bench:
                if bench.is_on_a_layer and not proposal.function.around:
                    self._namespaces[path].note_layers()
                proposal.infer(bench, calls)
        if proposal.made is not None:
            self._set_calls(key, proposal.made)

    def _set_calls(self, root: Key | None, calls: list[Call]) -> None:
        for callee in self._callees.get(root, ()):
            del self._calls[callee][root]
        self._callees[root] = {call.callee for call in calls}
        for call in calls:
            self._calls[call.callee].setdefault(root, []).append(call)

    def _callers_first(self, keys: Collection[Key]) -> list[Key]:
        """Files before those that they import. In a file, the parts come before the whole."""
        outlines = self._inspection.outlines
        ranks = {path: rank for rank, path in enumerate(self._importers_first())}

        def order(key: Key) -> tuple[int, ...]:
            function = outlines[key[0]].functions[key[1]]
            top = outlines[key[0]].functions[(*function.around, key[1])[0]]
            line = getattr(top.parent, "lineno", top.node.lineno)
            return ranks[key[0]], -line, function.node.name != "forward", key[1]

        return sorted(keys, key=order)

    def _importers_first(self) -> Iterator[str]:
        sources = {
            path: outline.source for path, outline in sorted(self._inspection.outlines.items())
        }
        users = {
            path: [
                p for p, other in sources.items() if p != path and word in other.file.imported_words
            ]
            for path, source in sources.items()
            for word in [source.name.rpartition(".")[2]]
        }
        while True:
            try:
                return iter(list(TopologicalSorter(users).static_order()))
            except CycleError as error:
                user, used = error.args[1][:2]
                users[used].remove(user)

    def _is_free(self, key: Key) -> Callable[[str], bool]:
        path, number = key
        outline = self._inspection.outlines[path]

        def is_free(name: str) -> bool:
            for other in outline.sharing_names_with(number):
                proposal = self._proposals.get((path, other)) if other != number else None
                shapes = proposal.shapes.values() if proposal else ()
                if name in words_in_annotations(outline.functions[other].node) or any(
                    name == dim.lstrip("*") for shape in shapes for dim in shape.dims
                ):
                    return False
            return self._namespaces[path].can_name_size(name, outline.functions[number])

        return is_free


def _gist(calls: list[Call]) -> object:
    """What inference reads of calls, in a form that is the same when they are made again."""

    def text(option: object) -> object:
        if isinstance(option, tuple):
            return tuple([tuple(map(text, item)) for item in option])
        if isinstance(option, TensorValue):
            return option.dtype.members, *format_dims(option.dims, any_name)
        return option

    return {
        (call.site, *[(name, *map(text, options)) for name, options in call.values.items()])
        for call in calls
    }
