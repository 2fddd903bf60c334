"""What to run from a student's file: all of a script, or only the parts of a notebook that go into its entry."""

import ast
import json
import linecache
import re
import symtable
from collections.abc import Mapping
from pathlib import Path

ENTRY = "entry"
LARGEST_FILE = 20_000_000  # bytes; a notebook may be saved with its pictures
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)

Part = tuple[str, list[ast.stmt]]  # with a label under which its lines can be found
Setting = dict[ast.stmt, set[str]]  # each statement in order, and the names that it sets


def read_code(file: Path) -> list[Part]:
    if file.stat().st_size > LARGEST_FILE:
        raise ValueError(f"It is larger than {LARGEST_FILE // 10**6} MB.")
    if file.suffix.lower() == ".py":
        return [parse(file.read_text(encoding="utf-8-sig"), f"<{file}>")]
    if file.suffix.lower() != ".ipynb":
        raise ValueError("Its name must end in .py or .ipynb.")
    return read_notebook(file)


def read_notebook(file: Path) -> list[Part]:
    from IPython.core.inputtransformer2 import TransformerManager  # slow to import

    cells, broken = list[Part](), dict[str, SyntaxError]()
    for number, cell in enumerate(json.loads(file.read_bytes())["cells"], 1):
        source = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
        try:
            cells.append(parse(TransformerManager().transform_cell(source), f"<{file}, cell {number}>"))  # type: ignore[no-untyped-call]
        except SyntaxError as error:
            if f"def {ENTRY}" in source:
                raise
            broken |= dict.fromkeys(re.findall(r"(?m)^(?:def +|class +|(?=\w+ *=))(\w+)", source), error)
    needed = what_the_entry_needs([statement for _, statements in cells for statement in statements])
    # An unfinished exercise matters only if the entry needs something from it.
    missing = set[str]().union(*map(names_in, needed)).difference(*needed.values())
    for name in sorted(missing & broken.keys()):
        raise broken[name]
    return [(label, [statement for statement in statements if statement in needed]) for label, statements in cells]


def parse(source: str, label: str) -> Part:
    linecache.cache[label] = len(source), None, source.splitlines(keepends=True), label
    statements = ast.parse(source, label).body
    symtable.symtable(source, label, "exec")  # Some mistakes, such as def f(a, a), show only here.
    return label, statements


def what_the_entry_needs(statements: list[ast.stmt]) -> Setting:
    """A lesson's boards, pictures and tournaments must not run, so only what goes into the entry does."""
    imported = {name for line in statements if isinstance(line, ast.Import) for name in sets(line, {})}
    functions = {line.name: line for line in statements if isinstance(line, ast.FunctionDef)}
    setting = without_scratch_work(
        {line: sets(line, functions) - (set() if isinstance(line, ast.Import) else imported) for line in statements}
    )
    wanted, needed = {ENTRY, "*"} if ENTRY in functions or len(functions) != 1 else {*functions, "*"}, set[ast.stmt]()
    while more := {line for line in statements if setting[line] & wanted} - needed:
        needed |= more
        wanted = wanted.union(*map(names_in, more))
    return {line: setting[line] for line in needed}


def without_scratch_work(setting: Setting) -> Setting:
    """Once the entry has been tried for the last time, what the student changes does not count."""
    statements = list(setting)
    at = max((at for at, line in enumerate(statements) if ENTRY in names_in(line)), default=None)
    if at is None:
        return setting
    last_use, earlier = statements[at], set[str]().union(*(setting[line] for line in statements[:at]))
    settled = earlier | setting[last_use]
    if isinstance(last_use, ast.For):  # It tries out values: the student's choice is what follows, or what came before.
        settled -= setting[last_use]
        if not any(isinstance(node, ast.Break) for node in ast.walk(last_use)):
            setting = setting | {last_use: setting[last_use] - (names_in(last_use.target) & earlier)}
    changing = (line for line in statements[at + 1 :] if not isinstance(line, DEFINITIONS))
    return setting | {line: setting[line] - settled for line in changing}


def names_in(code: ast.AST) -> set[str]:
    """The notebook's names that it reads or sets. A function's own variables are not among them."""
    return outer_names(symtable.symtable(ast.unparse(code), "", "exec"))


def outer_names(scope: symtable.SymbolTable) -> set[str]:
    names = scope.get_globals() if isinstance(scope, symtable.Function) else scope.get_identifiers()
    return set(names).union(*map(outer_names, scope.get_children()))


def sets(statement: ast.stmt, functions: Mapping[str, ast.FunctionDef]) -> set[str]:
    """The names whose values a statement may set or change."""
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    names, outer = set(), names_in(statement)
    for node in ast.walk(statement):
        match node:
            case ast.alias(name, alias):
                names.add(alias or name.partition(".")[0])
            case ast.FunctionDef(name) | ast.Name(name, ast.Store()) if name in outer:
                names.add(name)
            case (
                ast.Subscript(changed, ctx=ast.Store())
                | ast.Attribute(changed, ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(changed)))
            ):
                names.update(part.id for part in ast.walk(changed) if isinstance(part, ast.Name))
            case ast.Expr(ast.Call(ast.Name(name))) if name in functions:
                called = functions[name]
                names |= names_in(called) & set[str]().union(*(sets(line, {}) for line in called.body))
    return names
