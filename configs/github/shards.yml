# One tournament on four runners. Copy this to .github/workflows/. docs/guides/many-machines.md explains it.

name: Tournament

on: workflow_dispatch

permissions:
  contents: read

env:
  BUILD: cargo build --release --locked
  HARNESS: target/release/kriegbench
  CONFIG: configs/quickstart.toml

jobs:
  play:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v7
      - run: sh -c "$BUILD"
      - run: |
          "$HARNESS" run "$CONFIG" --shard "$SHARD/$SHARDS" --out "shards/$SHARD"
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shards/${{ matrix.shard }}

  merge:
    needs: play
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - run: sh -c "$BUILD"
      - run: |
          "$HARNESS" merge shards/* --out whole
          "$HARNESS" report whole --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: tournament
          path: whole
