"""`errdiff lookup`, on the real corpus."""

import random
import re
import subprocess
import sys
import tracemalloc

import pytest
from pastes import FOUND, TRACEBACK

from errdiff.corpus import discovery, snapshots
from errdiff.messages.lookup import log
from errdiff.messages.lookup.index import build_index
from errdiff.messages.lookup.match import search, search_pieces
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


@pytest.mark.parametrize("text", [text for text, _ in FOUND.values()], ids=FOUND)
def test_where_a_paste_is_cut_changes_no_answer(index, text):
    for size in (7, 50):
        blocks = (text[start : start + size] for start in range(0, len(text), size))
        assert search_pieces(index, log.cut_between_words(blocks)) == search(index, text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
def test_a_message_is_found_across_the_end_of_a_block(index, tmp_path, encoding):
    characters = log.BLOCK_BYTES if encoding == "utf-8" else log.BLOCK_BYTES // 2
    padding = "." * (characters - TRACEBACK.index("atching shapes"))
    (tmp_path / "log").write_text(padding + TRACEBACK, encoding)
    assert search_pieces(index, log.read_log(str(tmp_path / "log"))) == search(index, TRACEBACK)


@pytest.mark.parametrize("kind", ["tracebacks", "one line", "one word"])
def test_memory_does_not_grow_with_the_log(index, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(log, "BLOCK_BYTES", 2**12)
    chance = random.Random(0)
    filler = {
        "tracebacks": lambda: TRACEBACK,
        "one line": lambda: "".join(chance.choices("abcdefgh ", k=len(TRACEBACK))),
        "one word": lambda: "a" * len(TRACEBACK),
    }[kind]
    entries = search(index, TRACEBACK)
    peaks = []
    for count in (100, 1000):
        (tmp_path / "log").write_text("".join(filler() for _ in range(count)) + TRACEBACK)
        tracemalloc.start()
        found = search_pieces(entries, log.read_log(str(tmp_path / "log")))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert found == entries
    assert peaks[1] < 2 * peaks[0]


def test_a_log_past_the_limit_is_refused(errdiff, tmp_path):
    with (tmp_path / "log").open("wb") as file:
        file.truncate(log.BYTES_LIMIT + 1)
    refused = errdiff("lookup", tmp_path / "log")
    assert (refused.code, "holds more than 100 MB" in refused.err) == (2, True)
    with subprocess.Popen(["yes", TRACEBACK], stdout=subprocess.PIPE) as endless:
        command = [sys.executable, "-m", "errdiff", "lookup"]
        piped = subprocess.run(command, stdin=endless.stdout, capture_output=True, text=True)
    assert (piped.returncode, "input holds more than 100 MB" in piped.stderr) == (2, True)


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
