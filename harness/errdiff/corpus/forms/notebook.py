"""A Jupyter or Colab notebook: its code cells in order, each below a comment that names it."""

import re
from pathlib import Path
from typing import Any

from errdiff.corpus.forms.editing import with_its_value_shown
from errdiff.corpus.forms.magics import Translator, refusal
from errdiff.corpus.forms.translation import Translation
from errdiff.corpus.script import CELL_MARK
from errdiff.support.errors import UsageError
from errdiff.support.files import read_text

# A notebook may have them in any cell, and a script only at its top.
_FUTURE = re.compile(r"(?m)^from __future__ import [\w, ]+\n")


def translated(path: Path) -> Translation:
    translator, blocks = Translator(), []
    for count, (number, source) in enumerate(_code_cells(path), 1):
        name = f"cell {number}" + (f" (code cell {count})" if count != number else "")
        try:
            code = translator.plain(source).rstrip()
        except SyntaxError as error:
            raise refusal(error, path, f"{name}, line {error.lineno}") from None
        blocks.append(f"{CELL_MARK}{name}\n{with_its_value_shown(code)}\n")
    if not blocks:
        raise UsageError(f"{path} has no code cell with anything in it", "add the code that fails")
    code = "\n".join(blocks)
    return translator.finished("".join(_FUTURE.findall(code)) + _FUTURE.sub("", code))


def _code_cells(path: Path) -> list[tuple[int, str]]:
    """Each with its number among all the cells."""
    import nbformat  # slow to load

    reader: Any = nbformat
    text = read_text(path)
    try:
        # Not `nbformat.reads`, which complains of what Colab and older editors leave out.
        found = reader.convert(reader.reader.reads(text), 4)
        language = found.metadata.get("kernelspec", {}).get("language") or "python"
        cells = [(cell.cell_type, cell.source.strip("\n")) for cell in found.cells]
    except Exception as error:  # it raises whatever a missing key leads to
        why = error.__cause__ or error
        raise UsageError(
            f"{path} can't be read as a notebook ({str(why)[:100]})",
            "download it again, as the raw .ipynb file",
        ) from None
    if not str(language).lower().startswith(("python", "ipython")):
        raise UsageError(f"{path} is a notebook in {language}", "give one in Python")
    numbered = enumerate(cells, 1)
    return [(n, source) for n, (kind, source) in numbered if kind == "code" and source.strip()]
