"""An index of the test's own, on which the made-up library's releases come out."""

import pytest
import toy


@pytest.fixture
def releases(toys, tmp_path, monkeypatch):
    """Publish toylib 1.0, 2.0 and so on. None stands for a release that doesn't import."""
    index = tmp_path / "index"
    monkeypatch.setenv("UV_DEFAULT_INDEX", index.as_uri())
    monkeypatch.setenv("ERRDIFF_CACHE", str(tmp_path / "cache"))

    def publish(*messages):
        for number, message in enumerate(messages, 1):
            toy.publish_toylib(index, f"{number}.0", message or "(")
        return index

    return publish
