"""Plays a kriegbench tournament or gate on a Dask cluster.

Each task is `kriegbench run --pair-range` on a worker, and `kriegbench merge` joins what comes
back. The config, the book and the journals travel over Dask, so no file system is shared. Workers
need the `kriegbench` binary, and not this file.
"""

from __future__ import annotations

import argparse
import json
import os
import queue
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from subprocess import PIPE
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

# Dask is imported where it is used. That takes seconds and may fail, and by then `main` must be
# ready to give any end its exit code.
if TYPE_CHECKING:
    from distributed import Client, Future

FAILED, BAD_INPUT, UNDECIDED, BROKE, INTERRUPTED = 1, 2, 3, 4, 130
RETRIES = 3
# Small blocks lose little with a worker, and let a gate stop soon after its verdict.
MAX_BLOCK_GAMES, MAX_GATE_BLOCK_GAMES = 2000, 50
# A merge opens a file for each part.
MAX_WAITING_PARTS = 200
PART = re.compile(r"\d+\.\.\d+\.(tmp|whole|merged)")
POLL_SECONDS = 0.25
# How long a process or a cluster may take to wind up.
GRACE_SECONDS = 5
# Ends the process with the given id once its own input closes, which is when its parent has died.
WATCHDOG = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 15)"
LOST_SCHEDULER = "the scheduler was lost"
RESUME = "with the same --out, the run resumes"

Files = dict[str, bytes]


class Secrets(dict[str, str]):
    """The values of the engines' `env`, which Dask's logs must not show."""

    def __repr__(self) -> str:
        return "Secrets(...)"


class Failure(Exception):
    """A message and an exit code."""


def tell(message: str) -> None:
    """Writes a line to standard error, which may be closed."""
    with suppress(OSError):
        os.write(2, f"{message}\n".encode(errors="replace"))


@contextmanager
def child(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[str]]:
    """A process that outlives neither the `with` block nor this process, even if that is killed."""
    try:
        process = subprocess.Popen(command, encoding="utf-8", errors="replace", **options)
    except OSError as error:
        raise Failure(f"cannot start {command[0]}: {error.strerror}", BROKE) from None
    with process, ExitStack() as stack:
        try:
            watch = [sys.executable, "-I", "-S", "-c", WATCHDOG, str(process.pid)]
            watchdog = subprocess.Popen(watch, stdin=PIPE, start_new_session=True)
            stack.enter_context(watchdog)
            stack.callback(watchdog.kill)
            yield process
        finally:
            # On SIGTERM, kriegbench ends its engines too.
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(GRACE_SECONDS)
            process.kill()


def kriegbench(
    binary: str,
    arguments: Sequence[object],
    cwd: str | None = None,
    allowed: Sequence[int] = (0,),
    is_wanted: Callable[[], bool] = lambda: True,
    env: dict[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    command = [binary, *map(str, arguments)]
    with child(command, cwd=cwd, env=env, stdout=PIPE, stderr=PIPE) as process:
        while True:
            with suppress(subprocess.TimeoutExpired):
                stdout, stderr = process.communicate(timeout=POLL_SECONDS)
                break
            if not is_wanted():
                raise Failure("the block was cancelled", BROKE)
    if process.returncode not in allowed:
        message = stderr.strip().removeprefix("error: ") or f"{binary} was killed"
        raise Failure(message, BAD_INPUT if process.returncode == BAD_INPUT else BROKE)
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def engine_revision(binary: str) -> int:
    found = re.search(r"engine revision (\d+)", kriegbench(binary, ["--version"]).stdout)
    if found is None:
        raise Failure(f"{binary} is not kriegbench", BROKE)
    return int(found[1])


def play_block(binary: str, inputs: Files, secrets: Secrets, pairs: str) -> Files:
    """Runs on a worker, and gives the packed files of the shard."""
    from distributed import get_worker

    worker = get_worker()
    key = worker.get_current_task()

    def is_wanted() -> bool:
        # Dask cannot end the thread of a task that is cancelled, or whose worker is closing.
        task = worker.state.tasks.get(key)
        is_closing = worker.status.name in ("closing", "closed", "failed")
        return task is not None and task.state != "cancelled" and not is_closing

    with tempfile.TemporaryDirectory(prefix="kriegbench-") as folder:
        for name, contents in inputs.items():
            Path(folder, name).write_bytes(contents)
        arguments = ["run", "config.toml", "--pair-range", pairs, "--threads", "1", "--out", "run"]
        # Faults are judged on the whole run, since one is already a large share of a block.
        arguments += ["--set", "max_fault_share=1"]
        arguments += [f"--set=openings.book={name}" for name in inputs if name != "config.toml"]
        kriegbench(binary, arguments, cwd=folder, is_wanted=is_wanted, env=os.environ | secrets)
        run = Path(folder, "run")
        paths = [run / "manifest.json", run / "journal.tsv", *run.glob("faults/*")]
        return {str(path.relative_to(run)): zlib.compress(path.read_bytes(), 1) for path in paths}


@dataclass
class Coordinator:
    """The side that holds the run's folder. It keeps no state that is not on disk."""

    binary: str
    is_gate: bool
    config: Path
    folder: Path
    secrets: Secrets

    @property
    def parts(self) -> Path:
        return self.folder / "parts"

    def plan(self) -> Any:
        arguments = ["run", self.config, "--out", self.folder, "--dry-run", "--format", "json"]
        return json.loads(kriegbench(self.binary, arguments).stdout)

    def store(self, pairs: str, files: Files) -> None:
        draft = self.parts / f"{pairs}.tmp"
        for name, packed in files.items():
            # Only the last part of a name is taken, so that no answer can write outside the draft.
            path = draft / ("faults" if name.startswith("faults") else "") / Path(name).name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(zlib.decompress(packed))
        draft.rename(self.parts / f"{pairs}.whole")

    def merge(self) -> None:
        if waiting := sorted(self.parts.glob("*.whole")):
            merged = kriegbench(self.binary, ["merge", *waiting, "--out", self.folder])
            tell(merged.stdout.strip())
            for part in waiting:
                part.rename(part.with_suffix(".merged"))
        self.remove_parts()

    def remove_parts(self) -> None:
        """The folder may hold files of the user's too, and those stay."""
        for part in self.parts.glob("*"):
            if PART.fullmatch(part.name):
                shutil.rmtree(part, ignore_errors=True)
        with suppress(OSError):
            self.parts.rmdir()

    def is_decided(self) -> bool:
        if not self.is_gate or not (self.folder / "manifest.json").exists():
            return False
        arguments = ["gate", self.config, "--out", self.folder]
        judged = kriegbench(self.binary, arguments, allowed=(0, FAILED, UNDECIDED))
        return judged.returncode != UNDECIDED


def blocks(missing: list[list[int]], size: int) -> Iterator[str]:
    for start, end in missing:
        for first in range(start, end, size):
            yield f"{first}..{min(first + size, end)}"


@dataclass
class Cluster:
    """A client that does not wait for good on a scheduler or on workers that are gone."""

    client: Client
    patience: float
    # None until the first worker has joined, which may take any time.
    last_worker_seen: float | None = None

    def threads(self) -> int:
        if self.client.status != "running":
            raise Failure(f"{LOST_SCHEDULER}; {RESUME}", BROKE)
        try:
            threads: int = sum(self.client.nthreads(callback_timeout=self.patience).values())
        except OSError:
            raise Failure(f"{LOST_SCHEDULER}; {RESUME}", BROKE) from None
        now = time.monotonic()
        if threads:
            self.last_worker_seen = now
        elif self.last_worker_seen is not None and now - self.last_worker_seen > self.patience:
            message = f"all workers were lost, and none has joined in {self.patience:g} s"
            raise Failure(f"{message}; {RESUME}", BROKE)
        return threads

    def next_of(self, finished: queue.SimpleQueue[Future[Files]]) -> Future[Files]:
        while True:
            with suppress(queue.Empty):
                return finished.get(timeout=POLL_SECONDS)
            self.threads()

    def result(self, task: Future[Files]) -> Files:
        from distributed import KilledWorker

        try:
            return task.result(timeout=self.patience)
        except KilledWorker as error:
            raise Failure(f"workers keep dying: {error}", BROKE) from None
        except (CancelledError, TimeoutError):
            self.threads()
            raise Failure(f"{LOST_SCHEDULER}, or has dropped a block; {RESUME}", BROKE) from None


def check_workers(cluster: Cluster, binary: str, revision: int) -> None:
    client = cluster.client
    if not cluster.threads():
        tell("Waiting for a worker to join the cluster")
    while not cluster.threads():
        time.sleep(POLL_SECONDS)
    for worker, found in client.run(engine_revision, binary, on_error="return").items():
        if isinstance(found, Exception):
            raise Failure(
                f"on the worker {worker}: {found.args[0] if found.args else repr(found)}", BROKE
            )
        if found != revision:
            message = f"the worker {worker} has engine revision {found}, and this side {revision}"
            raise Failure(message, BAD_INPUT)


def play(cluster: Cluster, here: Coordinator, binary: str, block: int | None) -> None:
    """The blocks that are still running at the end are cancelled when the client closes."""
    client = cluster.client
    plan = here.plan()
    check_workers(cluster, binary, plan["engine_revision"])
    inputs = {"config.toml": here.config.read_bytes()}
    if plan["book"]:
        inputs["book" + Path(plan["book"]).suffix] = Path(plan["book"]).read_bytes()
    # A task and not scattered data, so that it outlives the worker that holds it.
    shared: Future[Files] = client.submit(dict, list(inputs.items()))

    def room() -> int:
        return 2 * max(1, cluster.threads())

    most_games = MAX_GATE_BLOCK_GAMES if here.is_gate else MAX_BLOCK_GAMES
    most_pairs = most_games * plan["pairs"] // plan["scheduled_games"]
    size = block or max(1, min(most_pairs, plan["pairs"] // (4 * room())))
    to_play = blocks(plan["missing_pairs"], size)
    finished: queue.SimpleQueue[Future[Files]] = queue.SimpleQueue()
    running: dict[Future[Files], str] = {}
    next_merge, waiting = 0.0, 0
    while True:
        for pairs in islice(to_play, max(0, room() - len(running))):
            job = partial(play_block, secrets=here.secrets, pairs=pairs)
            task = client.submit(job, binary, shared, retries=RETRIES, pure=False)
            running[task] = pairs
            task.add_done_callback(finished.put)
        if not running:
            return
        task = cluster.next_of(finished)
        here.store(running.pop(task), cluster.result(task))
        waiting += 1
        if time.monotonic() >= next_merge or waiting >= MAX_WAITING_PARTS:
            started = time.monotonic()
            here.merge()
            if here.is_decided():
                return
            # A merge reads the whole run, so it is given a tenth of the time at most.
            next_merge, waiting = started + max(1.0, 10 * (time.monotonic() - started)), 0


def close(part: Any) -> None:
    """Closes a client or a cluster. How the run ended matters more than an error here."""
    with suppress(Exception):
        part.close(timeout=GRACE_SECONDS)


def connect(stack: ExitStack, arguments: argparse.Namespace) -> Cluster:
    try:
        from distributed import Client, LocalCluster
    except ImportError as error:
        raise Failure(f"{error}; run `pip install distributed`", BROKE) from None
    try:
        scheduler = arguments.address
        if scheduler is None:
            scheduler = LocalCluster(
                host="127.0.0.1",
                n_workers=arguments.workers,
                threads_per_worker=1,
                dashboard_address="127.0.0.1:0",
                worker_dashboard_address="127.0.0.1:0",
            )
            stack.callback(close, scheduler)
        client = Client(scheduler, timeout=arguments.timeout)
        stack.callback(close, client)
        return Cluster(client, arguments.timeout)
    except (OSError, ValueError) as error:
        raise Failure(f"cannot reach the scheduler: {error}", BROKE) from None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("config", help="the TOML file")
    add("address", nargs="?", help="a Dask scheduler (default: a new cluster on loopback)")
    add("--gate", action="store_true", help="stop at the verdict of `kriegbench gate`")
    add("--out", help="the run's folder; given again, the run resumes")
    add("--seed", help="as for `kriegbench run`")
    add("--pairs", help="as for `kriegbench run`")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="as for `kriegbench run`")
    add("--format", default="table", choices=["table", "json", "csv", "markdown", "html"])
    add("--junit", metavar="FILE", help="as for `kriegbench gate`")
    add("--on-undecided", choices=["pass", "fail"], help="as for `kriegbench gate`")
    add("--kriegbench", default="kriegbench", metavar="PATH", help="the binary on this side")
    add("--worker-kriegbench", metavar="PATH", help="the binary on workers (default: the same)")
    add("--workers", type=int, help="the workers of a new cluster (default: one a core)")
    add("--block", type=int, metavar="PAIRS", help="the pair numbers in one task")
    add(
        "--timeout",
        type=int,
        default=30,
        metavar="SECONDS",
        help="how long the scheduler may be silent, or all workers gone (default: 30)",
    )
    arguments = parser.parse_args()
    counts = [arguments.workers, arguments.block, arguments.timeout]
    if any(count is not None and count < 1 for count in counts):
        parser.error("--workers, --block and --timeout must be at least 1")
    if arguments.address and arguments.workers:
        tell("warning: --workers has no effect: the cluster at the address has its own")
    if not arguments.gate and (arguments.junit or arguments.on_undecided):
        parser.error("--junit and --on-undecided need --gate")
    if "/" in arguments.kriegbench:
        arguments.kriegbench = str(Path(arguments.kriegbench).absolute())
    return arguments


def flags(arguments: argparse.Namespace, *names: str) -> list[str]:
    given = [(name, getattr(arguments, name)) for name in names]
    return [f"--{name.replace('_', '-')}={value}" for name, value in given if value is not None]


def coordinate(arguments: argparse.Namespace, stack: ExitStack) -> int:
    binary, command = arguments.kriegbench, "gate" if arguments.gate else "run"
    overrides = flags(arguments, "out", "seed", "pairs") + [f"--set={key}" for key in arguments.set]
    overrides += ["--dry-run", "--format=json", "--with-env"]
    dry_run = kriegbench(binary, [command, arguments.config, *overrides])
    if dry_run.stderr:
        tell(dry_run.stderr.rstrip())
    plan = json.loads(dry_run.stdout)

    # The spelt-out config has its seed and its included engines, so it is the only file to send.
    config = Path(stack.enter_context(tempfile.TemporaryDirectory()), "config.toml")
    config.write_text(plan["config"], encoding="utf-8")
    # It has only digests for `env`. The values go through the environment, and never to a disk.
    secrets = Secrets({f"{name}_{at}": value for at, (name, value) in enumerate(plan["env"])})
    os.environ.update(secrets)
    here = Coordinator(binary, arguments.gate, config, Path(plan["folder"]), secrets)
    tell(f"{plan['name']}: seed {plan['seed']}. The run is in {here.folder}")
    if not (here.folder / "manifest.json").exists():
        # Parts that came before the first merge may be of another drawn seed.
        here.remove_parts()
    here.merge()
    if here.plan()["missing_pairs"] and not here.is_decided():
        with ExitStack() as connection:
            cluster = connect(connection, arguments)
            play(cluster, here, arguments.worker_kriegbench or binary, arguments.block)
        here.merge()
    last = [command, str(config), f"--out={here.folder}"]
    last += flags(arguments, "format", "junit", "on_undecided")
    with child([binary, *last]) as process:
        code = process.wait()
    if code not in (0, FAILED, BAD_INPUT, UNDECIDED, BROKE, INTERRUPTED):
        raise Failure(f"{binary} ended abnormally, with status {code}", BROKE)
    return code


def write_junit_error(arguments: argparse.Namespace, message: str) -> None:
    """Replaces the JUnit file, if one is wanted, by one that says why there is no verdict."""
    if arguments.junit is None:
        return
    path = Path(arguments.junit)
    if arguments.out and path.parent == Path(arguments.out) and not path.parent.exists():
        # The run's folder is yet to be made.
        return
    text = "".join(mark if mark.isprintable() or mark == "\n" else " " for mark in message)
    suites = ElementTree.Element("testsuites")
    counts = {"tests": "1", "failures": "0", "errors": "1", "skipped": "0"}
    suite = ElementTree.SubElement(suites, "testsuite", counts, name="gate")
    case = ElementTree.SubElement(suite, "testcase", classname="kriegbench.gate", name="gate")
    ElementTree.SubElement(case, "error", message=text.partition("\n")[0]).text = text
    try:
        if path.is_file() and (old := path.read_bytes().strip()) and b"<testsuite" not in old:
            message = f"--junit {path}: this is no JUnit file, and will not be replaced"
            raise Failure(message, BAD_INPUT)
        ElementTree.ElementTree(suites).write(path, encoding="UTF-8", xml_declaration=True)
    except OSError as error:
        raise Failure(f"--junit {path}: {error.strerror}", BAD_INPUT) from None


class Interruption:
    """Turns Ctrl-C and SIGTERM into `KeyboardInterrupt`. A second one ends the process now."""

    has_come = False

    def __call__(self, *_: object) -> None:
        if self.has_come:
            os._exit(INTERRUPTED)
        self.has_come = True
        raise KeyboardInterrupt


def main() -> int:
    arguments = parse_arguments()
    interruption = Interruption()
    try:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, interruption)
        # First of all, so that not even a kill leaves the verdict of an earlier gate.
        write_junit_error(arguments, "the gate has not come to its end")
        with ExitStack() as stack:
            return coordinate(arguments, stack)
    except Failure as failure:
        message, code = failure.args
    except OSError as error:
        message, code = str(error), BROKE
    except BaseException as error:
        # Python's own exit code for an exception is 1, which would say that the candidate failed.
        message, code = f"{type(error).__name__}: {error}", BROKE
    # Winding up after a signal may raise errors of its own.
    if interruption.has_come:
        message, code = f"interrupted; {RESUME}", INTERRUPTED
    interruption.has_come = True
    tell(f"error: {message}")
    with suppress(Failure):
        write_junit_error(arguments, message)
    return int(code)


if __name__ == "__main__":
    sys.exit(main())
