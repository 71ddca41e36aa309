"""A checkout of the made-up library, with a build back end of its own."""

import os
import subprocess

import pytest
import toy

PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""

# Like setuptools, it leaves files in the tree, and prefers them the next time.
BACKEND = """
import base64, hashlib, os, shutil, zipfile

def build_wheel(folder, config_settings=None, metadata_directory=None):
    if not os.path.exists("build"):
        shutil.copytree("toylib", "build/toylib")
    name, info = "toylib-2.0-py3-none-any.whl", "toylib-2.0.dist-info/"
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        record = ""
        for file in os.listdir("build/toylib"):
            wheel.write("build/toylib/" + file, "toylib/" + file)
            digest = hashlib.sha256(wheel.read("toylib/" + file)).digest()
            record += f"toylib/{file},sha256={base64.urlsafe_b64encode(digest).decode()[:-1]},\\n"
        wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\\nName: toylib\\nVersion: 2.0\\n")
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr(info + "RECORD", record)
    return name
"""


@pytest.fixture
def checkout(toys, tmp_path):
    top = tmp_path / "my checkout"
    (top / "toylib").mkdir(parents=True)
    (top / "pyproject.toml").write_text(PYPROJECT)
    (top / "backend.py").write_text(BACKEND)
    edit(top, toy.MESSAGES["2.0"])
    return top


def edit(checkout, message):
    file = checkout / "toylib" / "__init__.py"
    file.write_text(toy.TOYLIB.format(message=message))
    os.utime(file, (1e9, 1e9))  # so that only the content tells


def git(top, *arguments):
    identity = ["-c", "user.name=toy", "-c", "user.email=toy@example.invalid"]
    command = ["git", "-C", top, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(top):
    git(top, "init")
    git(top, "add", ".")
    git(top, "commit", "-m", "Start")


def change(top, subject, message=None, tag=None):
    """Commit the tree, with `message` as the library's from now on. Returns the hash."""
    if message:
        (top / "toylib" / "__init__.py").write_text(toy.TOYLIB.format(message=message))
    if not (top / ".git").exists():
        git(top, "init", "--initial-branch=main")
    git(top, "add", ".")
    git(top, "commit", "--allow-empty", "-m", subject)
    if tag:
        git(top, "tag", tag)
    return git(top, "rev-parse", "HEAD")
