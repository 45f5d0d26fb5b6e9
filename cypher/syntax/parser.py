"""A recursive-descent parser for Cypher's clauses, patterns and expressions."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import reduce
from sys import intern
from typing import TypeVar

from clew.cypher.syntax.tokens import CypherError, Token, statements
from clew.cypher.syntax.tree import (
    Call,
    Calling,
    Clause,
    Creating,
    Element,
    Loop,
    Matching,
    Path,
    Projection,
    Query,
    Setting,
    Subquery,
    Tree,
    Unwinding,
    Value,
    Variable,
)

_T = TypeVar("_T")
_VALUES = {"true": True, "false": False, "null": None, "infinity": math.inf, "nan": math.nan}
_COMPARISONS = ("=", "<>", "!=", "<=", ">=", "<", ">")
_CLAUSES = ("match", "optional", "with", "return", "unwind", "call")
_UNREAD = ("foreach", "load", "show", "drop", "use", "insert")
_IDLE = (": begin", ": commit", "begin", "commit", "schema await")
_AWAITS = ("awaitindex", "awaitindexes")


def parse(cypher: str) -> Query:
    return _whole(cypher, _Parser.query)


def parse_expression(cypher: str) -> Tree:
    return _whole(cypher, _Parser.expression)


def _whole(cypher: str, rule: Callable[["_Parser"], _T]) -> _T:
    first, *others = statements(cypher)
    if more := next((each for each in others if len(each) > 1), None):
        raise CypherError("it has more than one statement", more[0].line)
    found = (parser := _Parser(first)).read(rule)
    parser.expect("")
    return found


def parse_script(cypher: str) -> Iterator[Query]:
    """Its statements, but for those about indexes, constraints and transactions."""
    for parser in map(_Parser, statements(cypher)):
        while not parser.sees(""):
            if parser.take(":", "use"):
                parser.name()
            elif parser.sees_housekeeping():
                parser.at += 1
                while not parser.sees("", "create", "merge", "match", "unwind", "commit"):
                    parser.at += 1
            elif not any(parser.take(*each.split()) for each in _IDLE):
                yield parser.read(_Parser.query)


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens, self.at = tokens, 0
        self._keys = tuple(
            intern(each.text.lower()) if each.sort in ("word", "mark", "end") else None
            for each in self._tokens
        )
        self._no_pattern: set[int] = set()

    def read(self, rule: Callable[["_Parser"], _T]) -> _T:
        try:
            return rule(self)
        except RecursionError:
            raise CypherError("it is nested too deeply", self._peek().line) from None

    def sees(self, *texts: str, ahead: int = 0) -> bool:
        return self._keys[min(self.at + ahead, len(self._keys) - 1)] in texts

    def take(self, *run: str) -> bool:
        found = self._keys[self.at : self.at + len(run)] == run
        self.at += len(run) * found
        return found

    def _take_one(self, signs: Iterable[str]) -> str | None:
        """The first of these words, or runs of words, that stands here."""
        if self._keys[self.at] in (",", "}", "]", ")"):
            return None
        return next((each for each in signs if self.take(*each.split())), None)

    def expect(self, text: str) -> None:
        if not self.take(text):
            raise self._error(repr(text.upper()) if text else "the end of the statement")

    def name(self) -> str:
        if self._peek().sort not in ("word", "name"):
            raise self._error("a name")
        self.at += 1
        return self._peek(-1).text

    def sees_housekeeping(self) -> bool:
        """Whether a statement starts here that makes, drops, lists or waits for an index."""
        if self.sees("call"):
            return self.sees("db", ahead=1) and self.sees(*_AWAITS, ahead=3)
        kinds = ("index", "indexes", "constraint", "constraints")
        is_about = any(self.sees(*kinds, ahead=n) for n in (1, 2)) and not self.sees("(", ahead=1)
        return is_about and self.sees("create", "drop", "show")

    def _peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self.at + ahead, len(self._tokens) - 1)]

    def _error(self, wanted: str) -> CypherError:
        token = self._peek()
        found = "it ends" if token.sort == "end" else f"found {token.text[:40]!r}"
        return CypherError(f"expected {wanted}, but {found}", token.line)

    def _list(self, item: Callable[[], _T], closing: str | None = None) -> tuple[_T, ...]:
        found = [] if closing and self.sees(closing) else [item()]
        while self.take(","):
            found.append(item())
        if closing:
            self.expect(closing)
        return tuple(found)

    def _after(self, *keyword: str) -> Tree | None:
        return self.expression() if self.take(*keyword) else None

    def query(self) -> Query:
        line, parts, keeps_repeats = self._peek().line, [self._clauses()], False
        while self.take("union"):
            keeps_repeats = self.take("all")
            parts.append(self._clauses())
        return Query(tuple(parts), keeps_repeats, line)

    def _clauses(self) -> tuple[Clause, ...]:
        found = [self._clause()]
        while not self.sees("", "}", "union", "commit"):
            found.append(self._clause())
        return tuple(found)

    def _clause(self) -> Clause:
        token = self._peek()
        if (optional := self.take("optional", "match")) or self.take("match"):
            return Matching(self._list(self._path), self._after("where"), optional)
        if (is_last := self.take("return")) or self.take("with"):
            return self._projection(is_last)
        if self.take("unwind"):
            source = self.expression()
            self.expect("as")
            return Unwinding(source, self.name())
        if self.take("call"):
            if not self.sees("(", "{"):
                raise CypherError(f"it calls the procedure {self._dotted()}", token.line)
            imports = None
            if self.take("("):
                imports = self._list(lambda: "*" if self.take("*") else self.name(), ")")
            self.expect("{")
            query = self.query()
            self.expect("}")
            return Calling(query, imports)
        if self.take("set"):
            return Setting(self._list(self._change))
        if self.take("remove"):
            return Setting(tuple(Call("remove", (x,)) for x in self._list(self._postfix)))
        if self.take("detach", "delete") or self.take("delete"):
            return Setting(tuple(Call("delete", (x,)) for x in self._list(self._postfix)))
        if (merges := self.take("merge")) or self.take("create"):
            paths, on = self._list(self._path), {"create": (), "match": ()}
            changes: dict[str, tuple[Tree, ...]] = dict(on)
            while when := next((each for each in on if self.take("on", each, "set")), None):
                changes[when] += self._list(self._change)
            return Creating(paths, merges, changes["create"], changes["match"], token.line)
        if self.sees(*_UNREAD):
            raise CypherError(f"it uses {token.text.upper()}", token.line)
        raise self._error("a clause such as MATCH or RETURN")

    def _change(self) -> Tree:
        target = self._postfix()
        sign = self._take_one(("=", "+="))
        return Call(sign, (target, self.expression())) if sign else target

    def _projection(self, is_last: bool) -> Projection:
        def item() -> tuple[str, Tree]:
            at, tree = self.at, self.expression()
            own = tree.name if isinstance(tree, Variable) else f" {at}"
            return self.name() if self.take("as") else own, tree

        def key() -> tuple[Tree, bool]:
            tree, down = self.expression(), self.sees("desc", "descending")
            self.at += down or self.sees("asc", "ascending")
            return tree, down

        distinct, star = self.take("distinct"), self.take("*")
        items = self._list(item) if not star or self.take(",") else ()
        order = self._list(key) if self.take("order", "by") else ()
        skip, limit = self._after("skip") or self._after("offset"), self._after("limit")
        return Projection(items, is_last, star, distinct, order, skip, limit, self._after("where"))

    def _path(self) -> Path:
        variable = None
        if self.sees("=", ahead=1):
            variable = self.name()
            self.expect("=")
        keeps_ties = self.sees("allshortestpaths", "all")
        if self.take("shortestpath", "(") or self.take("allshortestpaths", "("):
            path = self._path()
            self.expect(")")
            return replace(path, variable=variable, shortest=True, keeps_ties=keeps_ties)
        shortest = any(self.take(*x) for x in (("any", "shortest"), ("all", "shortest")))
        if self.sees("shortest") and self._peek(1).text == "1":
            shortest, self.at = True, self.at + 2
        nodes, relationships = [self._node()], []
        while self.sees("-") or (self.sees("<") and self.sees("-", ahead=1)):
            relationships.append(self._relationship())
            nodes.append(self._node())
        return Path(tuple(nodes), tuple(relationships), variable, shortest, keeps_ties)

    def _node(self) -> Element:
        self.expect("(")
        element = self._element()
        self.expect(")")
        return element

    def _relationship(self) -> Element:
        inward, element = self.take("<"), Element()
        self.expect("-")
        if self.take("["):
            element = self._element()
            self.expect("]")
        self.expect("-")
        outward, hops = self.take(">"), element.hops
        if self.sees("+", "*"):
            hops, self.at = (int(self.sees("+")), None), self.at + 1
        elif self.take("{"):
            hops = self._bounds(",", 0)
            self.expect("}")
        direction = "both" if inward == outward else "in" if inward else "out"
        return replace(element, direction=direction, hops=hops)  # type: ignore[arg-type]

    def _element(self) -> Element:
        is_named = self._peek().sort in ("word", "name") and not self.sees("where")
        variable = self.name() if is_named else None
        labels = self._labels() if self.take(":") else None
        hops = self._bounds("..", 1) if self.take("*") else None
        properties = self._list(self._entry, "}") if self.take("{") else ()
        return Element(variable, labels, properties, self._after("where"), hops=hops)

    def _bounds(self, between: str, least: int) -> tuple[int, int | None]:
        def number() -> int | None:
            if self._peek().sort != "number" or not self._peek().text.isdigit():
                return None
            self.at += 1
            return int(self._peek(-1).text[:9])

        low = number()
        return least if low is None else low, number() if self.take(between) else low

    def _entry(self) -> tuple[str, Tree]:
        name = self.name()
        self.expect(":")
        return name, self.expression()

    def _labels(self) -> Tree:
        def one() -> Tree:
            if self.take("!"):
                return Call("!", (one(),))
            if not self.take("("):
                return Value(self.name())
            inner = self._labels()
            self.expect(")")
            return inner

        def all_of() -> Tree:
            tree = one()
            while self.take("&") or self.take(":"):
                tree = Call("&", (tree, one()))
            return tree

        tree = all_of()
        # In `[x IN list WHERE x:A | x.name]` the bar is the comprehension's.
        while self.sees("|") and not self.sees(".", "(", ahead=2):
            self.at += 1 + self.sees(":", ahead=1)
            tree = Call("|", (tree, all_of()))
        return tree

    def expression(self) -> Tree:
        is_plain = self._peek().sort in ("text", "number") and self.sees(",", "}", "]", ahead=1)
        if is_plain:  # Most of a script is such values.
            return self._atom()
        return self._binary(("or", "xor", "and"), self._negation)

    def _binary(self, levels: tuple[str, ...], operand: Callable[[], Tree]) -> Tree:
        """Each level is operators between spaces, and binds more tightly than the one before."""
        if not levels:
            return operand()
        tree = self._binary(levels[1:], operand)
        while sign := self._take_one(levels[0].split()):
            tree = Call(sign, (tree, self._binary(levels[1:], operand)))
        return tree

    def _negation(self) -> Tree:
        if self.take("not"):
            return Call("not", (self._negation(),))
        left, links = self._predicate(), list[Tree]()
        while sign := self._take_one(_COMPARISONS):
            right = self._predicate()
            links.append(Call(sign.replace("!=", "<>"), (left, right)))
            left = right
        return reduce(lambda one, other: Call("and", (one, other)), links) if links else left

    def _predicate(self) -> Tree:
        tree = self._sum()
        while True:
            if sign := self._take_one(("starts with", "ends with", "contains", "in", "=~")):
                tree = Call(sign, (tree, self._sum()))
            elif self.take("is"):
                negated = self.take("not")
                if self.take("::"):
                    tree = Call("is ::", (tree, Value(self.name().lower())))
                else:
                    self.expect("null")
                    tree = Call("is null", (tree,))
                tree = Call("not", (tree,)) if negated else tree
            else:
                return tree

    def _sum(self) -> Tree:
        return self._binary(("+ - ||", "* / %", "^"), self._signed)

    def _signed(self) -> Tree:
        if not self.take("-"):
            self.take("+")
            return self._postfix()
        match self._signed():
            case Value(int() | float() as number):
                return Value(-number)
            case tree:
                return Call("-", (Value(0), tree))

    def _postfix(self) -> Tree:
        tree = self._atom()
        while True:
            if self.take("."):
                tree = Call(".", (tree, Value(self.name())))
            elif self.take(":"):
                tree = Call(":", (tree, self._labels()))
            elif self.take("["):
                low = Value(None) if self.sees("..") else self.expression()
                if self.take(".."):
                    high = Value(None) if self.sees("]") else self.expression()
                    tree = Call("[..]", (tree, low, high))
                else:
                    tree = Call("[]", (tree, low))
                self.expect("]")
            elif self.sees("{") and isinstance(tree, Variable):
                tree = self._map_projection(tree)
            else:
                return tree

    def _map_projection(self, owner: Variable) -> Tree:
        def entry() -> tuple[str, Tree]:
            if self.take("."):
                return (name := self.name()), Call(".", (owner, Value(name)))
            return (
                self._entry() if self.sees(":", ahead=1) else (name := self.name(), Variable(name))
            )

        self.expect("{")
        return _map(self._list(entry, "}"))

    def _atom(self) -> Tree:
        token = self._peek()
        if token.sort in ("text", "number"):
            self.at += 1
            return Value(token.text if token.sort == "text" else _number(token))
        if self.sees("("):
            if path := self._pattern():
                return Subquery("exists", Query(((Matching((path,)),),)))
            self.expect("(")
            tree = self.expression()
            self.expect(")")
            return tree
        if self.take("["):
            return self._bracketed()
        if self.take("{"):
            return _map(self._list(self._entry, "}"))
        if self.take("$"):
            raise CypherError(f"it has the parameter ${self._peek().text}", token.line)
        if self.take("case"):
            return self._case()
        if self.sees(*_VALUES):
            return Value(_VALUES[self.name().lower()])
        if self.sees("exists", "count", "collect") and self.sees("{", ahead=1):
            return self._subquery()
        start, name = self.at, self._dotted().lower()
        if self.take("("):
            return self._call(name)
        self.at = start
        return Variable(self.name())

    def _dotted(self) -> str:
        name = self.name()
        while self.sees(".") and self._peek(1).sort in ("word", "name"):
            self.at += 1
            name += "." + self.name()
        return name

    def _pattern(self) -> Path | None:
        """The pattern with a relationship that starts here, if one does."""
        start = self.at
        if start not in self._no_pattern:
            try:
                if (path := self._path()).relationships:
                    return path
            except CypherError:
                pass
        self._no_pattern.add(start)
        self.at = start
        return None

    def _bracketed(self) -> Tree:
        start = self.at
        if self.sees("in", ahead=1) and self._peek().sort in ("word", "name"):
            return self._loop("list", "]")
        if (self.sees("(") or self.sees("=", ahead=1)) and (path := self._pattern()):
            where = self._after("where")
            if result := self._after("|"):
                self.expect("]")
                clauses = Matching((path,), where), Projection((("item", result),), True)
                return Subquery("collect", Query((clauses,)))
        self.at = start
        return Call("[,]", self._list(self.expression, "]"))

    def _loop(self, kind: str, closing: str) -> Loop:
        variable = self.name()
        self.expect("in")
        loop = Loop(kind, variable, self.expression(), self._after("where"), self._after("|"))
        self.expect(closing)
        return loop

    def _call(self, name: str) -> Tree:
        if name in ("any", "all", "none", "single"):
            return self._loop(name, ")")
        if name == "reduce":
            total = self.name()
            self.expect("=")
            start = self.expression()
            self.expect(",")
            return replace(self._loop(name, ")"), start=(total, start))
        if name == "count" and self.take("*", ")"):
            return Call(name, (Call("*"),))
        distinct = self.take("distinct")
        return Call(name, self._list(self.expression, ")"), distinct)

    def _subquery(self) -> Tree:
        kind = self.name().lower()
        self.expect("{")
        if self.sees(*_CLAUSES):
            query = self.query()
        else:
            query = Query(((Matching(self._list(self._path), self._after("where")),),))
        self.expect("}")
        return Subquery(kind, query)

    def _case(self) -> Tree:
        subject, branches = None if self.sees("when") else self.expression(), []
        while when := self._after("when"):
            self.expect("then")
            branches.append((Call("=", (subject, when)) if subject else when, self.expression()))
        tree = self._after("else") or Value(None)
        self.expect("end")
        for condition, result in reversed(branches):
            tree = Call("case", (condition, result, tree))
        return tree


def _map(entries: tuple[tuple[str, Tree], ...]) -> Tree:
    return Call("{,}", tuple(part for name, tree in entries for part in (Value(name), tree)))


def _number(token: Token) -> int | float:
    text = token.text.lower()
    if not text.startswith("0x") and not text.isdigit():
        return float(text)
    if len(text) > 19 or (number := int(text, 16 if "x" in text else 10)) > 2**63:
        raise CypherError(f"the number {token.text[:40]} is too large", token.line)
    return number
