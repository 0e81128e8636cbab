"""Finds the members of values, through the order of inheritance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from doclea.graph.extract import listings
from doclea.graph.extract.facts import Decl, Expr
from doclea.graph.languages.rules import STORE
from doclea.graph.model import CALLABLE_KINDS
from doclea.graph.resolve import containers
from doclea.graph.resolve.names import suited
from doclea.graph.resolve.values import (
    AS_CALLEE,
    AS_TYPE,
    OUTSIDE,
    THIS,
    Ancestors,
    Bindings,
    Class,
    Function,
    Instance,
    Library,
    LibraryMember,
    Module,
    Named,
    Namespace,
    Several,
    Value,
    one_of,
)
from doclea.graph.resolve.visibility import visible_members

if TYPE_CHECKING:
    from doclea.graph.resolve.evaluate import Evaluator

# A base that is None could not be found.
Lineage = tuple[Instance | Library | None, ...]

# Without a limit, a generated chain of classes would take time by the square of its length.
_MAX_GENERATIONS = 32


class Members:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self.files = evaluator.files
        self.recall = evaluator.memo.recall

    def of(self, holder: Value, name: str, want: int, asker: str) -> Value:
        """What `holder.name` refers to."""
        if isinstance(holder, Named):
            holder = self.evaluator.settle(holder)
        if holder is None:
            return None
        if isinstance(holder, Module):
            return self.evaluator.names.in_module(holder.path, name, want)
        if isinstance(holder, Namespace):
            inside = self.evaluator.names.in_namespace(holder, name, want, asker)
            if inside is None and not holder.name:
                return Library(name)
            return inside
        if isinstance(holder, Several):
            found = [self.of(option, name, want, asker) for option in holder.options]
            ours: list[Value] = [option for option in found if isinstance(option, Named)]
            return ours[0] if ours and holder.is_all else one_of(ours or found)
        if isinstance(holder, Library) and holder.name == STORE:
            state = holder.args[0]
            if name == "getState":
                return Function(state)
            if name in ("mutate", "mutateAsync") and (run := self.of(state, "mutationFn", want, asker)):
                return run
            return self.of(state, name, want, asker) or (state if name == "actions" else None)
        rules = self.files[asker].rules
        if row := containers.row_of(holder):
            # Active Record hands on to the model's class what a query does not know.
            delegated = self.declared_on(Class(row.decl), name, want, asker) if rules.separate_statics else None
            return containers.query_member(row, name, rules) or delegated
        if (declared := self.declared_on(holder, name, want, asker)) is not None:
            return declared
        if isinstance(holder, Library):
            return LibraryMember(holder, name) if holder.is_instance else Library(name, package=holder.package)
        if isinstance(holder, Named | Function):
            return LibraryMember(OUTSIDE, name)
        instance = _instance(holder)
        if instance is None:
            return LibraryMember(OUTSIDE, name) if rules.static_types else None
        lineage = self.lineage(instance)
        libraries = (base.name for base in lineage if isinstance(base, Library))
        if isinstance(holder, Class) and name in rules.querying and not rules.model_bases.isdisjoint(libraries):
            return containers.query_member(instance, name, rules)
        if None in lineage or rules.loose_holders:
            return None
        library = next((base for base in lineage if isinstance(base, Library)), None)
        if library and instance.decl.kind == "interface":
            return None  # The library only declares it, and the project's implementations may take the call.
        is_known = library or name in rules.root_members
        return LibraryMember(library or OUTSIDE, name) if is_known else None

    def declared_on(self, holder: Value, name: str, want: int, asker: str) -> Named | None:
        """A member that the project declares."""
        if isinstance(holder, Library):
            if not self.files[asker].rules.attached_members:
                return None
            decls = suited(self._added_to_library(holder, name, asker), want, self.files[asker].rules)
            decls = [decl for decl in decls if not (decl.is_static and holder.is_instance)]
            return self._visible(Named(tuple(decls)), asker)
        instance = _instance(holder)
        if instance is None:
            return None
        rules = self.files[asker].rules
        on_class = rules.separate_statics and isinstance(holder, Class)
        found = self.recall(None, self._inherited, instance, name, want, isinstance(holder, Ancestors), on_class)
        return self._visible(found, asker) if found is not None and rules.loose_holders else found

    def _visible(self, found: Named, asker: str) -> Named | None:
        decls = visible_members(self.files, found.decls, asker)
        return Named(decls, found.receiver) if decls else None

    def _added_to_library(self, holder: Library, name: str, asker: str) -> list[Decl]:
        owners = (holder.name, *self.files[asker].rules.library_bases.get(holder.name, ()))
        return [decl for owner in owners for decl in self.attached(Library(owner), name, asker)]

    def lineage(self, instance: Instance) -> Lineage:
        """A type and its ancestors, in the order in which members are looked for."""
        alone: Lineage = (instance,)
        return self.recall(alone, self._lineage, instance)

    def own(self, decl: Decl, name: str) -> list[Decl]:
        self.files.consult(name)
        file = self.files[decl.path]
        found = file.members.get((decl.key, name), [])
        if file.rules.attached_members or file.rules.open_types:
            return list(dict.fromkeys(found + self.attached(Instance(decl), name, decl.path)))
        return found

    def bindings(self, receiver: Instance | None, member: Decl) -> Bindings:
        """The type arguments with which a member is seen through a receiver."""
        if receiver is None:
            return {}
        bound: Bindings = {THIS: receiver}
        for base in self.lineage(receiver):
            if isinstance(base, Instance) and base.args and member in self.own(base.decl, member.name):
                return bound | dict(zip(base.decl.type_parameters, base.args, strict=False))
        return bound

    def additions(self, decl: Decl) -> Iterator[Decl]:
        """The extensions, other parts and methods of a type that are declared away from it."""
        rules = self.files[decl.path].rules
        if not (rules.attached_members or rules.open_types):
            return
        for path in self.files.listed(listings.by_owner(rules.family, decl.name)):
            file = self.files[path]
            for other in file.attached.get(decl.name, ()):
                if other.kind == "extension" or (rules.structural_interfaces and other.receiver is not None):
                    self.files.consult(other.name)
                    if self._adds_to(other, Instance(decl)):
                        yield other
            if rules.open_types:
                self.files.consult(decl.name)
                yield from (other for other in file.facts.decls if other is not decl and _same_name(other, decl))

    def attached(self, holder: Instance | Library | Namespace, name: str, asker: str) -> list[Decl]:
        """The members that are declared away from their holder."""
        owner = holder.decl.name if isinstance(holder, Instance) else holder.name.rpartition(".")[2]
        self.files.consult(name)
        return [
            decl
            for path in self.files.listed(listings.by_owner(self.files[asker].rules.family, owner, name))
            for decl in self.files[path].attached.get(owner, ())
            if decl.name == name and decl.kind != "extension" and self._adds_to(decl, holder)
        ]

    def _adds_to(self, decl: Decl, holder: Instance | Library | Namespace) -> bool:
        owner = decl if decl.receiver is not None else self.files.declared(decl.path, decl.parent)
        if owner is None:
            return False
        is_itself = owner.receiver is None or (owner is not decl and owner.kind != "extension")
        target = Instance(owner) if is_itself else self.evaluator.value(owner.receiver, owner.path)
        if isinstance(target, Several) and target.is_all:
            target = target.options[0]
        if isinstance(holder, Namespace):
            return target == holder
        if isinstance(holder, Library):
            return isinstance(target, Library) and target.name == holder.name
        if not isinstance(target, Instance):
            return False
        is_open = self.files[decl.path].rules.open_types
        return target.decl is holder.decl or (is_open and _same_name(target.decl, holder.decl))

    def _inherited(self, instance: Instance, name: str, want: int, skip_own: bool, on_class: bool) -> Named | None:
        rules = self.files[instance.decl.path].rules
        found: list[Decl] = []
        if not skip_own and want == AS_TYPE and (found := suited(self.own(instance.decl, name), want, rules)):
            return Named(tuple(found), instance)
        for base in self.lineage(instance)[skip_own:]:
            if isinstance(base, Instance):
                decls = suited(self.own(base.decl, name), want, rules)
                if rules.separate_statics and want == AS_CALLEE:
                    # A module can offer its instance methods as its own.
                    fitting = [decl for decl in decls if decl.is_static == on_class]
                    decls = fitting or (decls if base.decl is instance.decl and base.decl.kind == "module" else [])
                found += [
                    decl for decl in decls if not decl.is_private or decl.path == instance.decl.path or base == instance
                ]
            elif base is not None and rules.attached_members:
                found += suited(self._added_to_library(base, name, instance.decl.path), want, rules)
            gathers = rules.overloads and not rules.hiding and found and found[0].kind in CALLABLE_KINDS
            if found and not gathers and any(map(_says_much, found)):
                break
        for part in () if found else (instance.decl, *(self.additions(instance.decl) if rules.hiding else ())):
            for expr in part.spreads:
                whole = self.evaluator.value(
                    expr, part.path, dict(zip(part.type_parameters, instance.args, strict=False))
                )
                if isinstance(copied := self.of(whole, name, want, part.path), Named):
                    return copied
        if not (rules.overloads or all(map(_says_much, found))):
            found = [decl for decl in found if _says_much(decl)] or found
        return Named(tuple(found), instance) if found else None

    def _lineage(self, instance: Instance) -> Lineage:
        if (nearest := self._cut_lineage(instance)) is not None:
            return nearest
        lines = [self.lineage(base) if isinstance(base, Instance) else (base,) for base in self._bases(instance)]
        return (instance, *(base for base in _merged(lines) if _identity(base) is not instance.decl))

    def _cut_lineage(self, instance: Instance) -> Lineage | None:
        """Only for a type with too many generations of ancestors: the nearest of them, and an unknown base."""
        seen, generation = {instance.decl: instance}, [instance]
        for _ in range(_MAX_GENERATIONS):
            older = []
            for base in (base for each in generation for base in self._bases(each)):
                if isinstance(base, Instance) and base.decl not in seen:
                    seen[base.decl] = base
                    older.append(base)
            if not (generation := older):
                return None
        return (*seen.values(), None)

    def _bases(self, instance: Instance) -> Lineage:
        return self.recall((), self._written_bases, instance)

    def _written_bases(self, instance: Instance) -> Lineage:
        decl = instance.decl
        bound: Bindings = dict(zip(decl.type_parameters, instance.args, strict=False))
        bases: list[Instance | Library | None] = []
        for part in (decl, *self.additions(decl)):
            step = -1 if self.files[part.path].rules.mixins_first else 1
            written: tuple[Expr, ...] = (*part.extends[::step], *part.implements)
            if part.kind in ("type", "variable", "constant") and part.type.op:
                written = (part.type,)
            for expr in written:
                value = self.evaluator.value(expr, part.path, bound)
                for base in value.options if isinstance(value, Several) and value.is_all else (value,):
                    if not (isinstance(base, Library) and base.name in self.files[part.path].rules.empty_bases):
                        bases.append(base if isinstance(base, Instance | Library) else None)
        return tuple(bases)


def _says_much(decl: Decl) -> bool:
    """False for a field that is merely assigned to, which an ancestor may declare better."""
    return decl.is_symbol or decl.is_typed or decl.kind != "field"


def _instance(holder: Value) -> Instance | None:
    if isinstance(holder, Instance):
        return holder
    if isinstance(holder, Class):
        return Instance(holder.decl)
    if isinstance(holder, Named) and holder.decls[0].has_members:
        return Instance(holder.decls[0])
    return holder.of if isinstance(holder, Ancestors) else None


def _same_name(one: Decl, other: Decl) -> bool:
    same_place = one.namespace == other.namespace and one.key.partition("#")[0] == other.key.partition("#")[0]
    return same_place and len(one.type_parameters) == len(other.type_parameters)


def _identity(base: Instance | Library | None) -> object:
    return base.decl if isinstance(base, Instance) else base


def _merged(lines: list[Lineage]) -> Lineage:
    """C3 linearisation. Where the orders conflict, the first base wins."""
    if len(lines) == 1:
        return lines[0]
    merged = []
    while lines := [line for line in lines if line]:
        later = {_identity(base) for line in lines for base in line[1:]}
        head = next((line[0] for line in lines if _identity(line[0]) not in later), lines[0][0])
        merged.append(head)
        lines = [tuple(base for base in line if _identity(base) != _identity(head)) for line in lines]
    return tuple(merged)
