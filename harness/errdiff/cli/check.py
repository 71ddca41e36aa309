"""Check that the cases are complete, their snapshots current and their signatures tight."""

import argparse

from errdiff.cli.arguments import add_cases
from errdiff.corpus import history, snapshots
from errdiff.corpus.discovery import find_cases, history_folder
from errdiff.envs import catalog
from errdiff.execution.job import applies
from errdiff.render.check import check_text
from errdiff.support.errors import UsageError
from errdiff.workflows.authoring import audit
from errdiff.workflows.authoring.strangers import Strangers
from errdiff.workflows.run import mention_waiting


def configure(parser: argparse.ArgumentParser) -> None:
    add_cases(parser)


def main(arguments: argparse.Namespace) -> int:
    chosen = find_cases(arguments.cases, audit.CASE_LIMIT)
    if lone := next((case for case in chosen if case.is_lone), None):
        raise UsageError(f"{lone.path} is no case yet", "make it one with `errdiff new`")
    others = find_cases(limit=audit.CASE_LIMIT) if arguments.cases else []
    everything = {case.id: case for case in [*others, *chosen]}
    found = {name: snapshots.read(case.path) for name, case in everything.items()}
    strangers = Strangers([(case, found[name]) for name, case in everything.items()])
    environments = catalog.choose()
    histories = list(history.read_all(history_folder()).values())
    facts = {each.name: each.facts() for each in environments}
    gpu_builds = [each.facts() for each in catalog.gpu_builds()]

    faults = {}
    for case in chosen:
        locked = [facts[each.name] for each in environments if applies(case, each)]
        elsewhere = [*gpu_builds, *audit.releases_of(case, histories, locked)]
        faults[case.id] = list(audit.faults(case, found[case.id], locked, strangers, elsewhere))
    mention_waiting(chosen, environments)
    print(check_text(faults))
    return 1 if any(faults.values()) else 0
