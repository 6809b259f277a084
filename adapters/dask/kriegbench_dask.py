"""`python -m kriegbench.dask` from a checkout, which needs no wheel."""

import runpy
from pathlib import Path

if __name__ == "__main__":
    adapter = Path(__file__).resolve().parent / "../../crates/python/kriegbench/dask.py"
    if adapter.is_file():
        runpy.run_path(str(adapter.resolve()), run_name="__main__")
    else:
        runpy.run_module("kriegbench.dask", run_name="__main__", alter_sys=True)
