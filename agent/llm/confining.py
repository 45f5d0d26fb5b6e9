"""A query that no plan can say, written out again so that it sees only what its space permits.

Neo4j runs what is printed here from the syntax tree, never the model's own text. Whatever this
module does not know is refused.
"""

import re
from collections.abc import Collection, Iterable

from clew.cypher.catalog import KEY_PROPERTY, Catalog
from clew.cypher.labels import OWN
from clew.cypher.syntax import CypherError, parse, tree
from clew.cypher.syntax.tree import Call, Loop, Subquery, Tree, Value, Variable
from clew.cypher.text import identifier, literal

_OPERATORS = re.compile(r"[-+*/%^=<>]|<[>=]|>=|=~|\|\||and|x?or|in|(starts|ends) with|contains")
_FUNCTIONS = re.compile(
    r"""count|sum|avg|min|max|collect|stdevp?|percentile(cont|disc)|abs|ceil|floor|round|sign|sqrt
    |exp|log(10)?|pi|a?(sin|cos|tan)|atan2|radians|degrees|to(integer|float|string|boolean)(ornull)?
    |to(lower|upper)|[lr]?trim|left|right|substring|replace|split|reverse|size|length|head|last|tail
    |range|coalesce|nullif|type|nodes|relationships|(start|end)node|point\.distance
    |(date|(local)?(date)?time)(\.truncate|\.fromepoch(millis)?)?
    |duration(\.between|\.in(days|months|seconds))?""",
    re.VERBOSE,
)
"""None of them reads a property that the query does not name."""
_PARTS = re.compile(
    r"(year|quarter|month|week|day|hour|minute|second|epoch)(s|Of\w+|Seconds|Millis)?|l\w+tude|[xyz]"
)
"""Of a date, a duration or a point."""


def confined(
    cypher: str, catalog: Catalog, excluded: Collection[str], refuted: Collection[str]
) -> str:
    """`excluded` are properties, and `refuted` the types of the facts that no answer may rest on.
    It raises `CypherError`."""
    printer = _Printer(catalog, excluded, refuted)
    try:
        text = printer.query(parse(cypher), "\n")
    except RecursionError:
        raise CypherError("it has an expression that is too long") from None
    if not printer.matches:
        raise CypherError("it does not read the graph")
    return text


class _Printer:
    def __init__(
        self, catalog: Catalog, excluded: Collection[str], refuted: Collection[str]
    ) -> None:
        self._catalog, self._excluded, self._refuted = catalog, excluded, refuted
        self._labels = {each.name for each in catalog.labels}
        self._types = {each.type for each in catalog.patterns}
        self._keys: set[str] = set()
        self.matches = False

    def query(self, query: tree.Query, gap: str = " ") -> str:
        union = f"{gap}UNION{' ALL' * query.keeps_repeats}{gap}"
        return union.join(gap.join(map(self._clause, part)) for part in query.parts)

    def _clause(self, clause: tree.Clause) -> str:
        match clause:
            case tree.Matching(paths, where, optional):
                pattern = ", ".join(map(self._path, paths))
                return f"{'OPTIONAL ' * optional}MATCH {pattern}{self._after('WHERE', where)}"
            case tree.Projection(items, is_last, star, distinct, order, skip, limit, where):
                named = [
                    self._value(x) + f" AS {identifier(name)}" * (name[:1] != " ")
                    for name, x in items
                ]
                keys = ", ".join(self._value(key) + " DESC" * down for key, down in order)
                head = f"{'RETURN' if is_last else 'WITH'}{' DISTINCT' * distinct}"
                ends = map(self._after, ("SKIP", "LIMIT", "WHERE"), (skip, limit, where))
                sorting = f" ORDER BY {keys}" * bool(keys)
                return f"{head} {', '.join(['*'] * star + named)}{sorting}{''.join(ends)}"
            case tree.Unwinding(source, variable):
                return f"UNWIND {self._value(source)} AS {identifier(variable)}"
            case tree.Calling(query, imports):
                names = (x if x == "*" else identifier(x) for x in imports or ())
                scope = f"({', '.join(names)}) " * (imports is not None)
                return f"CALL {scope}{{ {self.query(query)} }}"
        raise CypherError("it writes to the graph")

    def _after(self, keyword: str, value: Tree | None) -> str:
        return f" {keyword} {self._value(value)}" if value else ""

    def _path(self, path: tree.Path) -> str:
        text = self._node(path.nodes[0])
        for link, node in zip(path.relationships, path.nodes[1:], strict=True):
            text += self._relationship(link) + self._node(node)
        if path.shortest:
            text = f"{'allShortestPaths' if path.keeps_ties else 'shortestPath'}({text})"
        return f"{identifier(path.variable)} = {text}" if path.variable else text

    def _node(self, node: tree.Element) -> str:
        self.matches, catalog = True, self._catalog
        hidden = f"!({'|'.join(map(identifier, catalog.hidden_labels))})"
        scope = identifier(catalog.marker) if catalog.marker else hidden
        own = f"&{self._names(node.labels, self._labels)}" if node.labels else ""
        return f"({self._element(node, f':{scope}{own}')})"

    def _relationship(self, link: tree.Element) -> str:
        if link.hops and not {*self._catalog.hidden_labels} <= {*OWN}:
            raise CypherError("a path of any length could pass nodes that the space excludes")
        types = self._names(link.labels, self._types) if link.labels else ""
        if any(not types or "!" in types or identifier(x) in types for x in self._refuted):
            raise CypherError("it could use a fact that was marked as wrong")
        hops = f"*{link.hops[0]}..{link.hops[1] or ''}" if link.hops else ""
        inside = self._element(link, f"{':' * bool(types)}{types}{hops}")
        return f"{'<' * (link.direction == 'in')}-[{inside}]-{'>' * (link.direction == 'out')}"

    def _element(self, element: tree.Element, kind: str) -> str:
        pairs = ", ".join(f"{self._property(k)}: {self._value(x)}" for k, x in element.properties)
        name = identifier(element.variable) if element.variable else ""
        return f"{name}{kind}{f' {{{pairs}}}' * bool(pairs)}{self._after('WHERE', element.where)}"

    def _names(self, names: Tree, known: Collection[str]) -> str:
        match names:
            case Value(str(name)) if name in known:
                return identifier(name)
            case Call("!", (inner,)):
                return f"!({self._names(inner, known)})"
            case Call(sign, parts):
                return f"({sign.join(self._names(each, known) for each in parts)})"
        raise CypherError("it has a label or type that the graph lacks")

    def _property(self, name: str) -> str:
        held = self._catalog.holders(name, False) + self._catalog.holders(name, True)
        if name in self._excluded or name == KEY_PROPERTY or any(x.formula for _, x in held):
            raise CypherError(f"it may not read the property {name!r}")
        if not (held or name in self._keys or _PARTS.fullmatch(name)):
            raise CypherError(f"the graph has no property {name!r}")
        return identifier(name)

    def _values(self, values: Iterable[Tree]) -> str:
        return ", ".join(map(self._value, values))

    def _value(self, value: Tree) -> str:
        text = self._value
        match value:
            case Value(given):
                return literal(given)
            case Variable(name):
                return identifier(name)
            case Subquery(kind, query) | Call("exists", (Subquery(kind, query),)):
                return f"{kind.upper()} {{ {self.query(query)} }}"
            case Loop(kind, variable, source, where, result, start):
                total = f"{identifier(start[0])} = {text(start[1])}, " if start else ""
                loop = f"{total}{identifier(variable)} IN {text(source)}"
                loop += self._after("WHERE", where) + self._after("|", result)
                return f"[{loop}]" if kind == "list" else f"{kind}({loop})"
            case Call(".", (owner, Value(str(name)))):
                return f"{text(owner)}.{self._property(name)}"
            case Call(":", (owner, names)):
                return f"({text(owner)}:{self._names(names, self._labels | self._types)})"
            case Call("[]", (owner, index)):  # With a text, it would read any property.
                return f"{text(owner)}[toInteger({text(index)})]"
            case Call("[..]", (owner, *bounds)):
                ends = ("" if each == Value(None) else f"({text(each)})" for each in bounds)
                return f"{text(owner)}[{'..'.join(ends)}]"
            case Call("[,]", items):
                return f"[{self._values(items)}]"
            case Call("{,}", parts):
                keys = [str(each.value) for each in parts[::2] if isinstance(each, Value)]
                self._keys.update(keys)
                pairs = map("{}: {}".format, map(identifier, keys), map(text, parts[1::2]))
                return f"{{{', '.join(pairs)}}}"
            case Call("case", (condition, then, otherwise)):
                return f"(CASE WHEN {text(condition)} THEN {text(then)} ELSE {text(otherwise)} END)"
            case Call("not", (inner,)):
                return f"(NOT {text(inner)})"
            case Call("is null", (inner,)):
                return f"({text(inner)} IS NULL)"
            case Call("count", (Call("*", ()),)):
                return "count(*)"
            case Call("point", (Call("{,}") as place,)):  # Of a node, it would read properties.
                return f"point({text(place)})"
            case Call(sign, (left, right)) if _OPERATORS.fullmatch(sign):
                return f"({text(left)} {sign.upper()} {text(right)})"
            case Call(name, arguments, distinct) if _FUNCTIONS.fullmatch(name):
                return f"{name}({'DISTINCT ' * distinct}{self._values(arguments)})"
        raise CypherError(f"it uses {value.name}(), which cannot be kept to the space")
