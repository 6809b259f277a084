"""The tests that need Python: the wheel, the pages in Chromium, Dask and the recipes for CI."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from pages import CONFIG
from playwright.sync_api import sync_playwright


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


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def width():
    """Of the browser's window. A test may have its own."""
    return 1100


@pytest.fixture
def visit(browser, kriegbench, tmp_path, width):
    """Opens a file of the test's folder in a new tab. No page may err, or ask for more."""
    (tmp_path / "t.toml").write_text(CONFIG)
    kriegbench("run", "t.toml", "--out", "r")
    complaints, opened = [], []
    window = browser.new_context(viewport={"width": width, "height": 700})
    window.set_default_timeout(20_000)

    def open_page(name):
        file, mark, fragment = name.partition("#")
        opened.append((tmp_path / file).as_uri())
        page = window.new_page()
        for event in ["console", "pageerror", "dialog"]:
            page.on(event, lambda complaint: complaints.append(str(complaint)))
        page.on("request", lambda request: request.url in opened or complaints.append(request.url))
        page.goto(opened[-1] + mark + fragment)
        return page

    yield open_page
    window.close()
    assert complaints == []
