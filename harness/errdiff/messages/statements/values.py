"""Whether two statements interpolate the same things, whatever their variables are called."""

import keyword
import re
from functools import lru_cache

from errdiff.messages.statements.statement import ErrorStatement

# A string is matched only to pass over it. An attribute of `self` counts as a variable.
_TOKEN = re.compile(
    r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
    r"|(?<![\w.])((?>(?:(?:self|cls)\.(?!__))?[^\W\d]\w*))(?![('\"])"
)
# What may be the module in front of a function or a constant.
_QUALIFIER = re.compile(r"(?<![\w.])(?!self\b|cls\b)([a-z_]\w*)\.(?:\w+\.)*(?=\w+\(|[A-Z])")
_CLASS_OF = re.compile(r"\btype\(([\w.]+)\)")


def same_values(old: ErrorStatement, new: ErrorStatement) -> bool:
    """For two statements of one template."""
    pairs = zip(old.values, new.values, strict=True)
    return all(_is_same(before, after, old, new) for before, after in pairs)


def same_condition(old: ErrorStatement, new: ErrorStatement) -> bool:
    return _is_same(old.condition, new.condition, old, new)


def lost_values(old: ErrorStatement, new: ErrorStatement) -> tuple[str, ...]:
    """What `old` interpolates, and `new` doesn't under any name."""
    gained = [value for value in dict.fromkeys(new.values) if value not in old.values]
    lost = []
    for before in dict.fromkeys(old.values):
        if any(_shows(after, before) for after in new.values):
            continue
        # Without the same words around them, a new variable is taken for the old only if that went.
        copies = [after for after in gained if (after, before) in new.origins]
        heirs = copies if before in new.variables else gained
        if heir := next((after for after in heirs if _is_same(before, after, old, new)), None):
            gained.remove(heir)
        else:
            lost.append(before)
    return tuple(lost)


@lru_cache(maxsize=4096)
def outline(expression: str) -> tuple[str, tuple[str, ...]]:
    """The expression with a blank for each variable, and those variables."""
    variables = []

    def blank(token: re.Match[str]) -> str:
        if not token[1] or keyword.iskeyword(token[1]):
            return token[0]
        variables.append(token[1])
        return "_"

    return _TOKEN.sub(blank, _CLASS_OF.sub(r"\1.__class__", expression)), tuple(variables)


def _is_same(before: str, after: str, old: ErrorStatement, new: ErrorStatement) -> bool:
    old_origin = dict(old.origins).get(before, before)
    new_origin = dict(new.origins).get(after, after)
    if before == after or _is_alike(old_origin, new_origin, old, new):
        return True
    if _is_alike(before, after, old, new):
        # Where a variable holds all the words, one that is filled otherwise is another message.
        return old.has_words
    # The expression was given a variable of its own, lost it, or is now passed to a helper.
    return (
        _is_alike(before, new_origin, old, new)
        or _is_alike(old_origin, after, old, new)
        or (old.function != new.function and (_is_given(after, new) or _is_given(before, old)))
    )


def _is_alike(before: str, after: str, old: ErrorStatement, new: ErrorStatement) -> bool:
    old_form, old_names = outline(_without_modules(before, old))
    new_form, new_names = outline(_without_modules(after, new))
    pairs = zip(old_names, new_names, strict=True)
    return old_form == new_form and all(_is_renamed(*names, old, new) for names in pairs)


def _without_modules(value: str, statement: ErrorStatement) -> str:
    return _QUALIFIER.sub(lambda found: found[0] if found[1] in statement.variables else "", value)


def _shows(expression: str, value: str) -> bool:
    """`tuple(shape)` shows `shape`, and `len(shape)` doesn't."""
    wrapped = rf"(?<!\btype)(?<!\blen)(?<!\bid)\({re.escape(value)}\)+$"
    return expression == value or (value in expression and bool(re.search(wrapped, expression)))


def _is_renamed(before: str, after: str, old: ErrorStatement, new: ErrorStatement) -> bool:
    """Otherwise another variable, which was there all along, has taken its place."""
    has_gone = before in old.variables and before not in new.variables
    return before == after or has_gone or after not in old.variables


def _is_given(value: str, statement: ErrorStatement) -> bool:
    is_local = value.isidentifier() and value in statement.variables
    return is_local and value not in dict(statement.origins)
