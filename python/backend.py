"""The build backend: maturin's, once make has built the runtime that goes in the wheel."""

# mypy: disable-error-code="import-untyped, no-any-return"

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import maturin
from maturin import build_sdist, get_requires_for_build_sdist, get_requires_for_build_wheel

__all__ = [
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    """Builds with the profile that make would use."""
    subprocess.run(["make", "--no-print-directory", "wheel-libraries"], check=True)
    settings = {"build-args": ["--profile", os.environ.get("PROFILE", "release")]}
    name = maturin.build_wheel(
        wheel_directory, settings | (config_settings or {}), metadata_directory
    )
    return _retag(Path(wheel_directory, name))


def _retag(wheel: Path) -> str:
    """Gives the wheel the widest platform tag that its symbols allow, and returns its new name.

    maturin would judge by the extension alone, and not by the runtime beside it.
    """
    tag = json.loads(_output_of("auditwheel", "show", "--json", str(wheel)))["overall_tag"]
    return _output_of("wheel", "tags", "--remove", "--platform-tag", tag, str(wheel))


def _output_of(module: str, *arguments: str) -> str:
    return subprocess.check_output([sys.executable, "-m", module, *arguments], text=True).strip()
