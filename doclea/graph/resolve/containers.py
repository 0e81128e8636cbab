"""The little that is known of libraries' generic types: enough to follow the project's values through them."""

from doclea.graph.extract import facts as f
from doclea.graph.languages.rules import ARRAY, MAP, NULL, QUERY, TUPLE, Passing, Rules
from doclea.graph.resolve.values import OUTSIDE, Class, Instance, Library, LibraryMember, Value, one_of

_PAIR_METHODS = frozenset({"items", "entries", "entrySet"})
_KEY_METHODS = frozenset({"keys", "keySet"})


def is_null(value: Value) -> bool:
    return isinstance(value, Library) and value.name == NULL


def library_instance(name: str, args: tuple[Value, ...], rules: Rules) -> Value:
    first = args[0] if args else None
    if name in rules.transparent_types:
        return first
    if name in rules.union_types:
        return one_of([arg for arg in args if not is_null(arg)])
    if name in rules.class_types:
        return Class(first.decl) if isinstance(first, Instance) else None
    if name in rules.unknown_types and not rules.static_types:
        return None
    return Library(name, args, is_instance=True)


def _is_map(container: Library, rules: Rules) -> bool:
    return len(container.args) == 2 and (container.name == MAP or container.name in rules.map_types)


def element(container: Library, rules: Rules) -> Value:
    if not container.args:
        return None
    return container.args[_is_map(container, rules) or (container.name == "Entry" and len(container.args) == 2)]


def part(op: int, position: str, whole: Value, rules: Rules) -> Value:
    """The result of indexing, looping over, unpacking or awaiting a value."""
    if not isinstance(whole, Library) or not whole.args:
        keeps = op == f.UNWRAP or (op == f.ITEM and position == "0" and rules.iterates_pairs)
        return whole if keeps else None  # `value, ok := ...`
    if op == f.UNWRAP:
        opens = whole.name in rules.awaited_types if rules.awaited_types else whole.name not in (ARRAY, MAP, TUPLE)
        return whole.args[0] if opens else whole
    if op == f.ITEM:
        if whole.name.lower() in (TUPLE, "tuple", "pair"):
            return whole.args[int(position)] if int(position) < len(whole.args) else None
        return whole if rules.iterates_pairs else element(whole, rules)
    if op == f.ELEMENT and rules.iterates_pairs:
        return Library(TUPLE, whole.args if _is_map(whole, rules) else (OUTSIDE, whole.args[0]), is_instance=True)
    if op == f.ELEMENT and _is_map(whole, rules):
        return whole.args[0] if rules.explicit_self else Library(TUPLE, whole.args, is_instance=True)
    if whole.name.lower() in (TUPLE, "tuple") and len(set(whole.args) - {None}) > 1:
        return None
    return element(whole, rules)


def passed_on(passing: Passing, argument: Value, rules: Rules) -> Value:
    if passing == "same":
        return argument
    if passing == "list":
        return Library(ARRAY, (argument,), is_instance=True)
    if passing == "instance":
        return Instance(argument.decl) if isinstance(argument, Class) else row_of(argument)
    if not isinstance(argument, Library):
        return None
    item = element(argument, rules) if passing == "values" else part(f.ELEMENT, "", argument, rules)
    if passing == "numbered":
        item = Library(TUPLE, (OUTSIDE, item), is_instance=True)
    return item if passing == "element" else Library(ARRAY, (item,), is_instance=True)


def row_of(query: Value) -> Instance | None:
    row = query.args[0] if isinstance(query, Library) and query.name == QUERY else None
    return row if isinstance(row, Instance) else None


def query_member(row: Instance, name: str, rules: Rules) -> Value:
    """Any other member may be the project's own, as a scope is."""
    query, kind = Library(QUERY, (row,), is_instance=True), rules.querying.get(name)
    return query if kind == "manager" else LibraryMember(query, name) if kind else None


def method_result(method: LibraryMember, rules: Rules) -> Value:
    owner, name = method.owner, method.name
    if row := row_of(owner):
        kind = rules.querying.get(name)
        return row if kind == "row" else Library(TUPLE, (row, OUTSIDE), is_instance=True) if kind == "pair" else owner
    if name in rules.library_results and not (owner.args and name in rules.element_methods):
        return Library(rules.library_results[name], is_instance=True)
    if not owner.args:
        return OUTSIDE if rules.closed_libraries and name not in rules.element_methods else None
    if name in rules.element_methods:
        return element(owner, rules)
    if name in rules.view_methods:
        return Library(ARRAY, owner.args[1:], is_instance=True) if _is_map(owner, rules) and name != "copy" else owner
    if _is_map(owner, rules) and name in _PAIR_METHODS:
        pair = Library("Entry" if rules.static_types else TUPLE, owner.args, is_instance=True)
        return Library(ARRAY, (pair,), is_instance=True)
    if _is_map(owner, rules) and name in _KEY_METHODS:
        return Library(ARRAY, owner.args[:1], is_instance=True)
    return owner.args[0] if name == "getKey" else None
