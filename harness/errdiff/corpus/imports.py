"""Which libraries a script imports."""

import ast
import re
import sys
from collections.abc import Iterator

from errdiff.corpus.script import Script
from errdiff.libraries import BY_MODULE


def imported_roots(node: ast.AST) -> Iterator[str]:
    """The top-level name of each module imported under `node`, in the order of the text."""
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield "." if node.level else (node.module or "").partition(".")[0]
    elif not isinstance(node, ast.expr):
        for child in ast.iter_child_nodes(node):
            yield from imported_roots(child)


def requirements(script: Script) -> list[str]:
    """A `requires` for the corpus's libraries. Those that share a `try` are alternatives."""
    tree = script.tree()
    entries: list[str] = []
    for node in tree.body if tree else ():
        libraries = [BY_MODULE[root] for root in imported_roots(node) if root in BY_MODULE]
        names = [" | ".join(library.distributions) for library in libraries]
        if isinstance(node, ast.Try | ast.If) and names:
            names = [" | ".join(dict.fromkeys(names))]
        entries += [*names, *_optional_parts(node)]
    return list(dict.fromkeys(entries))


def _optional_parts(node: ast.stmt) -> list[str]:
    """A model of transformers needs PyTorch, say, though the script may never import that."""
    if not (isinstance(node, ast.ImportFrom) and node.module in BY_MODULE):
        return []
    return [
        distribution
        for distribution, pattern in BY_MODULE[node.module].optional.items()
        if any(re.fullmatch(pattern, alias.name) for alias in node.names)
    ]


def other_libraries(script: Script) -> list[str]:
    """Those that it can't start without, and that `requirements` doesn't know."""
    tree = script.tree()
    marked = {line for statement in script.marked for line in statement.lines}
    nodes = [node for node in tree.body if node.lineno not in marked] if tree else []
    plain = (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
    roots = dict.fromkeys(root for node in plain for root in imported_roots(node))
    # errdiff lends pytest, and a notebook may write a module before it imports that.
    at_hand = {*BY_MODULE, *sys.stdlib_module_names, ".", "pytest"}
    return [r for r in roots if r not in at_hand and f"open('{r}.py', 'w'" not in script.code]
