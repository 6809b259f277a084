# Fails a pull request that makes the bot weaker than the commit that it is based on, or that says
# "no functional change" and changes its play. If they are committed, it also checks the cases in
# cases.toml and the levels in results/calibrate/levels.toml.

name: Strength

on:
  # A pull request can use the cache of its base branch, but not that of another pull request.
  push:
    branches: [main, master]
  pull_request:
    # An edit may add or drop the words "no functional change".
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read

env:
  # Write here what pip installs: the URL of a wheel of kriegbench's releases, or git+URL@TAG of its
  # repository, which is built once. A variable in the settings would not reach a pull request from a fork.
  KRIEGBENCH_SOURCE: ""
  # The gate fails the smallest loss that it can tell in its time, and says which that is.
  DIFF_TIME: 3m
  GATE_TIME: 10m
  GUARD_TIME: 10m

jobs:
  wheel:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    outputs:
      key: ${{ steps.key.outputs.key }}
    steps:
      - name: Name the cache
        id: key
        run: |
          digest=$(sha256sum <<< "${KRIEGBENCH_SOURCE:?fill it in at the top of this workflow}")
          echo "key=kriegbench-$RUNNER_OS-$RUNNER_ARCH-${digest:0:16}" >> "$GITHUB_OUTPUT"

      - uses: actions/cache@v5
        id: cache
        with:
          path: ${{ runner.temp }}/wheel
          key: ${{ steps.key.outputs.key }}

      - name: Build kriegbench
        if: steps.cache.outputs.cache-hit != 'true'
        run: python3 -m pip wheel --no-deps --wheel-dir "$RUNNER_TEMP/wheel" "$KRIEGBENCH_SOURCE"

  # A job of its own, since a job that fails saves no cache.
  gate:
    if: github.event_name == 'pull_request'
    needs: wheel
    runs-on: ubuntu-latest
    timeout-minutes: 35
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2

      # GitHub tests a merge commit. Its first parent may be newer than the base that the event names.
      - name: Check out the base
        run: git worktree add --quiet --detach .base "$GITHUB_SHA^1"

      - uses: actions/cache/restore@v5
        with:
          path: ${{ runner.temp }}/wheel
          key: ${{ needs.wheel.outputs.key }}

      # If the cache could not be saved, it takes the source again.
      - name: Install kriegbench
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          wheel=$(compgen -G "$RUNNER_TEMP/wheel/*.whl" || echo "$KRIEGBENCH_SOURCE")
          "$RUNNER_TEMP/venv/bin/pip" install "$wheel"
          echo "$RUNNER_TEMP/venv/bin" >> "$GITHUB_PATH"

      - name: Diff
        env:
          DESCRIPTION: ${{ github.event.pull_request.title }} ${{ github.event.pull_request.body }}
        run: |
          seed=$((16#${GITHUB_SHA:0:15}))
          status=0
          kriegbench diff gate.toml --seed "$seed" --time "$DIFF_TIME" --out results/diff \
            --set engine.old.dir=.base \
            --set engine.new.command=@PROGRAM@ --set engine.old.command=@PROGRAM@ || status=$?
          if [ -f results/diff/summary.md ]; then
            cat results/diff/summary.md >> "$GITHUB_STEP_SUMMARY"
          fi
          if grep -qi 'no functional change' <<< "$DESCRIPTION"; then
            exit "$status"
          fi

      - name: Gate
        run: |
          # Each commit has a seed of its own, so that nobody tunes to one.
          seed=$((16#${GITHUB_SHA:0:15}))
          status=0
          kriegbench gate gate.toml --seed "$seed" --time "$GATE_TIME" --out results/gate --junit gate.xml \
            --set engine.old.dir=.base \
            --set engine.new.command=@PROGRAM@ --set engine.old.command=@PROGRAM@ || status=$?
          if [ -f results/gate/summary.md ]; then
            cat results/gate/summary.md >> "$GITHUB_STEP_SUMMARY"
          fi
          exit "$status"

      - name: Suite
        run: |
          if [ -f cases.toml ]; then
            kriegbench suite cases.toml --engine command=@PROGRAM@,args=@BOT@
          fi

      # It also fails a level that has become stronger. Calibrate again then, and commit the levels.
      # Their `command` must be one that is on PATH here.
      - name: Guard
        run: |
          if [ -f results/calibrate/levels.toml ]; then
            kriegbench guard guard.toml --seed "$((16#${GITHUB_SHA:0:15}))" --time "$GUARD_TIME" \
              --out results/guard --format markdown >> "$GITHUB_STEP_SUMMARY"
          fi

      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: gate
          path: results
