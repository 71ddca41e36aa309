"""`errdiff lookup`, on the real corpus."""

import re

import pytest
from pastes import FOUND, TRACEBACK

from errdiff.corpus import discovery, snapshots
from errdiff.messages.lookup.index import build_index
from errdiff.messages.lookup.match import search
from errdiff.messages.prose import describe
from errdiff.support import paths


@pytest.fixture(scope="module")
def known():
    cases = discovery.find_cases([str(paths.shipped("cases"))])
    return [(case, snapshots.read(case.path)) for case in cases]


@pytest.fixture(scope="module")
def index(known):
    return build_index(known)


@pytest.mark.parametrize(("text", "expected"), FOUND.values(), ids=FOUND)
def test_a_paste_finds_its_cases_and_no_others(index, text, expected):
    assert {entry.case for entry in search(index, text)} == expected


@pytest.mark.parametrize(
    "retell",
    [
        str,
        lambda text: re.sub(r"(?<![\w.])\d+\b", "417", text),
        lambda text: " ".join(text.split()),
    ],
    ids=["as it is", "other numbers", "one line"],
)
def test_every_message_in_the_corpus_finds_its_case(known, index, retell):
    lost = [
        (case.id, name)
        for case, found in known
        for name, seen in found.items()
        if seen.outcome == "raises" and seen.message
        for text in [retell(f"{' '.join(case.libraries)}\n{describe(seen)}")]
        if case.id not in {entry.case for entry in search(index, text)}
    ]
    assert lost == []


def test_the_command_prints_the_cause_and_the_fix(errdiff, tmp_path):
    text = errdiff("lookup", stdin=TRACEBACK)
    assert text.code == 0
    assert "Cause: " in text.out
    assert "+ size = 24" in text.out
    (tmp_path / "error.txt").write_text(TRACEBACK, "utf-16")
    document = errdiff("lookup", tmp_path / "error.txt", "--format=json").json
    assert (document["format"], document["matches"][0]["case"]) == (1, "keras/unet-odd-image-size")


def test_the_command_does_not_guess(errdiff):
    assert errdiff("lookup", stdin="OSError: the printer is on fire").out.startswith("No case fits")
    empty = errdiff("lookup", stdin=" \n")
    assert empty.code == 2
    assert "Standard input is empty" in empty.err
