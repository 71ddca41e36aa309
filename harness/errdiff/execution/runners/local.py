"""The local runner: scripts run on this machine, as the user. It is no sandbox."""

import contextlib
import os
import platform
import sys
import tempfile
from pathlib import Path

from errdiff.envs.environment import Environment, Locked
from errdiff.envs.install import cuda, eviction
from errdiff.envs.install.installation import Installation, installed
from errdiff.execution.job import Job
from errdiff.execution.runners import caches, cards, preload, variables
from errdiff.execution.runners.supervisor import Setup, Supervisor
from errdiff.execution.runners.supply import lacks_pytest, supply_pytest
from errdiff.execution.settings import Settings
from errdiff.model.observation import Observation
from errdiff.model.result import Role
from errdiff.support import paths
from errdiff.support.errors import UnavailableError


class LocalRunner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._installations: dict[str, Installation] = {}
        self._compile_caches: dict[str, Path] = {}
        self._pytests: dict[str, Path] = {}
        # At most one that forks and one that doesn't: a warm library can hold 500 MB.
        self._supervisors: dict[bool, Supervisor] = {}
        self._unforkable: set[Setup] = set()
        self._resources = contextlib.ExitStack()

    def card(self) -> cards.Card:
        return cards.first_card(cards.ask_this_machine)

    def prepare(self, environment: Environment) -> None:
        if sys.platform == "win32":
            raise UnavailableError("Scripts can't run on Windows itself", "use `--runner docker`")
        if isinstance(environment, Locked) and environment.disposable:
            self._resources.enter_context(eviction.held(environment))
        installation = self._installations[environment.name] = installed(environment)
        self._compile_caches[environment.name] = caches.for_compiled(installation, self._resources)
        if isinstance(environment, Locked) and environment.moving:
            eviction.discard_superseded(environment)

    def observe(self, job: Job, role: Role, *, may_fork: bool) -> Observation:
        warm = self._setup(job, preload.modules_for(job, role) if may_fork else ())
        for supervisor in list(self._supervisors.values()):
            if supervisor.setup.python != warm.python:
                self._dismiss(supervisor)
        if warm.preload and warm not in self._unforkable:
            # Whatever goes wrong in a warm parent, a fresh interpreter has the last word.
            with contextlib.suppress(UnavailableError):
                if observation := self._observe_with(warm, job, role):
                    return observation
        observation = self._observe_with(self._setup(job, ()), job, role)
        assert observation, "only a supervisor that forks can decline a script"
        return observation

    def conditions(self, job: Job, role: Role) -> object:
        card = self.card() if job.on_gpu else None
        settings = variables.for_job(job)
        return "local", platform.platform(), card, settings, preload.modules_for(job, role)

    def close(self) -> None:
        for supervisor in list(self._supervisors.values()):
            self._dismiss(supervisor)
        self._pytests.clear()
        self._resources.close()

    def _observe_with(self, setup: Setup, job: Job, role: Role) -> Observation | None:
        forks = bool(setup.preload)
        supervisor = self._supervisors.get(forks)
        if supervisor and (supervisor.setup != setup or not supervisor.usable):
            self._dismiss(supervisor)
        if forks not in self._supervisors:
            self._unforkable.add(setup)
            self._supervisors[forks] = Supervisor(setup, job.timeout)
            self._unforkable.remove(setup)
        return self._supervisors[forks].observe(job, role, self._settings.kept_folder(job, role))

    def _dismiss(self, supervisor: Supervisor) -> None:
        del self._supervisors[bool(supervisor.setup.preload)]
        supervisor.close()

    def _setup(self, job: Job, modules: tuple[str, ...]) -> Setup:
        installation = self._installations[job.environment.name]
        compiled = self._compile_caches[job.environment.name]
        lasting = {name: compiled / name for name in caches.COMPILED}
        if job.on_gpu:
            lasting[caches.KERNELS] = compiled / caches.KERNELS
        if job.case.needs("network"):
            lasting |= {str(p): paths.cache() / "downloads" / p.name for p in caches.DOWNLOADED}
        links = tuple((name, str(target)) for name, target in lasting.items())
        settings = tuple(self._variables(job, installation).items())
        return Setup(installation.python, settings, links, modules)

    def _variables(self, job: Job, installation: Installation) -> dict[str, str]:
        elsewhere = os.defpath if installation.build else os.environ.get("PATH", os.defpath)
        settings = variables.to_start(installation, elsewhere)
        if self._settings.gpu:
            # The caller's own folders may hold the driver, or its interpreter's CUDA.
            folders = *cuda.library_folders(installation.python), os.environ.get("LD_LIBRARY_PATH")
            settings["LD_LIBRARY_PATH"] = variables.search_path(*folders)
        settings |= variables.for_job(job)
        if in_front := [*installation.in_front, *self._pytest_for(job)]:
            settings["PYTHONPATH"] = variables.search_path(settings.get("PYTHONPATH"), *in_front)
        return settings

    def _pytest_for(self, job: Job) -> list[Path]:
        if not lacks_pytest(job):
            return []
        if job.environment.name not in self._pytests:
            scratch = self._resources.enter_context(tempfile.TemporaryDirectory(prefix="errdiff-"))
            folder, _ = supply_pytest(job.environment, Path(scratch, "pytest"))
            self._pytests[job.environment.name] = folder
        return [self._pytests[job.environment.name]]
