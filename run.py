"""Sets up .venv on first use, then runs PARRY or its tests. It needs only Python 3.11.

python3 run.py [ARGUMENTS]         the `parry` command
python3 run.py test [ARGUMENTS]    the tests
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


def install(extras: str) -> None:
    """Install the project, unless that was done since pyproject.toml last changed."""
    stamp = VENV / f"installed{extras}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up .venv. This happens once, and takes a minute or two.", file=sys.stderr)
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    progress = [] if sys.stderr.isatty() else ["--quiet"]
    subprocess.run([*pip, *progress, "-e", f".{extras}"], cwd=ROOT, stdout=sys.stderr, check=True)
    stamp.write_text(wanted)


def install_browser() -> None:
    """The pages are tested in a real browser: the machine's own, or else one fetched for them."""
    if any(map(shutil.which, BROWSERS)):
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-qq", "--no-install-recommends", "chromium"])
    if not any(map(shutil.which, BROWSERS)):
        subprocess.run([PYTHON, "-m", "playwright", "install", "chromium"])


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install("[dev]")
        install_browser()
        return subprocess.run([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT).returncode
    install("")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the interview to handle
    return subprocess.run([PYTHON, "-P", "-m", "parry", *arguments]).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed; the cause is above.")
