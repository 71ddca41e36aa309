"""The account of a result that failed: what missed, and what to type next."""

import os
import shlex
from pathlib import Path

from errdiff.corpus.manifest import CASE_FILE
from errdiff.envs.environment import Interpreter, binds_snapshots, foundation
from errdiff.execution.job import Job, Replay
from errdiff.execution.settings import Settings
from errdiff.messages.judge import NO_SNAPSHOT
from errdiff.messages.prose import describe
from errdiff.messages.reaching import library_wont_import
from errdiff.render.text import excerpt, line_diff, printable


def explain(replay: Replay, settings: Settings) -> str:
    result, job = replay.result, replay.job
    where = f"{result.case} {job.case.scripts[result.script].name} in {result.env}"
    labels = ("first run", "second run") if result.verdict == "flaky" else ("expected", "actual")
    lines = [printable(f"{result.verdict}: {where}: {_headline(replay)}")]
    misses = () if stops_at_an_import(replay) else result.misses
    for miss in misses:
        if miss != NO_SNAPSHOT:
            difference = line_diff(miss.expected, miss.actual, labels)
            lines += ["", f"  {miss.field}:", excerpt(difference, "    ")]
    shows_message = any(miss.part in ("message", "pattern") for miss in misses)
    if result.outcome and not shows_message:
        lines += ["", "  what happened:", excerpt(describe(result), "    ")]
    if result.outcome == "crashes" and result.raw and result.raw.stderr.strip():
        lines += ["", "  standard error:", excerpt(result.raw.stderr.strip(), "    ")]

    arguments = _arguments(job, settings)
    options = shlex.join([*job.case.options, "--cold"])
    lines += ["", printable(f"  reproduce: errdiff run {arguments} {options}")]
    if result.verdict == "changed":
        lines.append(f"  accept:    errdiff bless {arguments}")
    elif result.unseen and result.script == "broken" and binds_snapshots(job.environment):
        lines.append(
            f"  review, since no GPU has been seen to run it; then: errdiff bless {arguments}"
        )
    elif result.verdict == "mismatch" and result.script == "broken" and misses:
        then = f", then: errdiff bless {arguments}" if binds_snapshots(job.environment) else ""
        lines.append(
            f"  accept:    edit the signature in {_short(job.case.path / CASE_FILE)}{then}"
        )
    return "\n".join(lines)


def stops_at_an_import(replay: Replay) -> bool:
    """Then the environment is at fault, and its signature says nothing."""
    result, scripts = replay.result, replay.job.case.scripts
    return result.verdict == "mismatch" and library_wont_import(result, scripts[result.script])


def _headline(replay: Replay) -> str:
    result = replay.result
    if stops_at_an_import(replay):
        return "an import fails, so the environment is in doubt"
    fields = " and ".join(miss.part for miss in result.misses)
    if result.verdict == "error":
        return result.reason or ""
    if result.verdict == "flaky":
        return f"two runs differ in {fields}"
    if result.verdict == "changed":
        if result.misses == (NO_SNAPSHOT,):
            return "there is no snapshot yet"
        return f"the signature holds, but the snapshot differs in {fields}"
    if result.script == "fixed":
        return "the control must pass, so the environment or the fix is in doubt"
    return f"the signature misses on {fields}"


def _arguments(job: Job, settings: Settings) -> str:
    words, base = [_short(job.case.path)], foundation(job.environment)
    if isinstance(base, Interpreter):
        words += ["--python", base.executable]
    elif base.binds_snapshots or base.moving:  # any other is made for `--with`, and has no name
        words += ["--env", base.name]
    words += ["--runner", settings.runner] if settings.runner != "local" else []
    return shlex.join([*words, "--gpu"] if settings.gpu else words)


def _short(path: Path) -> str:
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)
