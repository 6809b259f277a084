"""Python imports this as it starts. It notes each file that the engine opens, for kriegbench."""

import os
import sys

FOLDER = os.path.dirname(__file__)
TRACE = os.path.join(FOLDER, "opened")
STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
WRITES = os.O_WRONLY | os.O_CREAT | os.O_APPEND
MAX_PATHS = 20_000

with open(TRACE, "rb") as known:
    seen = {*known, b"w" + os.fsencode(TRACE) + b"\n"}


def note(mark: bytes, name: str) -> None:
    if len(seen) > MAX_PATHS:
        return
    folder, file = os.path.split(os.path.abspath(name))
    if os.path.basename(folder) == "__pycache__":
        if mark == b"w":
            return
        folder, file = os.path.dirname(folder), file.split(".")[0] + ".py"
    path = os.path.join(folder, file)
    line = mark + os.fsencode(path) + b"\n"
    if line not in seen and ("-packages" in path or not path.startswith(STANDARD_LIBRARY)):
        seen.add(line)
        with open(TRACE, "ab") as trace:
            trace.write(line)


def audit(event: str, arguments: tuple) -> None:  # type: ignore[type-arg]
    try:
        if event == "open" and not isinstance(arguments[0], int):
            note(b"w" if arguments[2] & WRITES else b"r", os.fsdecode(arguments[0]))
        elif event == "os.rename":
            note(b"w", os.fsdecode(arguments[1]))
        elif event == "import" and arguments[1]:
            # A compiled extension, which the system opens.
            note(b"r", arguments[1])
    except Exception:
        # An error here would be raised in the engine.
        pass


sys.addaudithook(audit)

# Give way to the module of this name that Python would have imported.
sys.path[:] = [entry for entry in sys.path if entry != FOLDER]
this = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = this
