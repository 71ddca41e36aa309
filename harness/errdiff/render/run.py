"""What `errdiff run` prints when it ends."""

from collections.abc import Iterator, Sequence

from errdiff.execution.job import Replay
from errdiff.execution.settings import Settings
from errdiff.messages.prose import describe
from errdiff.model.facts import Device
from errdiff.model.result import Result
from errdiff.model.run import Run
from errdiff.render.failure import explain, stops_at_an_import
from errdiff.render.grid import grid
from errdiff.render.text import excerpt, printable, tally
from errdiff.support.plural import plural


def run_text(run: Run, troubles: Sequence[Replay], order: Sequence[str], settings: Settings) -> str:
    """`order` names the environments."""
    observed = sorted(run.having("observed"), key=lambda r: (r.case, order.index(r.env)))
    blocks = [f"{_heading(result)}:\n{excerpt(describe(result), '  ')}" for result in observed]
    blocks += dict.fromkeys(_accounts(troubles, settings))  # one cause can fail many scripts
    blocks += [grid(run, order), *(["\n".join(_devices(run))] if settings.gpu else [])]
    return "\n\n".join([*blocks, tally(r.verdict for r in run.results)])


def _accounts(troubles: Sequence[Replay], settings: Settings) -> Iterator[str]:
    alike: dict[object, list[Replay]] = {}
    for index, each in enumerate(troubles):
        ending = each.result.env, each.result.type, each.result.message
        alike.setdefault(ending if stops_at_an_import(each) else index, []).append(each)
    for first, *others in alike.values():
        account = str(first.error) if first.error else explain(first, settings)
        more = f"\n\n  The same import stops {plural(len(others), 'more script')}."
        yield account + (more if others else "")


def _heading(result: Result) -> str:
    return printable(f"{result.case} in {result.env}{f', {result.cell}' if result.cell else ''}")


def _devices(run: Run) -> Iterator[str]:
    for name, facts in run.environments.items():
        ran = [result.device for result in run.results if result.env == name and result.outcome]
        device = facts.device or Device(note="Nothing ran.")
        where = device.note or f"{ran.count('gpu')} of {len(ran)} scripts ran on the {device.card}."
        yield printable(f"{name}: {where}")
