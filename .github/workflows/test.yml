# Tests kriegbench on Linux, macOS and Windows, and builds its archive and wheel for each.

name: Test

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: .ci/run

  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      # The licences are symbolic links, and the fixtures are compared byte for byte.
      - run: git config --global core.symlinks true && git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - run: cargo test --locked
      - run: pip install maturin
      - run: pip install cargo-zigbuild ziglang
        if: runner.os == 'Linux'
      - run: scripts/release.sh
      - run: pip install target/dist/*.whl && kriegbench run configs/quickstart.toml --pairs 2
      - uses: actions/upload-artifact@v7
        with:
          name: kriegbench-${{ matrix.os }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.whl
