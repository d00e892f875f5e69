"""Installs a program from Debian, conda-forge or npm, unless it is there. The last two go to ~/.cache/scoria."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from programs.session import Failure

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "scoria" / "programs"


def debian(group: str) -> None:
    """The group is one of scripts/packages.txt."""
    subprocess.run([ROOT / "scripts/install-packages", group], check=True)


def _into_prefix(name: str, packages: list[str], command: list[str]) -> Path:
    prefix = CACHE / name
    receipt = prefix / "installed.txt"
    if not receipt.exists() or receipt.read_text().split() != packages:
        if not shutil.which(command[0]):
            raise Failure(f"install {command[0]}, which fetches {' '.join(packages)}")
        subprocess.run([*command, "--prefix", prefix, *packages], check=True, stdout=sys.stderr)
        receipt.write_text("\n".join(packages))
    return prefix


def conda(name: str, *packages: str) -> Path:
    """Returns the folder of its programs."""
    command = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    return _into_prefix(name, list(packages), command) / "bin"


def npm(name: str, package: str, version: str) -> Path:
    """Returns the package's folder."""
    prefix = _into_prefix(name, [f"{package}@{version}"], ["npm", "install", "--ignore-scripts"])
    return prefix / "node_modules" / package
