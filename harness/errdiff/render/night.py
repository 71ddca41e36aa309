"""The night in Markdown."""

from collections import Counter
from collections.abc import Iterator

from errdiff.model.run import Run
from errdiff.render import markdown
from errdiff.render.comparison import comparison_markdown
from errdiff.render.headline import headline
from errdiff.render.reference.common import trouble
from errdiff.render.text import tally
from errdiff.workflows.nightly.merge import Night

_LISTED = 50


def night_summary(night: Night) -> str:
    tonight, since, ahead, forks = night.run, night.since, night.ahead, night.forks
    blocks = [f"# Nightly: {tally(result.verdict for result in tonight.results)}"]
    if not any(result.device == "gpu" for result in tonight.results):
        blocks.append("**Nothing ran on a GPU tonight.**")
    blocks.append(markdown.table([list(map(markdown.inline, row)) for row in _rows(tonight)]))
    if troubles := [*night.failures, *tonight.having("error")]:
        lines = [f"- {markdown.inline(f'{r.case}, {trouble(r)}')}" for r in troubles[:_LISTED]]
        more = [f"- and {len(troubles) - _LISTED} more"] * (len(troubles) > _LISTED)
        blocks += ["## To look at", "\n".join([*lines, *more])]
    blocks.append("## Since last night")
    has_past = since.changes or since.unchanged or since.gaps
    blocks.append(comparison_markdown(since) if has_past else "There is no earlier night.")
    if ahead:
        blocks += [
            "## The moving environments against the locked",
            *map(comparison_markdown, ahead),
        ]
    if forks:
        blocks.append("## Warm against cold")
        blocks.append(
            comparison_markdown(forks) if forks.changes or forks.gaps else headline(forks)
        )
    return "\n\n".join(blocks) + "\n"


def _rows(run: Run) -> Iterator[list[str]]:
    yield ["Environment", "Kind", "Device", "Results"]
    for name in Counter(result.env for result in run.results):
        facts = run.environments.get(name)
        device = facts.device if facts else None
        where = f"{device.card}, driver {device.driver}" if device and device.card else "CPU"
        kind = "" if not facts else "locked" if facts.lock else "moving"
        verdicts = tally(result.verdict for result in run.results if result.env == name)
        yield [name, kind, where if device else "", verdicts]
