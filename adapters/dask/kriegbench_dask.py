"""Plays a kriegbench tournament or gate on a Dask cluster.

Each task is `kriegbench run --pair-range` on a worker, and `kriegbench merge` joins what comes
back. The config, the book and the journals travel over Dask, so no file system is shared. Workers
need the `kriegbench` binary, and not this file.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from distributed import Client, Future, KilledWorker, LocalCluster, as_completed

BAD_INPUT, UNDECIDED, BROKE, INTERRUPTED = 2, 3, 4, 130
RETRIES = 3
# Small blocks lose little with a worker, and let a gate stop soon after its verdict.
MAX_BLOCK_GAMES, MAX_GATE_BLOCK_GAMES = 2000, 50
# A merge opens a file for each part.
MAX_WAITING_PARTS = 200

Files = dict[str, bytes]


class Failure(Exception):
    """A message and an exit code."""


def kriegbench(
    binary: str, arguments: Sequence[object], cwd: str | None = None, allowed: Sequence[int] = (0,)
) -> subprocess.CompletedProcess[str]:
    command = [binary, *map(str, arguments)]
    try:
        done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    except OSError as error:
        raise Failure(f"cannot start {binary}: {error.strerror}", BROKE) from None
    if done.returncode not in allowed:
        message = done.stderr.strip().removeprefix("error: ") or f"{binary} was killed"
        raise Failure(message, BAD_INPUT if done.returncode == BAD_INPUT else BROKE)
    return done


def engine_revision(binary: str) -> int:
    found = re.search(r"engine revision (\d+)", kriegbench(binary, ["--version"]).stdout)
    if found is None:
        raise Failure(f"{binary} is not kriegbench", BROKE)
    return int(found[1])


def play_block(binary: str, inputs: Files, pairs: str) -> Files:
    """Runs on a worker, and gives the packed files of the shard."""
    with tempfile.TemporaryDirectory(prefix="kriegbench-") as folder:
        for name, contents in inputs.items():
            Path(folder, name).write_bytes(contents)
        arguments = ["run", "config.toml", "--pair-range", pairs, "--threads", "1", "--out", "run"]
        # Faults are judged on the whole run, since one is already a large share of a block.
        arguments += ["--set", "max_fault_share=1"]
        arguments += [f"--set=openings.book={name}" for name in inputs if name != "config.toml"]
        kriegbench(binary, arguments, cwd=folder)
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
            print(merged.stdout.strip(), file=sys.stderr)
            for part in waiting:
                part.rename(part.with_suffix(".merged"))
        shutil.rmtree(self.parts, ignore_errors=True)

    def is_decided(self) -> bool:
        if not self.is_gate or not (self.folder / "manifest.json").exists():
            return False
        arguments = ["gate", self.config, "--out", self.folder]
        return kriegbench(self.binary, arguments, allowed=(0, 1, UNDECIDED)).returncode != UNDECIDED


def blocks(missing: list[list[int]], size: int) -> Iterator[str]:
    for start, end in missing:
        for first in range(start, end, size):
            yield f"{first}..{min(first + size, end)}"


def check_workers(client: Client, binary: str, revision: int) -> None:
    if not client.nthreads():
        print("Waiting for a worker to join the cluster", file=sys.stderr)
        client.wait_for_workers(1)
    for worker, found in client.run(engine_revision, binary, on_error="return").items():
        if isinstance(found, Exception):
            raise Failure(f"on the worker {worker}: {found.args[0]}", BROKE)
        if found != revision:
            message = f"the worker {worker} has engine revision {found}, and this side {revision}"
            raise Failure(message, BAD_INPUT)


def play(client: Client, here: Coordinator, binary: str, block: int | None) -> None:
    plan = here.plan()
    check_workers(client, binary, plan["engine_revision"])
    inputs = {"config.toml": here.config.read_bytes()}
    if plan["book"]:
        inputs["book" + Path(plan["book"]).suffix] = Path(plan["book"]).read_bytes()
    # A task and not scattered data, so that it outlives the worker that holds it.
    shared: Future[Files] = client.submit(dict, list(inputs.items()))

    def room() -> int:
        return 2 * max(1, sum(client.nthreads().values()))

    most_games = MAX_GATE_BLOCK_GAMES if here.is_gate else MAX_BLOCK_GAMES
    most_pairs = most_games * plan["pairs"] // plan["scheduled_games"]
    size = block or max(1, min(most_pairs, plan["pairs"] // (4 * room())))
    to_play, finished = blocks(plan["missing_pairs"], size), as_completed()
    running: dict[Future[Files], str] = {}
    next_merge, waiting = 0.0, 0
    try:
        while True:
            for pairs in islice(to_play, max(0, room() - len(running))):
                task = client.submit(play_block, binary, shared, pairs, retries=RETRIES, pure=False)
                running[task] = pairs
                finished.add(task)
            if not running:
                return
            task = next(finished)
            here.store(running.pop(task), task.result())
            waiting += 1
            if time.monotonic() >= next_merge or waiting >= MAX_WAITING_PARTS:
                started = time.monotonic()
                here.merge()
                if here.is_decided():
                    return
                # A merge reads the whole run, so it is given a tenth of the time at most.
                next_merge, waiting = started + max(1.0, 10 * (time.monotonic() - started)), 0
    finally:
        client.cancel(list(running))


def connect(stack: ExitStack, address: str | None, workers: int | None) -> Client:
    try:
        cluster = address or stack.enter_context(
            LocalCluster(
                host="127.0.0.1",
                n_workers=workers,
                threads_per_worker=1,
                dashboard_address="127.0.0.1:0",
                worker_dashboard_address="127.0.0.1:0",
            )
        )
        client = Client(cluster)
        stack.callback(client.close)
        return client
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
    arguments = parser.parse_args()
    if any(count is not None and count < 1 for count in [arguments.workers, arguments.block]):
        parser.error("--workers and --block must be at least 1")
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
    dry_run = kriegbench(
        binary, [command, arguments.config, *overrides, "--dry-run", "--format=json"]
    )
    print(dry_run.stderr, end="", file=sys.stderr)
    plan = json.loads(dry_run.stdout)

    # The spelt-out config has its seed and its included engines, so it is the only file to send.
    config = Path(stack.enter_context(tempfile.TemporaryDirectory()), "config.toml")
    config.write_text(plan["config"], encoding="utf-8")
    here = Coordinator(binary, arguments.gate, config, Path(plan["folder"]))
    print(f"{plan['name']}: seed {plan['seed']}. The run is in {here.folder}", file=sys.stderr)
    if not (here.folder / "manifest.json").exists():
        # Parts that came before the first merge may be of another drawn seed.
        shutil.rmtree(here.parts, ignore_errors=True)
    here.merge()
    if here.plan()["missing_pairs"] and not here.is_decided():
        client = connect(stack, arguments.address, arguments.workers)
        play(client, here, arguments.worker_kriegbench or binary, arguments.block)
        here.merge()
    last = [command, str(config), f"--out={here.folder}"]
    last += flags(arguments, "format", "junit", "on_undecided")
    return subprocess.run([binary, *last]).returncode


def main() -> int:
    arguments = parse_arguments()
    try:
        with ExitStack() as stack:
            return coordinate(arguments, stack)
    except Failure as failure:
        message, code = failure.args
    except KilledWorker as error:
        message, code = f"workers keep dying: {error}", BROKE
    except OSError as error:
        message, code = str(error), BROKE
    except KeyboardInterrupt:
        message, code = "interrupted; with the same --out, the run resumes", INTERRUPTED
    print(f"error: {message}", file=sys.stderr)
    return int(code)


if __name__ == "__main__":
    sys.exit(main())
