"""Has the games of a kriegbench command played on a Dask cluster.

The command runs here, plans its games and stores them. It asks for them in blocks, each of which
is a `kriegbench run --pair-range` on a worker. The config, the book and the journals travel over
Dask, so no file system is shared. Workers need the `kriegbench` binary, and not this file.
"""

from __future__ import annotations

import argparse
import json
import logging
import os
import queue
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from subprocess import PIPE
from typing import IO, TYPE_CHECKING, Any
from xml.etree import ElementTree

# Dask is imported where it is used. That takes seconds and may fail, and by then `main` must be
# ready to give any end its exit code.
if TYPE_CHECKING:
    from distributed import Client, Future

FAILED, BAD_INPUT, UNDECIDED, BROKE, INTERRUPTED = 1, 2, 3, 4, 130
RETRIES = 3
EXPERIMENTS = ["gate", "guard", "calibrate", "tune"]
# The command's lines that begin with this are requests. The others are its report.
REQUEST = b"\x1e"
POLL_SECONDS = 0.25
# How long a process or a cluster may take to wind up.
GRACE_SECONDS = 5
# Ends the process with the given id once its own input closes, which is when its parent has died.
WATCHDOG = "import os, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), 15)"
LOST_SCHEDULER = "the scheduler was lost"
RESUME = "with the same --out, the run resumes"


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
def child(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """A process that outlives neither the `with` block nor this process, even if that is killed."""
    try:
        process = subprocess.Popen(command, **options)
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
    command: Sequence[str], is_wanted: Callable[[], bool] = lambda: True, **options: Any
) -> str:
    with child(command, stdout=PIPE, stderr=PIPE, **options) as process:
        while True:
            with suppress(subprocess.TimeoutExpired):
                outputs = process.communicate(timeout=POLL_SECONDS)
                break
            if not is_wanted():
                raise Failure("the block was cancelled", BROKE)
    stdout, stderr = (output.decode(errors="replace") for output in outputs)
    if process.returncode:
        message = stderr.strip().removeprefix("error: ") or f"{command[0]} was killed"
        raise Failure(message, BAD_INPUT if process.returncode == BAD_INPUT else BROKE)
    return stdout


def engine_revision(binary: str) -> int:
    found = re.search(r"engine revision (\d+)", kriegbench([binary, "--version"]))
    if found is None:
        raise Failure(f"{binary} is not kriegbench", BROKE)
    return int(found[1])


def play_block(
    binary: str, books: dict[str, bytes], config: str, secrets: Secrets, pairs: str
) -> dict[str, bytes]:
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
        for name, contents in {"config.toml": config.encode(), **books}.items():
            Path(folder, name).write_bytes(contents)
        command = [binary, "run", "config.toml", "--pair-range", pairs, "--threads=1", "--out=run"]
        command += [f"--set=openings.book={name}" for name in books]
        kriegbench(command, is_wanted, cwd=folder, env=os.environ | secrets)
        run = Path(folder, "run")
        paths = [run / "manifest.json", run / "journal.tsv", *run.glob("faults/*")]
        return {
            path.relative_to(run).as_posix(): zlib.compress(path.read_bytes(), 1) for path in paths
        }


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

    def result(self, task: Future[dict[str, bytes]]) -> dict[str, str]:
        from distributed import KilledWorker

        try:
            files = task.result(timeout=self.patience)
        except KilledWorker as error:
            raise Failure(f"workers keep dying: {error}", BROKE) from None
        except (CancelledError, TimeoutError):
            self.threads()
            raise Failure(f"{LOST_SCHEDULER}, or has dropped a block; {RESUME}", BROKE) from None
        return {
            name: zlib.decompress(data).decode(errors="replace") for name, data in files.items()
        }

    def check_workers(self, binary: str, revision: int) -> None:
        for worker, found in self.client.run(engine_revision, binary, on_error="return").items():
            if isinstance(found, Exception):
                cause = found.args[0] if found.args else repr(found)
                raise Failure(f"on the worker {worker}: {cause}", BROKE)
            if found != revision:
                message = f"the worker {worker} has engine revision {found}"
                raise Failure(f"{message}, and this side {revision}", BAD_INPUT)


class Command:
    """The kriegbench on this side."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self.replies = process.stdin
        #: Its lines of request, the tasks that have ended, and `None` once it has.
        self.events: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self.listen, args=[process.stdout], daemon=True).start()

    def listen(self, lines: IO[bytes]) -> None:
        try:
            for line in lines:
                if line.startswith(REQUEST):
                    self.events.put(line.removeprefix(REQUEST))
                    continue
                with suppress(OSError):
                    sys.stdout.buffer.write(line)
                    sys.stdout.buffer.flush()
        finally:
            self.events.put(None)

    def reply(self, **keys: Any) -> None:
        """It may have ended meanwhile, as a gate does at its verdict."""
        with suppress(OSError):
            rest = memoryview(f"{json.dumps(keys)}\n".encode())
            while rest:
                rest = rest[os.write(self.replies.fileno(), rest) :]


def serve(command: Command, cluster: Cluster, revision: int, arguments: argparse.Namespace) -> None:
    """The blocks that are still running at the end are cancelled when the client closes."""
    client, binary = cluster.client, arguments.worker_kriegbench or arguments.kriegbench
    running: dict[Future[dict[str, bytes]], str] = {}
    books: Any = {}
    workers, next_count = 0, 0.0
    if not cluster.threads():
        tell("Waiting for a worker to join the cluster")
    while True:
        if time.monotonic() >= next_count:
            before, workers = workers, cluster.threads()
            next_count = time.monotonic() + POLL_SECONDS
            if workers > before:
                cluster.check_workers(binary, revision)
            if workers and workers != before:
                command.reply(workers=workers, block=arguments.block)
        try:
            event = command.events.get(timeout=POLL_SECONDS)
        except queue.Empty:
            continue
        if event is None:
            return
        if not isinstance(event, bytes):
            command.reply(pairs=running.pop(event), files=cluster.result(event))
            continue
        block = json.loads(event)
        if block["book"] and not books:
            book = Path(block["book"])
            # A task and not scattered data, so that it outlives the worker that holds it.
            books = client.submit(dict, [(f"book{book.suffix}", book.read_bytes())])
        # The config has only digests for `env`. The values go through the environment, to no disk.
        secrets = Secrets({f"{name}_{at}": value for at, (name, value) in enumerate(block["env"])})
        job = partial(play_block, config=block["config"], secrets=secrets, pairs=block["pairs"])
        task = client.submit(job, binary, books, retries=RETRIES, pure=False)
        running[task] = block["pairs"]
        task.add_done_callback(command.events.put)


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
                # Its workers warn of each block that is cancelled at the end.
                silence_logs=logging.ERROR,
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
    one_of = parser.add_mutually_exclusive_group().add_argument
    for name in EXPERIMENTS:
        about = f"do as `kriegbench {name}`, and not as `run`"
        one_of(f"--{name}", dest="command", action="store_const", const=name, help=about)
    parser.set_defaults(command="run")
    add("--out", help="the run's folder; given again, the run resumes")
    add("--seed", help="as for `kriegbench run`")
    add("--pairs", help="as for `kriegbench run`")
    add("--time", help="as for `kriegbench run`")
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
    if arguments.command not in ("gate", "guard") and (arguments.junit or arguments.on_undecided):
        parser.error("--junit and --on-undecided need --gate or --guard")
    if arguments.config == "-":
        parser.error("the config must be a file")
    if "/" in arguments.kriegbench:
        arguments.kriegbench = str(Path(arguments.kriegbench).absolute())
    return arguments


def coordinate(arguments: argparse.Namespace, stack: ExitStack) -> int:
    binary = arguments.kriegbench
    words = [binary, arguments.command, "--cluster", *(f"--set={key}" for key in arguments.set)]
    for name in ["out", "seed", "pairs", "time", "format", "junit", "on_undecided"]:
        if (value := getattr(arguments, name)) is not None:
            words.append(f"--{name.replace('_', '-')}={value}")
    process = stack.enter_context(child([*words, "--", arguments.config], stdin=PIPE, stdout=PIPE))
    command = Command(process)
    # A run that has all its games asks for no workers.
    if greeting := command.events.get():
        revision = json.loads(greeting)["engine_revision"]
        serve(command, connect(stack, arguments), revision, arguments)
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
    name = arguments.command
    suites = ElementTree.Element("testsuites")
    counts = {"tests": "1", "failures": "0", "errors": "1", "skipped": "0"}
    suite = ElementTree.SubElement(suites, "testsuite", counts, name=name)
    case = ElementTree.SubElement(suite, "testcase", classname=f"kriegbench.{name}", name=name)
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
        write_junit_error(arguments, f"the {arguments.command} has not come to its end")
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
