"""Removing what varies between runs, machines and builds, and nothing else."""

import itertools
import re
from collections.abc import Iterable

from errdiff.corpus.script import Script
from errdiff.libraries import wording
from errdiff.model.observation import Observation, Raised
from errdiff.model.result import Diagnostic

_PATH = r"[\w./@+~-]"
_PATH_START = rf"(?<!{_PATH})"  # anchored, so that a long word costs linear time
_LIBRARY_FILE = r"<(?:lib|tmp|cache)>/[^\s\"':]{1,300}"

_ANSI = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_RULES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        # Paths whose start a library has cut off, so that they escaped the literal rules.
        (rf"{_PATH_START}(?<!>){_PATH}*/(?:site|dist)-packages/", "<lib>/"),
        (rf"{_PATH_START}{_PATH}*errdiff-scratch-\w+/work/", ""),
        *wording.NOISE,
        # Random names from `tempfile`.
        (r"(<(?:tmp|cache)>/(?:[\w.-]+/){0,4}?tmp)\w{8}", r"\1<id>"),
        # Line numbers in libraries. The script's own stay.
        (rf'(File "(?:{_LIBRARY_FILE}|<frozen [\w.]+>)", line )\d+', r"\1N"),
        (rf"({_LIBRARY_FILE}\.pyx?:)\d+", r"\1N"),
        (r"(\.(?:cc|cpp|cu|h):)\d+", r"\1N"),
        # Addresses, and the same as bare object ids.
        (r"\b0x[0-9a-fA-F]{9,16}\b|(?<= at )0x[0-9a-fA-F]{6,16}\b", "0x<id>"),
        (r"(?<![\d.])(?:9\d|1[2-4]\d|28\d)\d{12}(?!\d|\.\d)", "<id>"),
        # The time and the thread at the start of a log line.
        (r"^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[.,]\d+:? ", ""),
        (r"^([IWEF])\d{4} \d\d:\d\d:\d+\.\d+ +(?:\d+|<id>) ", r"\1 "),
    ]
]
# Deprecations concern the script's age, not its mistake. A signature may still name one.
_WARNING = re.compile(r".+?:\d+: (?!Deprecation|PendingDeprecation|Future|Resource)\w*Warning: ")
# Python warns of these only while it compiles a library, and so only in the first run.
_WHILE_COMPILING = re.compile(r"<lib>/\S+ SyntaxWarning: ")


def normalize(text: str, observation: Observation | None = None) -> str:
    """`observation` knows the paths of the run that printed `text`."""
    text = _ANSI.sub("", text).replace("\x1b", "\\x1b")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    for path, placeholder in _placeholders(observation) if observation else ():
        text = text.replace(path, placeholder)
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return text.strip("\n")


def diagnose(observation: Observation, script: Script, pieces: Iterable[str] = ()) -> Diagnostic:
    """`pieces` choose the lines of output that are part of the diagnosis."""
    raised, *others = observation.exceptions or [None]
    lines = observation.script_lines
    statement = script.statement_at(lines[-1]) if lines else None
    message = _message(raised, observation) if raised else _cause_of_death(observation)
    seen = [(o.type, _message(o, observation)) for o in others if o and not o.hidden]
    chain = [f"{kind}: {words}".strip() for kind, words in seen if not _repeats(words, message)]
    return Diagnostic(
        outcome=observation.outcome,
        type=raised.type if raised else None,
        message=message,
        chain=tuple(chain),
        output=_telling_output(observation, list(pieces)),
        statement=statement.text if statement else None,
    )


def whole_output(observation: Observation) -> str:
    return normalize(f"{observation.stdout}\n{observation.stderr}", observation)


def _placeholders(observation: Observation) -> list[tuple[str, str]]:
    caches = observation.cache_roots
    roots = [root for root in observation.import_roots if root[1:] and not root.startswith(caches)]
    paths = {f"{root}/": "<lib>/" for root in roots} | dict.fromkeys(caches, "<cache>")
    for prefix, part in itertools.product(observation.prefixes, ("bin", "include", "lib")):
        paths[f"{prefix}/{part}/"] = f"<python>/{part}/"
    if scratch := observation.scratch:
        paths |= {f"{scratch}/work/": "", f"{scratch}/work": "."}
        paths |= {f"{scratch}/home": "~", f"{scratch}/tmp": "<tmp>"}
    return sorted(paths.items(), key=lambda item: -len(item[0]))


def _message(raised: Raised, observation: Observation) -> str:
    return normalize("\n".join([raised.message, *raised.notes]), observation)


def _repeats(words: str, message: str | None) -> bool:
    """Libraries often raise again with the same sentence, which then adds nothing."""
    return words == message or (" " in words and words in (message or ""))


def _cause_of_death(observation: Observation) -> str | None:
    if observation.outcome != "crashes":
        return None
    if observation.out_of_memory:
        return "killed: out of memory"
    if observation.signal:
        return f"killed by {observation.signal}"
    return f"exit status {observation.exit_status}"


def _telling_output(observation: Observation, pieces: list[str]) -> tuple[str, ...]:
    lines: list[str] = []
    if observation.outcome == "passes":  # a warning is then all that the user is told
        warnings = filter(_WARNING.match, observation.stderr.split("\n"))
        normal = (normalize(line, observation) for line in warnings)
        lines += itertools.filterfalse(_WHILE_COMPILING.match, normal)
    if pieces:
        parts = [part for piece in pieces for part in piece.split("\n") if part.strip()]
        everything = whole_output(observation).split("\n")
        lines += [line for line in everything if any(part in line for part in parts)]
    return tuple(dict.fromkeys(lines))
