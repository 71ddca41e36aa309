"""`errdiff report`: what it writes, and the site in a real browser."""

import os
import re
import shutil
import subprocess
import sys
import warnings
from pathlib import Path
from urllib.parse import unquote

import pytest
from pastes import FOUND, TRACEBACK
from playwright.sync_api import expect, sync_playwright

from errdiff.corpus import snapshots
from errdiff.corpus.snapshot_writer import write_snapshots
from errdiff.model.result import Diagnostic
from errdiff.render.reference.files import reference_files
from errdiff.workflows.reference.publish import stale
from errdiff.workflows.reference.sources import load_sources

TOP = Path(__file__).parents[3]
AWKWARD = "Lengths differ <img src=x onerror=alert(1)> </pre></script> `a` | b \x1b[1m"


@pytest.fixture
def blessed(make_case, errdiff):
    folder = make_case()
    assert errdiff("bless", "-j1").code == 0
    return folder


def test_the_markdown_edition_is_current(monkeypatch):
    monkeypatch.chdir(TOP)
    cure = "run `errdiff report --format markdown --dir reports`"
    assert (
        stale(TOP / "reports", reference_files(load_sources(), TOP / "reports", "markdown")) == []
    ), cure


def test_results_are_laid_over_the_snapshots(blessed, errdiff):
    errdiff("run", "-j1", "--env=toy-2", "--out=r.jsonl")
    results = Path("r.jsonl")
    results.write_text(results.read_text().replace('differ"', 'differ: 2 and 3"'))
    errdiff("report", "--dir=before", "--format=markdown")
    errdiff("report", results, "--dir=after", "--format=markdown")
    assert "▼ worse | loses the clue “both lengths”" in Path("before/README.md").read_text()
    regressions, news = Path("after/README.md").read_text().split("## What changed in the latest")
    assert regressions.strip()[-5:] == "None."
    assert "▲ better" in news.partition("## Cases")[0]


def test_only_its_own_files_are_replaced_or_removed(blessed, make_case, errdiff):
    gone = make_case("toy/gone")
    errdiff("report", "--dir=site")
    Path("site/cases/mine.html").write_text("mine")
    shutil.rmtree(gone)
    assert errdiff("report", "--dir=site").code == 0
    assert sorted(path.name for path in Path("site/cases").rglob("*.html")) == [
        "add.html",
        "mine.html",
    ]
    Path("README.md").write_text("mine")
    refused = errdiff("report", "--dir=.", "--format=markdown")
    assert refused.code == 2
    assert Path("README.md").read_text() == "mine"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("the site")
    command = [sys.executable, "-m", "errdiff", "report", "--dir", folder]
    subprocess.run(command, cwd=TOP, check=True)
    return folder


def test_every_link_within_the_site_leads_somewhere(site):
    texts = {path: path.read_text() for path in site.rglob("*.html")}
    for path, text in texts.items():
        for link in re.findall(r'<\w+ [^>]*(?:href|src)="(?!https://|data:)([^"]*)"', text):
            file, _, anchor = unquote(link).partition("#")
            target = (path.parent / file).resolve() if file else path
            assert target.is_file(), (path, link)
            assert not anchor or f'id="{anchor}"' in texts[target], (path, link)


def test_a_bisection_keeps_its_folds(site):
    text = (site / "regressions/keras-empty-training-set.html").read_text()
    assert "<details>" in text
    assert "&lt;details" not in text
    assert "<lib>" not in text


@pytest.fixture(scope="module")
def browser():
    names = (
        os.environ.get("ERRDIFF_TEST_BROWSER", ""),
        "chromium",
        "chromium-browser",
        "google-chrome",
    )
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        reason = "NO BROWSER, so the site is untested; install Chromium"
        warnings.warn(reason, stacklevel=1)
        pytest.skip(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """The test fails on a console error, or on a request that leaves the folder."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda r: r.url.startswith("file:") or trouble.append(r.url))
    yield page
    page.close()
    assert trouble == []


@pytest.mark.slow
def test_filters_narrow_the_grid_and_can_be_linked_to(site, page):
    page.goto((site / "index.html").as_uri())
    page.select_option("[name=library]", "tensorflow")
    page.select_option("[name=outcome]", "hangs")
    rows = page.locator(".library tbody tr:visible")
    expect(rows).to_have_attribute("data-case", "tensorflow/tfrecord-queue-not-started")
    page.reload()
    expect(rows).to_have_count(1)
    page.select_option("[name=grade]", "better")
    expect(page.locator("#filter-status")).to_have_text("No case passes these filters.")


@pytest.mark.slow
def test_the_keyboard_alone_leads_from_a_traceback_to_its_case(site, page):
    page.goto((site / "index.html").as_uri())
    page.keyboard.press("/")
    page.keyboard.insert_text(TRACEBACK)
    expect(page.locator("#search-status")).to_have_text("1 case fits.")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("U-Net")
    expect(page.locator(".line.added")).to_have_text("size = 24")
    expect(page.locator(".command")).to_have_text("errdiff run keras/unet-odd-image-size")


@pytest.mark.slow
def test_the_search_box_finds_what_lookup_finds(site, page):
    page.goto((site / "index.html").as_uri())
    script = "async text => lookup((await loadIndex()).entries, text).map(entry => entry.case)"
    found = {name: set(page.evaluate(script, text)) for name, (text, _) in FOUND.items()}
    assert found == {name: expected for name, (_, expected) in FOUND.items()}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["index.html", "cases/keras/fit-without-targets.html"])
def test_it_fits_a_phone_and_follows_the_colour_scheme(site, page, name):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((site / name).as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


@pytest.mark.slow
def test_a_message_stays_text(blessed, errdiff, page):
    awkward = Diagnostic(outcome="raises", type="ValueError", message=AWKWARD)
    write_snapshots(blessed, snapshots.read(blessed) | {"toy-2": awkward}, [])
    errdiff("report", "--dir=site")
    shown = AWKWARD.replace("\x1b", "\\x1b").removeprefix("Lengths differ ")
    page.goto(Path("site/index.html").absolute().as_uri())
    page.fill("#paste", f"ValueError: {AWKWARD}")
    expect(page.locator("#matches .headline")).to_contain_text(shown)
    assert page.locator("img").count() == 0
    page.click("#matches a")
    expect(page.locator(".message").nth(1)).to_contain_text(shown)
    assert page.locator("img").count() == 0
