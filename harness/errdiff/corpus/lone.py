"""A lone script: a bug report that is run as it came, with no folder and no signature."""

import os
import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from errdiff.corpus import belongings, forms, imports
from errdiff.corpus.case import Case, case_id
from errdiff.corpus.manifest import Manifest
from errdiff.corpus.script import Script
from errdiff.libraries.names import name_in
from errdiff.model.finding import finding
from errdiff.model.result import Role
from errdiff.support.errors import UsageError
from errdiff.support.files import read_bytes

_NEWER_SYNTAX = re.compile(r"""^\s*(?:type \w|(?:def|class) \w+\[|except \w+, )|\b[ft]["']""")


@dataclass(frozen=True)
class Given:
    """What the command line says of every lone script."""

    arguments: Sequence[str] = ()
    files: Sequence[Path] = ()
    under_test: Collection[str] = ()  # modules that must come from the environment

    @property
    def options(self) -> tuple[str, ...]:
        arguments = ["--args", shlex.join(self.arguments)] if self.arguments else []
        return (*arguments, *(word for path in self.files for word in ("--file", str(path))))


def load_lone(path: Path, given: Given | None = None) -> Case:
    given, home = given or Given(), Path(os.path.abspath(path)).parent
    translation = forms.translated(path)
    # With two suffixes it is no module, so `keras.ipynb` doesn't hide Keras.
    script = Script(
        path.name if path.suffix.lower() == ".py" else f"{path.name}.py", translation.code
    )
    modules = belongings.local_modules(script, home, given.under_test)
    named = belongings.named_files(given.files, home, f"{script.code} {' '.join(given.arguments)}")
    contents = belongings.contents_of(modules | named, path)
    contents[script.name] = read_bytes(path) if translation.is_verbatim else script.encoded()

    taken = list(dict.fromkeys(name.split("/")[0] for name in modules))
    tested = {name_in(module) for module in given.under_test if module.isidentifier()}
    installs = [each for each in translation.installs if name_in(each) not in tested]
    remarks = [
        finding(rule, script=path.name, **{key: values})
        for rule, key, values in [
            ("lines-skipped", "items", translation.skipped),
            ("installs-skipped", "requirements", installs),
            ("modules-taken", "items", taken),
        ]
        if values
    ]
    manifest = Manifest(title=path.name, args=list(given.arguments), signature=[])
    case = Case(case_id(path), path, manifest, {"broken": script}, contents, home, (*remarks,))
    needed = [entry for module in case.modules for entry in imports.requirements(module)]
    manifest = msgspec.structs.replace(manifest, requires=[*dict.fromkeys(needed)])
    return replace(case, manifest=manifest, options=given.options)


def refuse_syntax_error(case: Case) -> None:
    """Before anything is built. What may be a newer Python's syntax is left for that to judge."""
    script = case.scripts["broken"]
    error = script.syntax_error() if case.is_lone and not script.marked else None
    if error and not (error.msg.startswith("f-string") or _NEWER_SYNTAX.search(error.text or "")):
        raise UsageError(
            f"{case.path} has a syntax error at line {error.lineno} ({error.msg})", "mend it"
        )


def as_draft(lones: Mapping[Role, Case]) -> Case:
    """Its scripts have the names that they will have in a case, since messages quote them."""
    codes = {role: lone.scripts["broken"].code for role, lone in lones.items()}
    contents = {name: data for lone in lones.values() for name, data in lone.other_files().items()}
    if "conftest.py" in contents:  # which `pytest cases/` would import, outside any environment
        contents["case_conftest.py"] = contents.pop("conftest.py")
        codes = {role: re.sub(r"\bconftest\b", "case_conftest", c) for role, c in codes.items()}
    scripts = {role: Script(f"{role}.py", code) for role, code in codes.items()}
    contents |= {script.name: script.encoded() for script in scripts.values()}
    return replace(lones["broken"], scripts=scripts, contents=contents)
