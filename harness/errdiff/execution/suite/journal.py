"""Reading the journal of one of pytest's processes, as it is written."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from errdiff.execution.runners.probe_protocol import without_secrets
from errdiff.execution.suite.records import SuiteRun, TestRun, Told, Trouble
from errdiff.model.observation import Frame, Raised
from errdiff.probe.evidence import main_thread_stack
from errdiff.probe.scratch import Scratch
from errdiff.probe.suite import JOURNAL_FILE


class Journal:
    def __init__(
        self, folder: Path, run: SuiteRun, paths: Mapping[str, str], secrets: Sequence[str]
    ) -> None:
        """It adds what it reads to `run`. `paths` are the folders to write otherwise."""
        self._folder, self._run, self._paths, self._secrets = folder, run, paths, secrets
        self._position = 0
        self._told: list[Told] = []
        self.test: str | None = None  # the one that is running
        self.file: str | None = None  # the one that is being collected
        self.has_listed = False
        self.is_finished = False

    def read_on(self) -> bool:
        """True if the process has come to another file or test."""
        path, has_moved = self._folder / JOURNAL_FILE, False
        if not path.exists():
            return False
        with path.open("rb") as file:
            file.seek(self._position)
            for line in file:
                if not line.endswith(b"\n"):  # it is being written
                    break
                self._position += len(line)
                event = self.cleaned(json.loads(line))
                has_moved |= event["event"] != "told"
                self._take(event.pop("event"), event)
        return has_moved

    def died(self, trouble: Trouble) -> None:
        """Put it down to the test or the file that it was at."""
        if self.test:
            stack = main_thread_stack(Scratch(str(self._folder)))
            for frame in stack:  # the library's files are links
                frame["file"] = os.path.realpath(frame["file"])
            frames = msgspec.convert(self.cleaned(stack), tuple[Frame, ...])
            failure = Told(kind="raised", exceptions=(Raised(frames=frames),))
            self._run.tests[self.test] = TestRun(
                told=tuple(self._told), trouble=trouble, failure=failure
            )
        elif self.file:
            self._run.troubles[self.file] = trouble
        self.test = self.file = None

    def cleaned(self, content: Any) -> Any:
        text = json.dumps(content)
        for path, placeholder in self._paths.items():
            text = text.replace(json.dumps(path)[1:-1], placeholder)
        return json.loads(text, object_hook=self._without_secrets if self._secrets else None)

    def _without_secrets(self, fields: dict[str, Any]) -> dict[str, Any]:
        """In what is said. A password may be a plain word, which ids and paths hold too."""
        said = {key: fields[key] for key in ("message", "notes", "words") if key in fields}
        return fields | without_secrets(self._secrets, said) if said else fields

    def _take(self, event: str, fields: dict[str, Any]) -> None:
        run = self._run
        run.strays.update(fields.pop("strays", ()))
        match event:
            case "collecting":
                self.file = fields["file"]
            case "uncollected":
                run.troubles[fields["node"]] = msgspec.convert(fields["trouble"], Trouble)
            case "listed":
                self.file, self.has_listed = None, True
                run.digests |= fields["digests"]
                run.docstrings |= fields["docstrings"]
            case "surroundings":
                known = run.surroundings
                run.surroundings = replace(
                    known,
                    import_roots=tuple({*known.import_roots, *fields["import_roots"]}),
                    prefixes=tuple(fields["prefixes"]),
                    memory=tuple({*known.memory, *map(tuple, fields["memory"])}),
                )
            case "opened":
                self.test, self._told = fields["test"], []
            case "told":
                self._told.append(msgspec.convert(fields, Told))
            case "closed" if self.test:
                closed = msgspec.convert(fields, TestRun)
                run.tests[self.test], self.test = replace(closed, told=tuple(self._told)), None
            case "left_out":
                run.left_out.update(fields["tests"])
            case "finished":
                self.is_finished = True
