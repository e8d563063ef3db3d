"""Sets up a virtual environment beside this file, and runs the example or the tests in it.

python run.py example     installs Heedful without torch, and scores examples/interview.txt
python run.py test        installs everything, and runs pytest with any further arguments
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# The environment's folder, what is installed in it, and what then runs.
TASKS = {
    "example": (".venv", ".", ["heedful_cli", "score", "examples/interview.txt"]),
    "test": (".venv-test", ".[dev]", ["pytest"]),
}


def environment(name: str, requirement: str) -> Path:
    """Returns its Python. It is installed again only if pyproject.toml has changed."""
    folder, wanted = ROOT / name, (ROOT / "pyproject.toml").read_bytes()
    python, installed = (
        folder / ("Scripts" if os.name == "nt" else "bin") / "python",
        folder / "installed.toml",
    )
    if not installed.exists() or installed.read_bytes() != wanted:
        print(f"Installing into {name} ...", file=sys.stderr)
        venv.create(folder, with_pip=True)
        if subprocess.call([python, "-m", "pip", "install", "--quiet", "--editable", requirement], cwd=ROOT):
            sys.exit("The installation failed.")
        installed.write_bytes(wanted)
    return python


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    name, requirement, command = TASKS[sys.argv[1]]
    sys.exit(subprocess.call([environment(name, requirement), "-m", *command, *sys.argv[2:]], cwd=ROOT))
