"""What a language must say about itself beyond its query file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

if TYPE_CHECKING:
    from tree_sitter import Node

# The name under which a module exports one value as a whole: `module.exports = x`, Lua's `return M`.
WHOLE = "="
NULL = "null"
ARRAY = "[]"
MAP = "{}"
TUPLE = "()"
STORE = "(store)"
QUERY = "(query)"
# What precedes the names under which components and templates' helpers are provided to a whole project.
COMPONENT = "<"
HELPER = "{{"

# What a function gives: its argument, a list of such, one element of it, a map's values, (number, element) pairs,
# or an instance of the class, or a row of the query, that it is given.
Passing = Literal["same", "list", "element", "values", "numbered", "instance"]
# What a member of a model's class, or of a query for its rows, is or gives. A pair is a row and whether it is new.
Querying = Literal["manager", "query", "row", "pair"]


@dataclass(frozen=True)
class Import:
    module: str
    name: str = ""
    """The member that is imported; empty for the module itself."""
    alias: str = ""
    """The name that it gets here; empty if it gets none."""
    wildcard: bool = False
    reexport: bool = False
    """Only passed on to the file's importers, and not visible in the file."""
    implied: bool = False
    """Binds a name but makes no edge."""


@dataclass(frozen=True)
class Generated:
    """A method that the compiler adds to a class, or to the builder that it makes for the class."""

    name: str
    gives: Literal["field", "class", "builder"]
    field: str = ""
    """The field that it reads or, if it gives something else, sets."""
    on_builder: bool = False


@dataclass(frozen=True)
class InFile:
    """A module that is a file of the project, or something nested in it."""

    path: str
    members: tuple[str, ...] = ()


@dataclass(frozen=True)
class InNamespace:
    """A dotted name in the namespace that files share. If the project lacks it, it is from `package`."""

    name: str
    package: str = ""


@dataclass(frozen=True)
class Outside:
    """A library. `package` is empty for the standard library."""

    package: str = ""


Location = InFile | InNamespace | Outside | None


class Layout(Protocol):
    """The project's files, as import rules may see them. Every question is recorded for incremental scans."""

    def exists(self, path: str) -> bool: ...

    def files_named(self, stem: str) -> Sequence[str]:
        """Files by their name up to the first dot. `__init__`, `index`, `mod` and `init` go by their folder's."""

    def files_in(self, folder_name: str) -> Sequence[str]:
        """The files directly in any folder of this name."""

    def manifests(self, package: str) -> Sequence[str]:
        """The package.json, go.mod or Cargo.toml files that declare this name."""

    def settings(self, path: str) -> Mapping[str, Any] | None:
        """What `extract.manifests` keeps of a configuration file."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Rules:
    family: str
    """Edges never leave a family."""
    grammar: Callable[[str], object]
    """The tree-sitter language pointer for a path. Imports the grammar's wheel when called."""
    queries: Callable[[str], tuple[str, ...]]
    """The query files for a path."""
    dialect: Callable[[str], str] = lambda path: ""
    """Paths of one dialect share a grammar and queries."""

    prepare: Callable[[bytes, Callable[[bytes], Node]], bytes] = lambda source, parse: source
    """What the grammar reads in place of the source, byte for byte. Names and signatures come from the source."""

    # Node types.
    names: frozenset[str] = words("identifier type_identifier")
    paths: frozenset[str] = frozenset()
    """The nodes that a `@path` is made of. Their other children are its names and type arguments."""
    literals: Mapping[str, str] = field(default_factory=dict)
    """The name of each literal's type, or `NULL`."""
    quoted_types: frozenset[str] = frozenset()
    """Strings that, where a type is expected, hold its name."""
    tuples: frozenset[str] = frozenset()
    """Values, types and patterns whose children count by position."""
    patterns: frozenset[str] = frozenset()
    """Other patterns, whose children are bound too."""
    wrappers: frozenset[str] = frozenset()
    """Parents that belong to a definition's span, such as `export` or decorators."""
    export_wrapper: str = ""
    """The parent without which a top-level definition is private to its file."""

    # Words.
    self_names: frozenset[str] = words("this")
    super_names: frozenset[str] = words("super")
    self_types: frozenset[str] = frozenset()
    inferred_types: frozenset[str] = frozenset()
    """Words that stand where a type would: `var`, `auto`."""
    constructor_names: frozenset[str] = frozenset()
    new_method: str = ""
    """The class method that constructs, such as Ruby's `new`."""
    call_method: str = ""
    """The method that runs when an instance is called."""
    index_method: str = ""
    """The method that runs when an instance is indexed."""
    iterator_method: str = ""
    """The method whose result a loop over an instance runs through."""
    known_globals: frozenset[str] = frozenset()
    """If there are any, a call of another unbound name stays open: it may be a global of the project."""
    macro_mark: str = ""
    """What follows the name of a macro, where macros have names of their own throughout a package."""
    root_module: str = ""
    """The name for which `locate` gives the root of the importer's package."""
    own_module: str = ""
    """The name by which a module refers to its own exports."""

    # Scopes and members.
    explicit_self: bool = False
    """A method's first parameter is its receiver."""
    implicit_self: bool = False
    """A bare name may be a member of the enclosing type."""
    capitals_match: bool = False
    """In a pattern, a capitalised name is something to match and not a new variable."""
    hoisting: bool = False
    """A variable hides outer names in its whole scope, even before its declaration."""
    separate_methods: bool = False
    """Methods and variables may share a name."""
    separate_fields: bool = False
    """Methods and fields may share a name, though a local variable hides both."""
    separate_statics: bool = False
    """A class and its instances have different methods."""
    mixins_first: bool = False
    """Members are looked for from the last base to the first."""
    hiding: bool = False
    """A method hides all those of its name in the ancestors, whatever their parameters."""
    open_scopes: bool = False
    """An unbound name in lower case may come from a scope that cannot be seen, so it is not taken for a library's."""
    loose_holders: frozenset[str] = frozenset()
    """The kinds of declaration, or `""` for none, whose functions reach types in ways that cannot all be followed.
    A call of such a name, or of a member that one of the project's types lacks, is not taken for a library's."""
    scoped_extensions: bool = False
    """A function with a `@receiver` must be imported, and gives way to the type's own members."""
    bare_modules: bool = False
    """A path may begin with a submodule or a package that is not imported."""
    includes: bool = False
    """A file sees only what it and its transitive imports declare, private or not. Prototypes lead to definitions."""
    global_imports: bool = False
    """A wildcard import marked `reexport` holds in every file."""
    shared_namespace: bool = False
    """Top-level names are visible to other files through their namespace, with no import of the file."""
    nested_namespaces: bool = False
    """The names of enclosing namespaces are visible too."""
    imports_are_members: bool = False
    """What a module imports can be imported from it."""
    open_types: bool = False
    """Declarations of one qualified name in several places are one type."""
    attached_members: bool = False
    """Members can be declared outside their type, with `@receiver`."""
    structural_interfaces: bool = False
    """A type implements every interface whose methods it has."""
    marks_structural: bool = False
    """The query marks some interfaces as `structural`: a type with their methods' names possibly implements them."""

    # Types.
    static_types: bool = False
    """A member that a value of no known class lacks is a library's."""
    root_members: frozenset[str] = frozenset()
    """What every type has without declaring it. A call of any other undeclared member stays open."""
    calls_construct: bool = False
    """Calling a library's capitalised name makes a value of that type, as it does without static types."""
    overloads: bool = False
    """Functions of one name are told apart by their arguments."""
    labels: Literal["", "optional", "required"] = ""
    """Whether arguments may or must bear the `@label` of their parameter."""
    variants: bool = False
    """Functions that seem to have one signature are one function, compiled under different conditions."""
    open_overloads: frozenset[str] = frozenset()
    """Methods to which libraries add overloads on any type, so that only an exact match counts."""
    typed_arguments: bool = False
    """Arguments are recorded: for overloads, generic functions and the parameters of callbacks."""
    transparent_types: frozenset[str] = frozenset()
    """Library types that stand for their first argument: `Optional`, `Box`."""
    empty_bases: frozenset[str] = frozenset()
    """Library types that give their subtypes no members."""
    union_types: frozenset[str] = frozenset()
    class_types: frozenset[str] = frozenset()
    """Library types whose value is the class of their argument: `type[X]`."""
    unknown_types: frozenset[str] = frozenset()
    """Library types that any value fits: `any`, `Object`."""
    map_types: frozenset[str] = frozenset()
    """Library types whose two arguments are keys and values."""
    library_bases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The ancestors of library types, whose extensions they share."""
    same_methods: frozenset[str] = frozenset()
    """Methods of libraries that give their receiver, or a copy."""
    scope_methods: Mapping[str, Literal["this", "parameter"]] = field(default_factory=dict)
    """Methods of libraries that hand their receiver to a function, and as what."""
    element_methods: frozenset[str] = frozenset()
    """Methods of library containers that give an element."""
    view_methods: frozenset[str] = frozenset()
    """Methods of library containers that give a container of the same elements."""
    callback_methods: frozenset[str] = frozenset()
    """Methods of library containers that pass each element to a function."""
    library_functions: Mapping[str, Passing] = field(default_factory=dict)
    """Functions of libraries whose result is made of their first argument."""
    model_bases: frozenset[str] = frozenset()
    """Library types whose subtypes are an ORM's models."""
    querying: Mapping[str, Querying] = field(default_factory=dict)
    """The members that an ORM gives its models' classes and their queries."""
    closed_libraries: bool = False
    """The methods of a library's type give none of the project's types, unless the type is generic."""
    library_results: Mapping[str, str] = field(default_factory=dict)
    """The types that common methods of libraries give, which tell overloads apart."""
    awaited_types: frozenset[str] = frozenset()
    """The library types that `@unwrap` opens. If there are none, it opens any."""
    iterates_pairs: bool = False
    """A loop gives (index or key, element)."""
    conversions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For library types that nothing extends, the other types that their values fit, nearest first."""

    # Hooks.
    imports: Callable[[Import, Node], Iterable[Import]] = lambda found, node: (found,)
    """Turns an `@import` match into what it imports."""
    locate: Callable[[str, str, Layout], Location] = lambda module, importer, layout: InNamespace(module)
    submodule: Callable[[str, str, Layout], str | None] = lambda path, name, layout: None
    """The file that is the member `name` of the module at `path`."""
    provided: Callable[[str, Iterable[str]], Iterable[Import]] = lambda path, exported: ()
    """What other files can use of a file without importing it, each under its `alias`."""
    reaches: Callable[[str, str, Layout], bool] | None = None
    """Whether a plain name that the first file provides is known in the second."""
    namespace: Callable[[str, str], str] = lambda path, declared: declared
    """A file's namespace, from its path and its `@namespace` declaration."""
    fixture_files: Callable[[str], Iterable[str]] = lambda path: ()
    """The other files whose `fixture`s the tests in a file can take, the nearest first."""
    generated: Callable[[Node], Iterable[Generated]] | None = None
    """The methods that a class's annotations stand for."""
    documentation: Callable[[Node], str] | None = None
    """A definition's documentation, for languages that keep it in attributes."""
    plain_doc: Callable[[str], str] = lambda comment: comment
    """A documentation comment without its markup."""
    docstring: Callable[[Node], str] | None = None
    """The documentation inside a body or a file, for languages that keep it there."""
