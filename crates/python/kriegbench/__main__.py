"""The command `kriegbench`."""

import os
import shutil
import signal
import sys

from ._native import run_command


def main() -> int:
    # Python's own handler would put off Ctrl-C until the command returns.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # `init --bot python` must name a Python that has this package.
    on_path = shutil.which("python3")
    if on_path is None or os.path.dirname(on_path) != os.path.dirname(sys.executable):
        os.environ.setdefault("KRIEGBENCH_PYTHON", sys.executable)
    return run_command(["kriegbench", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
