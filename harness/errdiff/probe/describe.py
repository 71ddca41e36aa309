"""Run as a script: print this interpreter's path, version and distributions as JSON."""

import json
import os
import platform
import site
import sys
import sysconfig
from glob import escape, glob
from typing import Dict, List
from urllib.parse import unquote, urlsplit


def distributions() -> Dict[str, str]:
    """Read from the metadata files, since `importlib.metadata` came only with 3.8."""
    found: Dict[str, str] = {}
    for folder in filter(os.path.isdir, sys.path[1:]):
        for name in sorted(os.listdir(folder)):
            if name.endswith((".dist-info", ".egg-info")):
                fields = _fields(os.path.join(folder, name))
                if "Name" in fields and "Version" in fields:
                    found.setdefault(fields["Name"], fields["Version"])
    return found


def import_roots() -> List[str]:
    """An editable install's project may be reached through a hook, and not the import path."""
    standard = sysconfig.get_path("stdlib")
    roots = [entry for entry in sys.path[1:] if entry != standard]
    for root in list(roots):
        for path in glob(os.path.join(escape(root), "*.dist-info", "direct_url.json")):
            with open(path, encoding="utf-8") as file:
                origin = json.load(file)
            if origin.get("dir_info", {}).get("editable"):
                roots.append(unquote(urlsplit(origin["url"]).path))
    return roots


def _fields(path: str) -> Dict[str, str]:
    for file_name in (os.path.join(path, "METADATA"), os.path.join(path, "PKG-INFO"), path):
        if os.path.isfile(file_name):
            with open(file_name, encoding="utf-8", errors="replace") as file:
                header = file.read().partition("\n\n")[0]
            lines = (line.partition(":") for line in header.splitlines())
            return {key: value.strip() for key, _, value in lines}
    return {}


if __name__ == "__main__":
    facts = {
        "executable": sys.executable,
        "python": platform.python_version(),
        "user_base": site.getuserbase() if site.ENABLE_USER_SITE else None,
        "packages": distributions(),
        "import_roots": import_roots(),
    }
    print(json.dumps(facts))
