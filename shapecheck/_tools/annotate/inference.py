"""Infers the signatures of many functions, callers first, so that each informs those it calls."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from shapecheck._algebra.printing import any_name, format_dims
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import syntax
from shapecheck._tools.annotate.callers import Callers
from shapecheck._tools.annotate.evidence import Call, CallSite, Key
from shapecheck._tools.annotate.outline import Def, Outline, words_in_annotations
from shapecheck._tools.annotate.probes import Workbench
from shapecheck._tools.annotate.proposals import Proposal
from shapecheck._tools.annotate.spelling import Namespace
from shapecheck._tools.annotate.workspace import Inspection, Workspace

# The order of the calls is not known beforehand, so a function may learn of a caller late.
_MAX_SWEEPS = 3


class Inference:
    """`others` are the files that may call into those of `inspection`, and were not checked."""

    def __init__(
        self,
        workspace: Workspace,
        inspection: Inspection,
        namespaces: Mapping[str, Namespace],
        others: Sequence[Outline],
    ) -> None:
        self._workspace, self._inspection, self._namespaces = workspace, inspection, namespaces
        self._proposals: dict[Key, Proposal] = {}
        self._workbenches: dict[str, Workbench] = {}
        # The calls of each function, by the function that led to them.
        self._calls: dict[Key, dict[Key | None, list[Call]]] = defaultdict(dict)
        self._callees: dict[Key | None, set[Key]] = {}
        for root, calls in inspection.evidence.calls.items():
            self._set_calls(root, calls)
        self._reached = set(inspection.evidence.reached)
        self._callers = Callers([*inspection.outlines.values(), *others])
        self._keys: dict[Def, Key] = {
            function.node: (path, number)
            for path, outline in inspection.outlines.items()
            for number, function in enumerate(outline.functions)
        }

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
                calls = self._calls_of(key, proposal.function.node)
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
            self._set_calls(key, [call for made in proposal.made.calls.values() for call in made])
            self._reached |= proposal.made.reached

    def _calls_of(self, key: Key, function: Def) -> list[Call]:
        """Those that were seen, and one with unknown arguments if some may not have been."""
        calls = [call for found in self._calls[key].values() for call in found]
        calls += [Call(key, site, {}) for site in self._unseen(function)[:1]]
        seen_at = self._seen_at(function)
        for site, inside, _ in self._callers.of(function):
            if site in seen_at and inside and self._has_unseen_callers(inside):
                # Only that function's own run stands for all that it may be given.
                root = self._keys.get(inside)
                own = [call for call in self._calls[key].get(root, ()) if call.site == site]
                own = own if root and own else [Call(key, site, {})]
                calls += [call._replace(site=site._replace(root=root)) for call in own]
        return calls

    def _seen_at(self, function: Def) -> set[CallSite]:
        by_root = self._calls[self._keys[function]] if function in self._keys else {}
        return {call.site for calls in by_root.values() for call in calls}

    def _unseen(self, function: Def) -> list[CallSite]:
        seen_at = self._seen_at(function)
        return [
            site
            for site, _, is_computed in self._callers.of(function)
            if site not in (seen_at if is_computed else self._reached)
        ]

    def _has_unseen_callers(self, function: Def) -> bool:
        """Whether it, or one that hands it arguments, may be called where no check came."""
        pending, seen = [function], {function}
        while pending:
            if self._unseen(callee := pending.pop()):
                return True
            for _, inside, _ in self._callers.of(callee):
                if inside and inside not in seen and syntax.parameters_of(inside):
                    seen.add(inside)
                    pending.append(inside)
        return False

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
