"""What a source file defines, and where: Python by its parser, the rest by their layout."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass


@dataclass(frozen=True)
class Definition:
    name: str
    line: int
    first: int
    """With its decorators."""
    last: int
    is_value: bool = False
    """A constant or a variable, which needs no passage of its own."""


_MODIFIERS = (
    r"(?:(?:export|default|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final|"
    r"abstract|async|unsafe|extern|inline|open|override|sealed|data|suspend|partial|declare|local|"
    r"typedef|case|readonly)\s+)*"
)
_NAME = r"(?P<name>[A-Za-z_$][\w$]*)"
_BLOCKS = tuple(
    re.compile(rf"\s*{_MODIFIERS}{pattern}")
    for pattern in (
        rf"func\s*\([^()]*\)\s*{_NAME}\s*[(\[]",
        r"(?:function\*?|func|fn|fun|def|defp|defmodule|sub|class|interface|enum(?: class)?|trait|"
        rf"object|protocol|module|record|message|service)\s+(?:<[^>]*>\s*)?(?:\w+[.:])*{_NAME}",
        rf"(?:struct|union|type)\s+{_NAME}\s*(?:$|[{{<=:;(]|struct|interface)",
        rf"(?:const|let|var)\s+{_NAME}[^=]*=\s*(?:async\b\s*)?(?:function\b|\(.*=>|\($|\w+\s*=>)",
        rf"(?:\w+\.)*{_NAME}\s*(?:=|:|<-)\s*(?:async\s+)?(?:function\b|\([^()]*\)\s*=>\s*\{{)",
        r"(?i:create\s+(?:or replace\s+)?(?:table|view|function|procedure|trigger)\s+"
        rf"(?:if not exists\s+)?)(?:\w+\.)?[\"`]?{_NAME}",
    )
)
# A function with no keyword, as in C, Java, a shell script or a JavaScript class.
_SIGNATURE = re.compile(rf"\s*(?P<type>(?:[\w<>\[\],.?*&:]+\s+){{0,8}})[*&]*(?:\w+::)*{_NAME}\s*\(")
_OPENS_BODY = re.compile(r"\)[^(){};=]*\{(?:.*\})?\s*$")
_STATEMENT = re.compile(
    r"\b(?:if|else|elif|for|foreach|while|switch|catch|return|new|throw|await|do|try|using|lock|"
    r"match|when|with|yield|function|func|go|defer|synchronized|assert|import|case|in)\b"
)
_VALUE = re.compile(rf"(?:#define\s+|{_MODIFIERS}(?:const|let|var|val|static)\s+){_NAME}\s*[=:( ]")
_CLOSER = re.compile(r"\s*([})\]]|end\b)")
_NO_DEFINITIONS = re.compile(r"\.(json|xml|ya?ml|toml|ini|cfg|conf|s?css|less)")
_LONGEST_LINE = 300


def definitions(lines: Sequence[str], suffix: str) -> list[Definition]:
    """In the order of their lines."""
    if suffix in (".py", ".pyi"):
        # Python 2 and half-written files are read like any other language.
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            with warnings.catch_warnings(action="ignore"):
                module = ast.parse("\n".join(lines))
            return list(_in_python(module, top=True))
    return [] if _NO_DEFINITIONS.fullmatch(suffix) else list(_by_layout(lines))


def _in_python(parent: ast.AST, top: bool) -> Iterator[Definition]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            first = min(each.lineno for each in (node, *node.decorator_list))
            yield Definition(node.name, node.lineno, first, node.end_lineno or node.lineno)
            if isinstance(node, ast.ClassDef):
                yield from _in_python(node, top=False)
        elif isinstance(node, ast.Assign | ast.AnnAssign) and top:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(target, ast.Name) and not target.id.startswith("__"):
                    yield Definition(target.id, node.lineno, node.lineno, node.lineno, True)
        elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler):
            yield from _in_python(node, top=False)


def _by_layout(lines: Sequence[str]) -> Iterator[Definition]:
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE:
            continue
        matches = (pattern.match(line) for pattern in _BLOCKS)
        if found := next(filter(None, matches), None) or _signature(lines, number):
            yield Definition(found["name"], number, number, _last_line(lines, number))
        elif (found := _VALUE.match(line)) and "require(" not in line:
            yield Definition(found["name"], number, number, number, is_value=True)


def _signature(lines: Sequence[str], number: int) -> re.Match[str] | None:
    line = lines[number - 1]
    found = _SIGNATURE.match(line)
    if not found or _STATEMENT.search(found[0]) or re.search(r"=>|->\s*\{|\bfunction\b", line):
        return None
    for following in lines[number : number + 8]:
        if line.count("(") > line.count(")") or following.strip() == "{":
            line += following[:_LONGEST_LINE]
        else:
            break
    body = _OPENS_BODY.search(line)
    head = line[: body.start() + 1] if body else ""
    return found if body and head.count("(") == head.count(")") else None


def _last_line(lines: Sequence[str], number: int) -> int:
    """A body lasts while it is indented, and takes its closing bracket with it."""
    indent, last = _indent(lines[number - 1]), number
    for index in range(number, len(lines)):
        line = lines[index].rstrip()
        if not line:
            continue
        if _indent(line) > indent or line.strip() in ("{", "public:", "private:", "protected:"):
            last = index + 1
        elif _indent(line) == indent and _CLOSER.match(line):
            last = index + 1
            if not line.endswith(("{", ":", ")")):
                break
        else:
            break
    return last


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
