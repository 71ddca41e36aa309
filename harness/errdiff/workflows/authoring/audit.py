"""What keeps a case out of the corpus. Nothing is run: the snapshots are the evidence."""

import ast
from collections.abc import Iterator, Mapping

from errdiff.corpus import explanation, snapshots
from errdiff.corpus.case import Case
from errdiff.corpus.snapshots import Snapshots
from errdiff.messages import judge
from errdiff.messages.lookup.index import headline
from errdiff.model.finding import Finding, finding
from errdiff.workflows.authoring.draft import TO_DO
from errdiff.workflows.authoring.strangers import Strangers

Packages = Mapping[str, Mapping[str, str]]  # by locked environment

CASE_LIMIT = 20_000
_DEVICES = ("cpu", "gpu")
_SECTIONS = ("Mistake", "Cause", "Fix")


def faults(
    case: Case,
    found: Snapshots,
    locked: Packages,
    strangers: Strangers,
    elsewhere: list[dict[str, str]],
) -> Iterator[Finding]:
    """`elsewhere` has the other packages that the case runs on: GPU locks', and the history's."""
    yield from _in_prose(case)
    yield from _in_scripts(case)
    fitting = {name: packages for name, packages in locked.items() if case.applies_to(packages)}
    yield from _in_snapshots(case, found, fitting)
    for index, signature in enumerate(case.manifest.signature):
        keys = [
            snapshots.key(name, device)
            for name, packages in fitting.items()
            for device in _DEVICES
            if case.signature_for(packages, device) is signature
        ]
        own = {key: found[key] for key in keys if key in found}
        if not keys and not any(
            case.signature_for(packages, device) is signature
            for packages in elsewhere
            for device in _DEVICES
        ):
            yield finding("signature-unused", index=index)
        elif own and (stranger := strangers.first(case, signature, own)):
            yield finding(
                "signature-loose",
                index=index,
                other=stranger.case.id,
                environment=stranger.environment,
                headline=headline(stranger.case, stranger.diagnostic),
            )


def _in_prose(case: Case) -> Iterator[Finding]:
    manifest, sections = case.manifest, explanation.read_sections(case)
    if not manifest.source.strip():
        yield finding("no-source")
    if not manifest.clues:
        yield finding("no-clues")
    if missing := [label for label in _SECTIONS if label not in sections]:
        yield finding("no-section", labels=missing)
    if any(TO_DO in text for text in (manifest.title, manifest.source, *sections.values())):
        yield finding("unfinished", marker=TO_DO)


def _in_scripts(case: Case) -> Iterator[Finding]:
    broken, fixed = case.scripts["broken"], case.scripts["fixed"]
    tree = fixed.tree()
    if not any(map(_is_assertion, ast.walk(tree) if tree else ())):
        yield finding("no-assertion")
    if explanation.unmarked(broken.code) == explanation.unmarked(fixed.code):
        yield finding("no-fix")
    if not broken.mistakes:
        yield finding("no-mistake-marker")
    failing = [s for s in case.manifest.signature if s.outcome != "passes"]
    if not all(map(case.marked_for, failing)):
        yield finding("no-failure-marker")
    if any(s.text.startswith("raise ") for each in failing for s in case.marked_for(each)):
        yield finding("raises-itself")


def _is_assertion(node: ast.AST) -> bool:
    match node:
        case ast.Assert(test=test):
            return not isinstance(test, ast.Constant)
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name)):
            return name.startswith("assert")
    return False


def _in_snapshots(case: Case, found: Snapshots, fitting: Packages) -> Iterator[Finding]:
    if not case.needs("gpu") and (missing := [name for name in fitting if name not in found]):
        yield finding("no-snapshot", case=case.id, environments=missing)
    statements = {None, *(statement.text for statement in case.scripts["broken"].statements)}
    for key, diagnostic in found.items():
        packages = fitting.get(snapshots.environment_of(key))
        device = snapshots.device_of(key)
        signature = None if packages is None else case.signature_for(packages, device)
        if signature is None:
            yield finding("snapshot-out-of-place", case=case.id, key=key)
        elif device == "cpu" and not judge.fits(signature, diagnostic):  # a GPU's overrules it
            yield finding("snapshot-misses-signature", case=case.id, key=key)
        elif diagnostic.statement not in statements:
            yield finding("snapshot-statement-edited", case=case.id, key=key)
