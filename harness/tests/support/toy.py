"""A made-up library, published as real wheels on an index that is a folder."""

import hashlib
import textwrap
import zipfile

TOYLIB = """
import os

if "TOY_IMPORT_LOG" in os.environ:
    with open(os.environ["TOY_IMPORT_LOG"], "a") as log:
        log.write("imported\\n")

BACKEND = os.environ.get("TOY_BACKEND", "default")


def add(left, right):
    if len(left) != len(right):
        raise ValueError({message})
    return [a + b for a, b in zip(left, right)]
"""
MESSAGES = {
    "1.0": 'f"Lengths differ: {len(left)} and {len(right)}"',
    "2.0": '"Lengths differ"',
}

BROKEN = """\
import toylib

left, right = [1, 2], [1, 2, 3]  # mistake here
total = toylib.add(left, right)  # fails here
assert total == [2, 4]
"""
FIXED = """\
import toylib

left, right = [1, 2], [1, 2]
total = toylib.add(left, right)
assert total == [2, 4]
"""
FAILS_IF_FORKED = """\
import toylib

assert ".pyc" not in open("/proc/self/cmdline").read()
"""
HEAD = """\
title = "Adding lists of different lengths"
source = "made up for the tests"
origin = "derived"
requires = ["toylib"]
"""
SIGNATURE = 'type = "ValueError"\nmessage = ["Lengths differ"]'
CLUES = "[clues]\n\"both lengths\" = '2 and 3'\n"


def publish(index, name, version, source, metadata=""):
    """Add a wheel to `index`, which serves as UV_DEFAULT_INDEX; `index / name` as find-links."""
    wheel = index / name / f"{name}-{version}-py3-none-any.whl"
    wheel.parent.mkdir(parents=True, exist_ok=True)
    info = f"{name}-{version}.dist-info"
    files = {
        f"{name}/__init__.py": textwrap.dedent(source),
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{metadata}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(wheel, "w") as archive:
        # Workers share one engine. Unequal wheels give each its own images, and so its containers.
        archive.comment = bytes(index)
        for path, text in files.items():
            archive.writestr(path, text)
    write_page(wheel.parent)
    return wheel


def write_page(folder):
    links = [
        f'<a href="{f.name}#sha256={hashlib.sha256(f.read_bytes()).hexdigest()}">{f.name}</a>'
        for f in sorted([*folder.glob("*.whl"), *folder.glob("*.tar.gz")])
    ]
    (folder / "index.html").write_text("\n".join(links))


def publish_toylib(index, version, message):
    return publish(index, "toylib", version, TOYLIB.format(message=message))
