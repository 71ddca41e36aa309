"""One parsed file, and what its top level defines."""

import ast
import importlib.util
import re
import warnings
from dataclasses import dataclass
from functools import cached_property

from errdiff.messages.lint.names import Definition, bindings_in, own_statements

# Ways to give a module names that its source doesn't show.
_COMPUTED_NAMES = re.compile(r"globals\(\)|vars\(\)|locals\(\)\[|sys\.modules\[|\bexec\(")


@dataclass(eq=False)
class Module:
    name: str  # dotted
    is_package: bool
    text: str
    tree: ast.Module

    @staticmethod
    def parsed(file: str, source: bytes) -> "Module":
        """`file` is as below site-packages."""
        with warnings.catch_warnings(action="ignore"):  # such as of an invalid escape
            tree = ast.parse(source)
        name = file.rpartition(".")[0].replace("/", ".")
        text = importlib.util.decode_source(source)
        return Module(name.removesuffix(".__init__"), name.endswith(".__init__"), text, tree)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def statements(self) -> list[ast.stmt]:
        return list(own_statements(self.tree.body))

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        return {each.name: each for each in self.statements if isinstance(each, Definition)}

    @cached_property
    def imports(self) -> dict[str, str]:
        """Full names, by the names here."""
        return {name: full for each in self.statements for name, full in self.imported_by(each)}

    @cached_property
    def starred(self) -> list[str]:
        """The modules of which it imports `*`."""
        imported = (pair for each in self.statements for pair in self.imported_by(each))
        return [full.removesuffix(".*") for name, full in imported if name == "*"]

    @cached_property
    def names(self) -> set[str]:
        declared = re.findall(r"global ([\w, ]+)", self.text)
        return {*bindings_in(self.tree.body), *re.findall(r"\w+", " ".join(declared))}

    @cached_property
    def computes_names(self) -> bool:
        return bool(_COMPUTED_NAMES.search(self.text))

    def imported_by(self, statement: ast.stmt) -> list[tuple[str, str]]:
        if isinstance(statement, ast.Import):
            tops = ((each, each.name.partition(".")[0]) for each in statement.names)
            return [(each.asname, each.name) if each.asname else (top, top) for each, top in tops]
        if not isinstance(statement, ast.ImportFrom):
            return []
        parts = [*self.name.split("."), *["__init__"] * self.is_package]
        start = parts[: -statement.level] if statement.level else []
        origin = ".".join(filter(None, [*start, statement.module]))
        return [(each.asname or each.name, f"{origin}.{each.name}") for each in statement.names]

    def source_of(self, node: ast.expr | ast.stmt) -> str:
        """Unlike `ast.get_source_segment`, it doesn't split the file each time."""
        lines = [line.encode() for line in self.lines[node.lineno - 1 : node.end_lineno]]
        if not lines:
            return ""
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        return b"\n".join(lines).decode(errors="replace")
