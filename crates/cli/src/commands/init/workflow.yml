# Fails a pull request that makes the bot weaker than the commit that it is based on, or that says
# "no functional change" and changes its play.

name: Strength

on:
  pull_request:
    # An edit may add or drop the words "no functional change".
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read

env:
  # Write here what pip installs: the path or the URL of kriegbench's wheel, or git+URL of its
  # repository. A variable in the settings would not reach a pull request from a fork.
  KRIEGBENCH_SOURCE: ""

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2

      # GitHub tests a merge commit. Its first parent may be newer than the base that the event names.
      - name: Check out the base
        run: git worktree add --quiet --detach .base "$GITHUB_SHA^1"

      - name: Install kriegbench
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install "${KRIEGBENCH_SOURCE:?fill it in at the top of this workflow}"
          echo "$RUNNER_TEMP/venv/bin" >> "$GITHUB_PATH"

      - name: Diff
        env:
          DESCRIPTION: ${{ github.event.pull_request.title }} ${{ github.event.pull_request.body }}
        run: |
          seed=$((16#${GITHUB_SHA:0:15}))
          status=0
          kriegbench diff gate.toml --seed "$seed" --out results/diff \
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
          kriegbench gate gate.toml --seed "$seed" --out results/gate --junit gate.xml \
            --set engine.old.dir=.base \
            --set engine.new.command=@PROGRAM@ --set engine.old.command=@PROGRAM@ || status=$?
          if [ -f results/gate/summary.md ]; then
            cat results/gate/summary.md >> "$GITHUB_STEP_SUMMARY"
          fi
          exit "$status"

      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: gate
          path: results
