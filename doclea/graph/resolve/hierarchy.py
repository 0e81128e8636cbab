"""The edges between types and their ancestors, and between methods and those that they override."""

from collections.abc import Iterator

from doclea.graph.extract import listings
from doclea.graph.extract.facts import TYPE_PARAMETER, Decl, Expr, last_name
from doclea.graph.model import Edge, EdgeKind
from doclea.graph.resolve.evaluate import Evaluator
from doclea.graph.resolve.links import BY_INFERENCE, BY_SCOPE, BY_TYPE
from doclea.graph.resolve.structural import structural_links
from doclea.graph.resolve.values import AS_CALLEE, Instance

_CONTRACTS = ("interface", "trait")
_BY_METHOD_NAMES = 0.5  # Below `FACT_CONFIDENCE`.


class Hierarchy:
    def __init__(self, evaluator: Evaluator, path: str, lines: dict[str, int]) -> None:
        self.evaluator = evaluator
        self.members = evaluator.members
        self.files = evaluator.files
        self.file = evaluator.files[path]
        self.lines = lines

    def edges(self) -> Iterator[Edge]:
        structural = self.file.rules.structural_interfaces
        for decl in self.file.facts.decls:
            if not decl.is_symbol:
                continue
            yield from self._bases(decl)
            if decl.kind == "method":
                yield from (self._edge("overrides", decl, base, BY_TYPE) for base in self._overridden(decl))
            elif structural and decl.kind in ("struct", "type"):
                yield from (self._edge("implements", decl, other, BY_INFERENCE) for other in self._satisfied(decl))
            elif self.file.rules.marks_structural and decl.has_members and not decl.is_structural:
                yield from (self._edge(*link, _BY_METHOD_NAMES) for link in structural_links(self.evaluator, decl))

    def _edge(self, kind: EdgeKind, source: Decl, target: Decl, confidence: float, name: str = "") -> Edge:
        return Edge(kind, source.key, self.lines[source.key], name or target.name, target.path, target.key, confidence)

    def _bases(self, decl: Decl) -> Iterator[Edge]:
        for position, expr in enumerate((*decl.extends, *decl.implements)):
            base = self.evaluator.value(expr, decl.path)
            if isinstance(base, Instance) and base.decl.is_symbol and base.decl is not decl:
                is_contract = base.decl.kind in _CONTRACTS and decl.kind not in _CONTRACTS
                implements = is_contract or position >= len(decl.extends)
                yield self._edge("implements" if implements else "extends", decl, base.decl, BY_SCOPE, last_name(expr))

    def _overridden(self, method: Decl) -> list[Decl]:
        """The nearest method of the same name along each base."""
        owner = method if method.receiver is not None else self.file.by_key.get(method.parent)
        rules = self.file.rules
        owner = owner or self.file.by_key.get(method.context)  # An explicit implementation, which has no name.
        if owner is None or (rules.scoped_extensions and method.receiver is not None):
            return []
        if self.file.rules.structural_interfaces:
            receiver = self.evaluator.value(owner.receiver, owner.path)
            bases = (
                [Instance(decl) for decl in self._satisfied(receiver.decl)] if isinstance(receiver, Instance) else []
            )
        else:
            parts = self._parts(owner) if rules.implicit_self else (owner,)
            values = (self.evaluator.value(e, part.path) for part in parts for e in (*part.extends, *part.implements))
            bases = [value for value in values if isinstance(value, Instance)]
        found = []
        for base in bases:
            named = self.members.declared_on(base, method.name, AS_CALLEE, method.path)
            options = (
                [d for d in named.decls if d.kind == "method" and d.is_symbol and d is not method] if named else []
            )
            if rules.overloads and rules.implicit_self:
                options = [decl for decl in options if _same_parameters(decl, method)]
            if rules.labels == "required":
                options = [decl for decl in options if _labels(decl) == _labels(method)]
            options = [decl for decl in options if not (rules.scoped_extensions and decl.receiver)]
            found += options[:1]
        return list(dict.fromkeys(found))

    def _parts(self, owner: Decl) -> tuple[Decl, ...]:
        """All the declarations of the type that a method belongs to."""
        if owner.receiver is not None and owner.kind in ("extension", "method"):
            extended = self.evaluator.value(owner.receiver, owner.path)
            if not isinstance(extended, Instance):
                return (owner,)
            owner = extended.decl
        return (owner, *self.members.additions(owner))

    def _satisfied(self, decl: Decl) -> tuple[Decl, ...]:
        none: tuple[Decl, ...] = ()
        return self.evaluator.memo.recall(none, _satisfied, self.evaluator, decl)


def _labels(method: Decl) -> list[str]:
    return [parameter.label for parameter in method.parameters]


def _same_parameters(base: Decl, method: Decl) -> bool:
    return len(base.parameters) == len(method.parameters) and all(
        (last_name(one.type) == last_name(other.type) or one.type.op != other.type.op or one.type.op == TYPE_PARAMETER)
        for one, other in zip(base.parameters, method.parameters, strict=True)
    )


def _methods(evaluator: Evaluator, decl: Decl) -> dict[str, Decl]:
    """The method set of a type or an interface, with what it embeds."""
    methods: dict[str, Decl] = {}
    for base in evaluator.members.lineage(Instance(decl)):
        if isinstance(base, Instance):
            own = evaluator.files[base.decl.path].children.get(base.decl.key, ())
            for method in (*own, *evaluator.members.additions(base.decl)):
                if method.kind == "method":
                    evaluator.files.consult(method.name)
                    methods.setdefault(method.name, method)
    return methods


def _satisfied(evaluator: Evaluator, decl: Decl) -> tuple[Decl, ...]:
    """The project's interfaces whose methods a type has."""
    files, methods = evaluator.files, _methods(evaluator, decl)
    family = files[decl.path].rules.family
    candidates: list[Decl] = []
    for name in (*methods, "") if methods else ():
        for path in files.listed(listings.by_required_method(family, name)):
            candidates += files[path].interfaces.get(name, ())
    return tuple(
        interface
        for interface in candidates
        if (required := evaluator.memo.recall(None, _methods, evaluator, interface))
        and all(name in methods and _same_shape(methods[name], wanted) for name, wanted in required.items())
    )


def _same_shape(method: Decl, wanted: Decl) -> bool:
    is_visible = method.name[:1].isupper() or method.namespace == wanted.namespace
    same_result = method.is_typed == wanted.is_typed and _same_type(method.type, wanted.type)
    return is_visible and same_result and _same_parameters(wanted, method)


def _same_type(one: Expr, other: Expr) -> bool:
    """Several results are the arguments of one type."""
    if one.op != other.op:
        return True
    return last_name(one) == last_name(other) and all(map(_same_type, one.args, other.args))
