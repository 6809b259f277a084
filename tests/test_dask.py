"""The Dask adapter, on clusters that are bound to loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import psutil
import pytest
from distributed import Client, LocalCluster

CONFIG = """
seed = 5
pairs = 120
variants = ["kriegspiel", "orthodox"]
include = ["more.toml"]
openings = { book = "book.pgn" }
engine = [{ name = "small", particles = 4, nodes = 50 }]
"""
GATE = """
seed = 5
engine = [{ name = "new", particles = 4 }, { name = "old", particles = 16 }]
"""


@pytest.fixture
def script(root, tmp_path):
    """The adapter as an archive has it."""
    return shutil.copy(root / "crates/python/kriegbench/dask.py", tmp_path / "kriegbench_dask.py")


@pytest.fixture
def adapter(script, binary, tmp_path):
    """Starts the adapter as a script, or as the wheel's module."""
    (tmp_path / "t.toml").write_text(CONFIG)
    (tmp_path / "more.toml").write_text("[[engine]]\nparticles = 16\nnodes = 100\n")
    (tmp_path / "book.pgn").write_text("1. e4 e5 *\n1. d4 d5 *\n1. c4 *\n")
    (tmp_path / "gate.toml").write_text(GATE)

    def start(*arguments, from_wheel=False):
        program = ["-m", "kriegbench.dask"] if from_wheel else [script]
        command = [sys.executable, *program, *arguments, "--kriegbench", binary]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=tmp_path, text=True, **pipes)

    return start


@pytest.fixture(scope="module")
def client():
    loopback = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, **loopback)
    with cluster, Client(cluster) as client:
        yield client


def wait_for_games(process, journal, games):
    while not journal.exists() or journal.read_bytes().count(b"\n") <= games:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    assert journal.read_bytes().count(b"\n") <= 480, "the run ended before it could be disturbed"


def test_a_killed_adapter_and_a_killed_worker_change_no_byte(adapter, kriegbench, client, tmp_path):
    arguments = ["t.toml", client.scheduler.address, "--out", "dask", "--block", "1"]
    first = adapter(*arguments)
    wait_for_games(first, tmp_path / "dask/journal.tsv", 1)
    first.kill()
    first.communicate()

    second = adapter(*arguments)
    wait_for_games(second, tmp_path / "dask/journal.tsv", 100)
    os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)
    tables, notes = second.communicate()
    assert second.returncode == 0, notes

    assert tables == kriegbench("run", "t.toml", "--out", "local")
    for what in ["games", "announcements", "pgn"]:
        assert kriegbench("export", "dask", what) == kriegbench("export", "local", what)


def test_a_gate_stops_where_the_local_one_does(adapter, kriegbench):
    process = adapter("gate.toml", "--gate", "--workers", "2", "--out", "dask", "--format", "json")
    printed, notes = process.communicate()
    assert process.returncode == 1, notes
    remote = json.loads(printed)
    local = json.loads(kriegbench("gate", "gate.toml", "--format", "json", code=1))
    assert remote == local
    assert kriegbench("export", "dask", "games") == kriegbench("export", "results/gate-1", "games")


STAGED = """
seed = 5
anchor = "base"
engine = [{ name = "base", particles = 2 }, { name = "more", particles = 4 }]
guard = { tolerance = 100, levels = { more = 100 } }
calibrate = { engine = "base", vary = "blunder_rate", precision = 70, levels = [{ elo = -150 }] }
tune = { engine = "base", vary = { probe_fee = [0, 500] } }
"""


def without_times(journal):
    """A tuning measures its turns. The times are in each line's last field, and in its checksum."""
    return [line.split("\t")[1:-1] for line in journal.read_text().splitlines()]


@pytest.mark.parametrize("command", ["guard", "calibrate", "tune"])
def test_an_experiment_that_plans_its_rounds_gives_the_local_bytes_whatever_is_killed(
    adapter, kriegbench, client, tmp_path, command
):
    (tmp_path / "t.toml").write_text(STAGED)
    shared = ["t.toml", "--format", "json"] + (["--pairs", "100"] if command == "tune" else [])
    local = json.loads(kriegbench(command, *shared, "--out", "local"))
    arguments = [*shared[:1], client.scheduler.address, *shared[1:], f"--{command}", "--out=dask"]
    first = adapter(*arguments)
    wait_for_games(first, tmp_path / "dask/journal.tsv", 1)
    first.kill()
    first.communicate()

    second = adapter(*arguments)
    wait_for_games(second, tmp_path / "dask/journal.tsv", 40)
    client.wait_for_workers(2)
    os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)
    printed, notes = second.communicate()
    assert second.returncode == 0, notes

    remote = json.loads(printed)
    journals = [tmp_path / folder / "journal.tsv" for folder in ["dask", "local"]]
    if command == "tune":
        assert without_times(journals[0]) == without_times(journals[1])
        assert all(remote[key] == local[key] for key in ["best", "elo", "ranges", "curves"])
    else:
        assert journals[0].read_bytes() == journals[1].read_bytes() and remote == local


def test_a_forfeit_on_a_worker_breaks_a_gate_with_its_log(adapter, root, client, tmp_path):
    (tmp_path / "mock.sh").write_text((root / "tests/mock_engine.sh").read_text())
    (tmp_path / "slow.toml").write_text((SLOW_GATE % "").replace("deaf", "dies"))
    process = adapter("slow.toml", client.scheduler.address, "--gate")
    assert "assertion failed" in process.communicate()[1] and process.returncode == 4


def test_a_worker_with_other_files_is_refused(adapter, binary, client, tmp_path):
    (tmp_path / "bot.sh").write_text(f'exec "{binary}" engine random\n')
    (tmp_path / "t.toml").write_text(
        "engine = [{ command = 'sh', args = ['bot.sh'] }, { kind = 'random' }]"
    )
    worker = tmp_path / "worker"
    worker.write_text(f'#!/bin/sh\necho "#" >> "{tmp_path}/bot.sh"\nexec "{binary}" "$@"\n')
    worker.chmod(0o755)
    process = adapter("t.toml", client.scheduler.address, "--worker-kriegbench", worker)
    assert "bot.sh has changed" in process.communicate()[1] and process.returncode == 2


def test_the_time_holds_on_a_cluster(adapter, client):
    process = adapter("t.toml", client.scheduler.address, "--pairs=1000000", "--time=3s")
    assert "ran out" in "".join(process.communicate()) and process.returncode == 3


def test_a_token_reaches_the_workers_and_no_file(adapter, binary, client, tmp_path):
    token = "dummy-token-4f9a27c1"
    (tmp_path / "bot.sh").write_text(
        f'[ ${{#KEY}} = {len(token)} ] && exec "{binary}" engine random'
    )
    bot = f"{{ command = 'sh', args = ['bot.sh'], env = {{ KEY = '{token}' }} }}"
    (tmp_path / "t.toml").write_text(f"pairs = 4\nengine = [{bot}, {{ kind = 'random' }}]")
    process = adapter("t.toml", client.scheduler.address, "--out", "dask")
    printed = "".join(process.communicate())
    assert process.returncode == 0 and "Played 8 games" in printed, printed
    written = [path.read_text() for path in (tmp_path / "dask").rglob("*") if path.is_file()]
    assert not any(token in text for text in [printed, *written])


def test_a_worker_of_another_revision_is_refused(adapter, client, tmp_path):
    stranger = tmp_path / "stranger"
    stranger.write_text("#!/bin/sh\necho 'kriegbench 9.0.0 (engine revision 999)'\n")
    stranger.chmod(0o755)
    process = adapter("t.toml", client.scheduler.address, "--worker-kriegbench", stranger)
    assert "has engine revision 999" in process.communicate()[1]
    assert process.returncode == 2


# An engine that never moves, so that its block runs until it is ended.
SLOW_GATE = """
seed = 5
variants = ["orthodox"]
engine = [
    { name = "new", command = "sh", args = ["mock.sh", "deaf"], nodes = 1, env = { PIDS = "%s" } },
    { name = "old", kind = "random" },
]
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def stuck_gate(adapter, root, tmp_path):
    """Starts a gate over a passing JUnit file. Gives the adapter and the process of a block."""
    (tmp_path / "mock.sh").write_text((root / "tests/mock_engine.sh").read_text())
    pids = tmp_path / "pids"
    pids.touch()
    (tmp_path / "slow.toml").write_text(SLOW_GATE % pids)
    (tmp_path / "gate.xml").write_text("<testsuites><testcase/></testsuites>")

    def find_block():
        for pid in pids.read_text().split():
            try:
                parent = psutil.Process(int(pid)).parent()
                if parent and "--pair-range" in parent.cmdline():
                    return parent
            except psutil.NoSuchProcess:
                continue
        return None

    def start(*arguments):
        process = adapter("slow.toml", *arguments, "--gate", "--junit", "gate.xml")
        return process, wait_until(find_block)

    return start


def check_end(process, block, code, cause, tmp_path):
    notes = process.communicate(timeout=60)[1]
    assert process.returncode == code, notes
    assert cause in ElementTree.parse(tmp_path / "gate.xml").find(".//error").get("message")
    assert code < 0 or f"error: {cause}" in notes
    wait_until(lambda: not is_alive(block))


@pytest.mark.parametrize(
    ("number", "code", "cause"),
    [
        (signal.SIGINT, 130, "interrupted"),
        (signal.SIGTERM, 130, "interrupted"),
        (signal.SIGKILL, -signal.SIGKILL, "interrupted"),
    ],
)
def test_a_signal_leaves_no_block_and_no_pass(stuck_gate, client, tmp_path, number, code, cause):
    process, block = stuck_gate(client.scheduler.address)
    process.send_signal(number)
    check_end(process, block, code, cause, tmp_path)


def test_a_signal_ends_a_cluster_of_its_own(stuck_gate, tmp_path):
    process, block = stuck_gate("--workers", "1")
    worker = block.parent()
    process.terminate()
    check_end(process, block, 130, "interrupted", tmp_path)
    wait_until(lambda: not is_alive(worker))


@pytest.mark.parametrize(
    ("lost", "cause"),
    [("scheduler", "the scheduler was lost"), ("worker", "all workers were lost")],
)
def test_a_lost_cluster_breaks_the_run(stuck_gate, tmp_path, lost, cause):
    file = tmp_path / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    own = {"scheduler": ["--port", "0"], "worker": ["--no-nanny", "--nthreads", "1"]}
    parts = {}
    try:
        for name, options in own.items():
            command = [sys.executable, "-m", "dask", name, "--scheduler-file", file]
            parts[name] = subprocess.Popen([*command, *shared, *options], cwd=tmp_path)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        process, block = stuck_gate(json.loads(file.read_text())["address"], "--timeout", "4")
        parts[lost].kill()
        check_end(process, block, 4, cause, tmp_path)
    finally:
        for part in parts.values():
            part.kill()
            part.wait()


def test_an_unforeseen_error_is_no_failed_gate(script, tmp_path):
    stranger = tmp_path / "stranger"
    stranger.write_text("#!/bin/sh\nprintf '\\036nonsense\\n'\nexit 1\n")
    stranger.chmod(0o755)
    command = [sys.executable, script, "t.toml", "--kriegbench", stranger]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 4
    assert done.stderr.startswith("error: JSONDecodeError")


def test_the_wheel_has_the_adapter(adapter, kriegbench):
    process = adapter("t.toml", "--pairs", "4", "--out", "spread", from_wheel=True)
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 0, errors
    kriegbench("run", "t.toml", "--pairs", "4", "--out", "single")
    assert kriegbench("export", "spread", "games") == kriegbench("export", "single", "games")
