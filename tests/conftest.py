"""The tests that need Python: the wheel, the pages in Chromium, Dask and the recipes for CI."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def binary(root):
    return str(Path(os.environ.get("KRIEGBENCH", root / "target/debug/kriegbench")).resolve())


@pytest.fixture
def kriegbench(binary, tmp_path):
    """Runs the binary in the test's own folder, and gives what it printed."""

    def run(*arguments, code=0):
        done = subprocess.run([binary, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session", autouse=True)
def data_folder(tmp_path_factory):
    """So that the key which signs the runs is not the developer's own."""
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))
