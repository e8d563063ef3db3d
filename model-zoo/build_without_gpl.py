"""Builds a wheel without the GPL bundles and their parts: python model-zoo/build_without_gpl.py FOLDER"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import heedful_zoo

ROOT = Path(__file__).resolve().parents[1]

with TemporaryDirectory() as scratch:
    source = Path(scratch) / "heedful"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "GPL-*", "dist"))
    zoo = source / "model-zoo" / "heedful_zoo"
    for name in heedful_zoo.names():
        if "GPL" in heedful_zoo.load(name).manifest.licence:
            shutil.rmtree(zoo / name)
    heedful_zoo.remove_unused_parts(zoo)
    project = (source / "pyproject.toml").read_text("utf-8")
    project = project.replace(" AND GPL-3.0-only", "").replace(', "licenses/*"', "")
    (source / "pyproject.toml").write_text(project, "utf-8")
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", sys.argv[1], source], check=True
    )
