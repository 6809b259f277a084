"""The Dask adapter, on clusters that are bound to loopback."""

import json
import os
import signal
import subprocess
import sys
import time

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
def adapter(root, binary, tmp_path):
    (tmp_path / "t.toml").write_text(CONFIG)
    (tmp_path / "more.toml").write_text("[[engine]]\nparticles = 16\nnodes = 100\n")
    (tmp_path / "book.pgn").write_text("1. e4 e5 *\n1. d4 d5 *\n1. c4 *\n")
    (tmp_path / "gate.toml").write_text(GATE)
    script = root / "adapters/dask/kriegbench_dask.py"

    def start(*arguments):
        command = [sys.executable, script, *arguments, "--kriegbench", binary]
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
    assert second.returncode == 0 and "Played 0 games" in notes, notes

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
    assert kriegbench("export", "dask", "games").count("\n") < local["scheduled_games"] / 2


def test_a_worker_of_another_revision_is_refused(adapter, client, tmp_path):
    stranger = tmp_path / "stranger"
    stranger.write_text("#!/bin/sh\necho 'kriegbench 9.0.0 (engine revision 999)'\n")
    stranger.chmod(0o755)
    process = adapter("t.toml", client.scheduler.address, "--worker-kriegbench", stranger)
    assert "has engine revision 999" in process.communicate()[1]
    assert process.returncode == 2
