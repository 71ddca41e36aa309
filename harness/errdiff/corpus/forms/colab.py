"""`google.colab`, which only Colab has. Mounting a drive and the like can be left out."""

import ast
from dataclasses import replace
from pathlib import Path

from errdiff.corpus.forms.editing import replaced
from errdiff.corpus.forms.translation import Translation
from errdiff.corpus.script import Script
from errdiff.support.errors import UsageError


def left_out(translation: Translation, path: Path) -> Translation:
    """An import in a `try` or an `if` stays, since the report has an answer to its failing."""
    script = Script("", translation.code)
    tree = script.tree()
    imports: dict[ast.stmt, list[str]] = {
        node: taken for node in (tree.body if tree else ()) if (taken := _names_from_colab(node))
    }
    if not tree or not imports:
        return translation
    names = {name for each in imports.values() for name in each}
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Expr) and _calls(node, names)]
    dropped = sorted([*imports, *calls], key=lambda node: node.lineno)
    code = replaced(translation.code, dict.fromkeys(dropped, "pass  # only in Colab"))
    rest = Script("", code).tree()
    uses = [n for n in ast.walk(rest or tree) if isinstance(n, ast.Name) and n.id in names]
    own = {use.id for use in uses if isinstance(use.ctx, ast.Store)}
    for use in (use for use in uses if use.id not in own):
        raise UsageError(
            f"{path} needs `{use.id}` of google.colab in "
            f"{script.cell_at(use.lineno) or f'line {use.lineno}'}, and only Colab has that",
            "take it out, and give any data with `--file`",
        )
    skipped = (*translation.skipped, *map(_as_written, dropped))
    return replace(translation, code=code, is_verbatim=False, skipped=skipped)


def _names_from_colab(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.ImportFrom) and f"{node.module}.".startswith("google.colab."):
        return [alias.asname or alias.name for alias in node.names]
    return []


def _calls(statement: ast.Expr, names: set[str]) -> bool:
    called, bracket, _ = _as_written(statement).partition("(")
    return bool(bracket) and called.partition(".")[0] in names


def _as_written(statement: ast.stmt) -> str:
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Name(id="displayhook"), args=[shown])):
            return ast.unparse(shown)
    return ast.unparse(statement)
