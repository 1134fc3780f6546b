"""Imports keep to the contracts in pyproject.toml, even inside functions."""

import subprocess
import sysconfig
from pathlib import Path


def test_imports_run_one_way():
    linter = Path(sysconfig.get_path("scripts")) / "lint-imports"
    root = Path(__file__).parent.parent
    done = subprocess.run([linter, "--no-cache"], cwd=root, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
