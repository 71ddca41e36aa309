"""Which distribution brings a module. Its name doesn't tell, so each environment is asked."""

import json
from collections.abc import Collection, Sequence

from errdiff.corpus.case import case_in_memory
from errdiff.corpus.script import Script
from errdiff.envs.environment import Environment
from errdiff.execution.job import Job
from errdiff.execution.pool import Pool
from errdiff.execution.settings import Settings

Owners = dict[str, str | None]  # by each module that is there; None if no distribution owns it

# For Python 3.6, which has no importlib.metadata.
_ASK = """\
import glob, importlib.util, json, os, sys
owners = dict.fromkeys(name for name in {names!r} if importlib.util.find_spec(name))
for folder in reversed(sys.path):
    for pattern in ("*.dist-info/METADATA", "*.dist-info/RECORD", "*-info/top_level.txt"):
        for listing in glob.glob(os.path.join(glob.escape(folder), pattern)):
            name = os.path.basename(os.path.dirname(listing)).rpartition(".")[0].partition("-")[0]
            with open(listing, errors="replace") as lines:
                paths = [] if listing.endswith("METADATA") else list(lines)
            tops = [name] + [path.split("/")[0].split(".")[0].strip() for path in paths]
            owners.update(dict.fromkeys(set(owners).intersection(tops), name))
print(json.dumps(owners))
"""


def owners_in(
    environments: Sequence[Environment], modules: Collection[str], settings: Settings
) -> dict[str, Owners]:
    """One that can't be asked lacks nothing, so that the script's own run says what is wrong."""
    script = Script("ask.py", _ASK.format(names=sorted(modules)))
    question = case_in_memory("imports", {"broken": script})
    found: dict[str, Owners] = {each.name: dict.fromkeys(modules) for each in environments}
    asking = Settings(runner=settings.runner, gpu=settings.gpu, workers=settings.workers)
    with Pool(asking) as pool:
        for replay in pool.run(
            Job(question, each, ("broken",)) for each in environments if modules
        ):
            if replay.result.outcome == "passes" and replay.result.raw:
                found[replay.result.env] = json.loads(replay.result.raw.stdout.splitlines()[-1])
    return found
