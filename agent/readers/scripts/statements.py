"""A script's statements, carried out on a graph in memory as Neo4j would."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from clew.agent.readers.scripts.things import Thing, Things
from clew.agent.readers.scripts.values import Row, UndefinedError, Values, names
from clew.cypher.shape import OPPOSITE
from clew.cypher.syntax import tree
from clew.cypher.syntax.tree import Call, Element, Tree, Value, Variable

_WRITES = (tree.Creating, tree.Setting)


class Statements:
    """What cannot be carried out raises a `ValueError`, and `line` is where."""

    def __init__(self, things: Things, budget: int) -> None:
        self.values, self.line = Values(budget), 0
        self.idle: list[int] = []
        """The lines of the statements that found nothing to work on."""
        self._things = things
        self._has_written = False

    def run(self, query: tree.Query) -> None:
        """What follows a statement's last write only shows its result, and is passed over."""
        self.line = query.line
        writes = [n for part in query.parts for n, x in enumerate(part) if _writes(x)]
        if not writes or (not self._has_written and _only_clears(query.parts[0])):
            return
        if len(query.parts) > 1:
            raise ValueError("Clew does not run UNION in a script")
        rows: list[Row] = [{}]
        for clause in query.parts[0][: writes[-1] + 1]:
            if isinstance(clause, tree.Creating) and not rows and self.idle[-1:] != [query.line]:
                self.idle.append(query.line)
            rows = self._clause(clause, rows)
        self._has_written = True

    def _clause(self, clause: tree.Clause, rows: list[Row]) -> list[Row]:
        self.values.spend(len(rows))
        match clause:
            case tree.Matching():
                return [found for row in rows for found in self._match(clause, row)]
            case tree.Unwinding(source, variable):
                lists = [(row, self.values.of(source, row)) for row in rows]
                lists = [
                    (row, x if isinstance(x, list) else [x] * (x is not None)) for row, x in lists
                ]
                self.values.spend(sum(len(items) for _, items in lists))
                return [row | {variable: item} for row, items in lists for item in items]
            case tree.Projection():
                return self._project(clause, rows)
            case tree.Creating():
                self.line = clause.line
                write = self._merge if clause.merges else self._create
                return [made for row in rows for made in write(clause, row)]
            case tree.Setting(changes):
                for row in rows:
                    self._change(changes, row)
                return rows
        raise ValueError("Clew does not run a CALL subquery in a script")

    def _project(self, clause: tree.Projection, rows: list[Row]) -> list[Row]:
        if clause.order or clause.skip:
            raise ValueError("Clew does not run ORDER BY or SKIP before a write")
        rows = [
            (row if clause.star else {})
            | {name: self.values.of(x, row) for name, x in clause.items}
            for row in rows
        ]
        if clause.distinct:
            rows = list({repr([*row.values()]): row for row in rows}.values())
        limit = self.values.of(clause.limit, {}) if clause.limit else None
        return [row for row in rows[:limit] if self._holds(clause.where, row)]

    def _holds(self, where: Tree | None, row: Row) -> bool:
        return where is None or self.values.of(where, row) is True

    def _match(self, clause: tree.Matching, row: Row) -> list[Row]:
        ways: list[tuple[Row, tuple[Thing, ...]]] = [(row, ())]
        for path in clause.paths:
            ways = [way for each in ways for way in self._ways(path, *each, clause.where)]
        found = [each for each, _ in ways if self._holds(clause.where, each)]
        if found or not clause.optional:
            return found
        elements = (x for path in clause.paths for x in (*path.nodes, *path.relationships))
        return [{each.variable: None for each in elements if each.variable} | row]

    def _ways(
        self, path: tree.Path, row: Row, used: tuple[Thing, ...] = (), where: Tree | None = None
    ) -> list[tuple[Row, tuple[Thing, ...]]]:
        """Each as a row, with the relationships that it has used."""
        if path.shortest or any(each.hops for each in path.relationships):
            raise ValueError("Clew does not run a path of variable length in a script")
        if path.relationships and self._is_nearer(path.nodes[-1], path.nodes[0], row):
            path = _turned(path)
        first = path.nodes[0]
        starts = self._starts(first, row, where)
        self.values.spend(len(starts))
        ways = [
            (bound, used, x) for x in starts if (bound := self._bound(first, x, row)) is not None
        ]
        for link, node in zip(path.relationships, path.nodes[1:], strict=True):
            ways = [way for each in ways for way in self._steps(link, node, *each)]
        return [way[:2] for way in ways]

    def _is_nearer(self, last: Element, first: Element, row: Row) -> bool:
        """Whether a path is better walked from its last node, which is known and less linked."""
        one, other = row.get(last.variable or ""), row.get(first.variable or "")
        is_busier = not isinstance(other, Thing) or (one and len(other.links) > len(one.links))
        return isinstance(one, Thing) and bool(is_busier)

    def _starts(self, node: Element, row: Row, where: Tree | None) -> Sequence[Any]:
        if node.variable in row:
            return [row[node.variable]]
        known = {}
        for name, value in (*node.properties, *_equalities(where, node.variable)):
            try:
                known[name] = self.values.of(value, row)
            except UndefinedError:
                continue  # It reads a node that is matched later.
        return list(self._things.holding(known))

    def _steps(
        self, link: Element, node: Element, row: Row, used: tuple[Thing, ...], near: Thing
    ) -> Iterator[tuple[Row, tuple[Thing, ...], Thing]]:
        self.values.spend(len(near.links))
        for each in near.links:
            assert each.ends
            start, end = each.ends
            if each in used or near is not {"out": start, "in": end}.get(link.direction, near):
                continue
            far = end if near is start else start
            bound = self._bound(node, far, row)
            if bound is not None and (bound := self._bound(link, each, bound)) is not None:
                yield bound, (*used, each), far

    def _bound(self, element: Element, thing: Any, row: Row) -> Row | None:
        """The row with the thing as the element, if it can be that."""
        if not isinstance(thing, Thing) or row.get(element.variable or "", thing) is not thing:
            return None
        wanted = set(names(element.labels, "|" if thing.ends else "&"))
        if wanted and not (thing.labels <= wanted if thing.ends else wanted <= thing.labels):
            return None
        for name, value in element.properties:
            if name not in thing.properties or thing.properties[name] != self.values.of(value, row):
                return None
        if element.variable and element.variable not in row:
            row = row | {element.variable: thing}
        return row if self._holds(element.where, row) else None

    def _merge(self, clause: tree.Creating, row: Row) -> list[Row]:
        for path in clause.paths:
            for name, value in (
                x for e in (*path.nodes, *path.relationships) for x in e.properties
            ):
                if self.values.of(value, row) is None:
                    raise ValueError(f"it merges by {name}, which has no value in the script")
        found = self._match(tree.Matching(clause.paths), row)
        changes = clause.on_match if found else clause.on_create
        for each in (found := found or self._create(clause, row)):
            self._change(changes, each)
        return found

    def _create(self, clause: tree.Creating, row: Row) -> list[Row]:
        for path in clause.paths:
            nodes = [self._node(each, row) for each in path.nodes]
            for link, *ends in zip(path.relationships, nodes, nodes[1:], strict=False):
                types = set(names(link.labels, "|"))
                if len(types) != 1 or link.hops or (link.direction == "both" and not clause.merges):
                    raise ValueError("a new relationship needs one type and a direction")
                start, end = reversed(ends) if link.direction == "in" else ends
                self._made(Thing(types, (start, end)), link, row)
        return [row]

    def _node(self, element: Element, row: Row) -> Thing:
        if element.variable not in row:
            return self._made(Thing(set(names(element.labels, "&"))), element, row)
        if element.labels or element.properties:
            raise ValueError(f"the variable {element.variable} is already declared")
        if (node := row[element.variable]) not in self._things.nodes:
            raise ValueError(f"{element.variable} is not a node")
        assert isinstance(node, Thing)
        return node

    def _made(self, thing: Thing, element: Element, row: Row) -> Thing:
        self.values.spend(1)
        self._things.add(thing)
        for name, value in element.properties:
            self._things.put(thing, name, self.values.of(value, row))
        if element.variable:
            row[element.variable] = thing
        return thing

    def _change(self, changes: Sequence[Tree], row: Row) -> None:
        for change in changes:
            match change:
                case Call("=", (Call(".", (Variable() as owner, Value(str(name)))), value)):
                    self._put(self._thing(owner, row), {name: self.values.of(value, row)})
                case Call("=" | "+=" as sign, (Variable() as owner, value)):
                    thing, new = self._thing(owner, row), self.values.of(value, row)
                    new = new.properties if isinstance(new, Thing) else new
                    if not isinstance(new, dict):
                        raise ValueError(f"{owner.name} can only be set to a map")
                    self._put(thing, (dict.fromkeys(thing.properties) if sign == "=" else {}) | new)
                case Call(":", (Variable() as owner, labels)):
                    self._things.label(self._thing(owner, row, True), set(names(labels, "&")))
                case Call("remove", (Call(":", (Variable() as owner, labels)),)):
                    self._thing(owner, row, is_node=True).labels -= set(names(labels, "&"))
                case Call("remove", (Call(".", (Variable() as owner, Value(str(name)))),)):
                    self._put(self._thing(owner, row), {name: None})
                case Call("delete", (Variable() as owner,)):
                    self._things.delete(self._thing(owner, row))
                case _:
                    raise ValueError("it changes something that is not a property or a label")

    def _thing(self, variable: Variable, row: Row, is_node: bool = False) -> Thing:
        """A change to a missing one is made to a node outside the graph, and so is lost."""
        thing = self.values.of(variable, row)
        if thing is not None and (not isinstance(thing, Thing) or (is_node and thing.ends)):
            raise ValueError(f"{variable.name} is not a node{' or a relationship' * (not is_node)}")
        return thing or Thing(set())

    def _put(self, thing: Thing, properties: dict[str, Any]) -> None:
        for name, value in properties.items():
            self._things.put(thing, name, value)


def _writes(clause: tree.Clause) -> bool:
    if isinstance(clause, tree.Calling):
        return any(_writes(each) for part in clause.query.parts for each in part)
    return isinstance(clause, _WRITES)


def _only_clears(clauses: Sequence[tree.Clause]) -> bool:
    """Whether it deletes all nodes or all of a label, as a script does to start afresh."""
    match clauses:
        case [*before, tree.Setting([Call("delete"), *_])]:
            matches = [each for each in before if isinstance(each, tree.Matching)]
            nodes = (node for each in matches for path in each.paths for node in path.nodes)
            is_open = not any(x.where for x in matches) and not any(x.properties for x in nodes)
            return is_open and not any(map(_writes, before))
    return False


def _turned(path: tree.Path) -> tree.Path:
    links = (replace(each, direction=OPPOSITE[each.direction]) for each in path.relationships)
    return tree.Path(path.nodes[::-1], tuple(links)[::-1])


def _equalities(where: Tree | None, variable: str | None) -> Iterator[tuple[str, Tree]]:
    """The properties that a condition fixes for a node, by which it can be looked up."""
    match where:
        case Call("and", parts):
            for each in parts:
                yield from _equalities(each, variable)
        case Call("=", (one, other)):
            for side, value in ((one, other), (other, one)):
                match side:
                    case Call(".", (Variable(owner), Value(str(name)))) if owner == variable:
                        yield name, value
