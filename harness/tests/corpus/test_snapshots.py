"""Snapshots keep any text, and share what is equal. The history fits the corpus's signatures."""

import ast
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from errdiff.corpus import discovery, history, snapshots
from errdiff.corpus.snapshot_writer import write_snapshots
from errdiff.envs import catalog
from errdiff.messages import judge
from errdiff.model.result import Diagnostic
from errdiff.support import paths
from errdiff.support.errors import UsageError

texts = st.text() | st.text("'\"\\\n\r\t #=\x7f\ufeff")


@given(st.lists(st.tuples(texts, st.lists(texts, max_size=2)), min_size=1, max_size=3))
def test_any_text_survives_a_snapshot(tmp_path, entries):
    written = {
        f"env-{index}": Diagnostic(outcome="raises", message=message, chain=tuple(chain))
        for index, (message, chain) in enumerate(entries)
    }
    write_snapshots(tmp_path, written, [])
    assert snapshots.read(tmp_path) == written


def test_equal_snapshots_share_an_entry_and_a_gpu_falls_back_on_the_cpu(tmp_path):
    same, other = Diagnostic(message="same"), Diagnostic(message="other")
    written = {"new:gpu": other, "new": same, "old": same}
    write_snapshots(tmp_path, written, ["old", "new"])
    text = (tmp_path / "snapshots.toml").read_text()
    assert re.findall("envs = (.*)", text) == ['["old", "new"]', '["new:gpu"]']
    assert snapshots.expected(written, "old", "gpu") == same
    assert snapshots.expected(written, "new", "gpu") == other
    assert snapshots.expected(written, "new", "cpu") == same


def test_snapshots_of_a_newer_format_are_refused(tmp_path):
    (tmp_path / "snapshots.toml").write_text("format = 3\nshape = 'new'")
    with pytest.raises(UsageError, match="upgrade errdiff"):
        snapshots.read(tmp_path)


def test_the_corpus_is_written_back_as_it_reads(tmp_path):
    order = [environment.name for environment in catalog.choose()]
    found = snapshots.read(paths.shipped("cases") / "keras/fit-without-targets")
    write_snapshots(tmp_path, found, order)
    shipped = paths.shipped("cases") / "keras/fit-without-targets/snapshots.toml"
    assert (tmp_path / "snapshots.toml").read_text() == shipped.read_text()


def recorded_results():
    folder = paths.shipped("cases")
    cases = discovery.find_cases([str(folder)])
    for package, found in history.read_all(folder.with_name(history.FOLDER)).items():
        beside = {release.version: release.beside for release in found.releases}
        for case in cases:
            for stretch in (each for each in found.of(case) if isinstance(each, history.Stretch)):
                for version in stretch.releases.split():
                    if case.applies_to(packages := {**beside[version], package: version}):
                        yield case, f"{package} {version}", packages, stretch.told


def may_pass_the_marker(case, signature, told):
    """A history keeps only the innermost statement, and the marker may be on a function's call."""
    marked = [statement.text for statement in case.marked_for(signature)]
    if signature.outcome == "passes" or told.statement in marked:
        return True
    script = case.scripts["broken"]
    functions = [node for node in ast.walk(script.tree()) if isinstance(node, ast.FunctionDef)]
    lines = [s.lines[0] for s in script.statements if s.text == told.statement]
    return any(each.lineno < line <= each.end_lineno for each in functions for line in lines)


def test_every_recorded_result_fits_the_signature_of_its_release():
    results, misses = list(recorded_results()), []
    for case, release, packages, told in results:
        signature = case.signature_for(packages)
        if not judge.fits(signature, told):
            misses.append(f"{case.id} on {release} misses its signature")
        elif not may_pass_the_marker(case, signature, told):
            misses.append(f"{case.id} on {release} fails away from its marker: {told.statement}")
    assert results
    assert not misses, "\n".join(misses)
