"""A student's file as cells of plain Python, and which names a statement reads and changes."""

import ast
import io
import json
import linecache
import re
import symtable
import tokenize
from collections.abc import Mapping
from pathlib import Path
from typing import Any

LARGEST_FILE = 20_000_000  # bytes; a notebook may be saved with its pictures
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
EXPORTED_CELL = re.compile(r"(?m)^# In\[[ \d]*\]:.*\n")
RUN_THEIR_CODE, BRING_IN_VALUES = ("time", "capture", "prun"), ("run", "store", "cd")  # magics
HARMLESS_MAGICS = ("matplotlib", "pip", "conda", "config", "load_ext", "autoreload", "pinfo", "pinfo2", "who", "whos")
UNREPEATABLE = {"default_rng", "RandomState", "Random", "SystemRandom", "throw", "simulate", "time", "now", "today"}


class UnsupportedMagic(ValueError):
    """The message is the magic's name."""


def read_cells(file: Path) -> tuple[list[str], bool]:
    """The cells, with "" for those that are not code, and whether they are a notebook's. A script is one cell."""
    if file.stat().st_size > LARGEST_FILE:
        raise ValueError(f"It is larger than {LARGEST_FILE // 10**6} MB.")
    content = file.read_bytes()
    if file.suffix.lower() == ".ipynb" or re.match(rb'\W*\{\s*"(cells|metadata|nbformat)"', content):
        cells = json.loads(content)["cells"]
        return ["".join(cell["source"]) if cell["cell_type"] == "code" else "" for cell in cells], True
    encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
    text = content.decode(encoding).replace("\r\n", "\n")
    before, *exported = EXPORTED_CELL.split(text)
    return ([before + exported[0], *exported[1:]], True) if exported else ([text], False)


def parse(source: str, label: str) -> tuple[list[ast.stmt], list[str]]:
    """Its statements, and the magics that were left out. Tracebacks find the lines under `label`."""
    tree, transformer = with_magics(source), WithoutMagics()
    if "get_ipython()" in ast.unparse(tree):
        tree = ast.parse(source := ast.unparse(transformer.visit(tree)))
    linecache.cache[label] = len(source), None, source.splitlines(keepends=True), label
    compile(tree, label, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)  # Some mistakes, such as def f(a, a), show only here.
    return tree.body, transformer.left_out


def with_magics(source: str) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager  # slow to import

        blank_lines = source[: len(source) - len(source.lstrip())].count("\n")  # which IPython drops
        return ast.parse("\n" * blank_lines + TransformerManager().transform_cell(source))  # type: ignore[no-untyped-call]


class WithoutMagics(ast.NodeTransformer):
    """Keeps the code inside %time and its like. The rest, such as !pip, would act on the teacher's own Jupyter."""

    def __init__(self) -> None:
        self.left_out: list[str] = []

    def visit(self, node: ast.AST) -> Any:
        match node.value if isinstance(node, ast.Expr) else node:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), kind), [ast.Constant(str(name)), *rest]):
                if name in RUN_THEIR_CODE and rest:
                    inside = self.visit(with_magics(ast.literal_eval(rest[-1])))
                    if isinstance(node, ast.Expr):
                        return inside.body
                    return ast.parse(ast.unparse(inside), mode="eval").body
                if kind == "run_cell_magic" or name in BRING_IN_VALUES or name.startswith("%"):
                    raise UnsupportedMagic(f"%{'%' if kind == 'run_cell_magic' else ''}{name}")
                if kind != "system" and name not in HARMLESS_MAGICS:
                    self.left_out.append(f"{'%' if kind == 'run_line_magic' else '!'}{name}")
                return ast.Pass() if isinstance(node, ast.Expr) else ast.Constant(None)
        return self.generic_visit(node)


def set_in_text(source: str) -> set[str]:
    """For a cell that cannot be parsed: the names that it seems to define or assign to."""
    source = source.replace("\\n", "\n")  # An export has a magic's cell as one string.
    defined = re.findall(r"(?:def|class|import|as) +(\w+)", source)
    return {*defined, *re.findall(r"(?m)^\s*(\w+)(?=(?:\[.*\]|\.\w+|, *\w+)* *[-+*/]?=)", source)}


def names_in(code: ast.AST) -> set[str]:
    """The file's names that it reads or sets. A function's own variables are not among them."""
    return outer_names(symtable.symtable(ast.unparse(code), "", "exec"))


def outer_names(scope: symtable.SymbolTable) -> set[str]:
    names = scope.get_globals() if isinstance(scope, symtable.Function) else scope.get_identifiers()
    return set(names).union(*map(outer_names, scope.get_children()))


def looks_unrepeatable(code: ast.AST) -> bool:
    """Whether it seems to draw without a seed, or read the clock. Watching its calls would slow a search too much."""
    for call in (node for node in ast.walk(code) if isinstance(node, ast.Call)):
        name = getattr(call.func, "attr", getattr(call.func, "id", ""))
        has_seed = "seed" in [word.arg for word in call.keywords] or (call.args and name not in ("throw", "simulate"))
        if name in UNREPEATABLE and not has_seed:
            return True
    return False


def changed_by(statement: ast.stmt, functions: Mapping[str, ast.FunctionDef], mutable: set[str]) -> set[str]:
    """The names that a statement may set, and those among the `mutable` whose contents it may change."""
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    names, own = set[str](), names_in(statement)
    for node in ast.walk(statement):
        match node:
            case ast.alias(name, alias):
                names.add(alias or name.partition(".")[0])
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()) if name in own:
                names.add(name)
            case (
                ast.Subscript(changed, ctx=ast.Store() | ast.Del())
                | ast.Attribute(changed, ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(changed)))
            ):
                names |= mutable & {part.id for part in ast.walk(changed) if isinstance(part, ast.Name)}
            case ast.Call(ast.Name(name), arguments, keywords) if name in functions:
                given = [*arguments, *(word.value for word in keywords)]
                called, others = functions[name], {key: value for key, value in functions.items() if key != name}
                names |= mutable & {argument.id for argument in given if isinstance(argument, ast.Name)}
                inside = set[str]().union(*(changed_by(line, others, mutable) for line in called.body))
                names |= inside & names_in(called).union(*map(names_in, others.values()))
    return names
