"""Check that the cases are complete, their snapshots current and their signatures tight."""

import argparse

from errdiff.cli.arguments import add_cases
from errdiff.corpus import snapshots
from errdiff.corpus.discovery import find_cases
from errdiff.envs import catalog
from errdiff.render.findings import worded
from errdiff.render.text import printable
from errdiff.support.errors import UsageError
from errdiff.support.plural import plural
from errdiff.workflows.authoring import audit


def configure(parser: argparse.ArgumentParser) -> None:
    add_cases(parser)


def main(arguments: argparse.Namespace) -> int:
    chosen = find_cases(arguments.cases)
    if lone := next((case for case in chosen if case.is_lone), None):
        raise UsageError(f"{lone.path} is no case yet", "make it one with `errdiff new`")
    everything = {case.id: case for case in [*(find_cases() if arguments.cases else ()), *chosen]}
    found = {name: snapshots.read(case.path) for name, case in everything.items()}
    corpus = [(case, found[name]) for name, case in everything.items()]
    locked = {environment.name: environment.packages for environment in catalog.choose()}

    count = 0
    for case in chosen:
        for fault in audit.faults(case, found[case.id], locked, corpus):
            print(printable(f"{case.id}: {worded(fault)}."))
            count += 1
    print(f"{plural(len(chosen), 'case')}, {plural(count, 'fault')}")
    return 1 if count else 0
