# Fails a pull request that makes the engine weaker, or that says "no functional change" and changes its
# play. It also reports the lines that beat it. Copy this to .github/workflows/, and for an engine of
# your own change `env` and the config. docs/guides/ci.md explains it.

name: Strength

on:
  pull_request:
    # An edit may add or drop the words "no functional change".
    types: [opened, synchronize, reopened, edited]

permissions:
  contents: read

env:
  # It runs in each checkout. For a folder of scripts, make it `true` and take gate-scripts.toml.
  BUILD: cargo build --release --locked
  # Here the new build is also the harness. Elsewhere, install kriegbench and name it.
  HARNESS: .gate/new/target/release/kriegbench
  CONFIG: configs/github/gate.toml
  # Each command ends within this. A gate whose config has no `elo0` fits its bounds to it.
  TIME: 15m
  # What to audit, with any flags.
  AUDITED: name=new,command=.gate/new/target/release/kriegbench,args=[engine,particles=64] --effort 3

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # Small losses each pass against the base. Against the last release they add up.
        against: [base, release]
    env:
      AGAINST: ${{ matrix.against }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0

      - name: Build both revisions
        run: |
          # GitHub tests a merge commit. Its first parent may be newer than the base that the event names.
          old=$(git rev-parse "$GITHUB_SHA^1")
          if [ "$AGAINST" = release ]; then
            # Before the first tag, the base stands in for a release.
            old=$(git describe --tags --abbrev=0 "$old" || echo "$old")
          fi
          # Each has a folder of its own, so that it loads its own files and the run records its commit.
          git worktree add --quiet --detach .gate/old "$old"
          git worktree add --quiet --detach .gate/new "$GITHUB_SHA"
          for folder in .gate/old .gate/new; do
            (cd "$folder" && sh -c "$BUILD")
          done

      - name: Diff
        if: matrix.against == 'base'
        env:
          DESCRIPTION: ${{ github.event.pull_request.title }} ${{ github.event.pull_request.body }}
        run: |
          seed=$((16#${GITHUB_SHA:0:15}))
          status=0
          "$HARNESS" diff "$CONFIG" --seed "$seed" --time "$TIME" --out .gate/diff || status=$?
          if [ -f .gate/diff/summary.md ]; then
            cat .gate/diff/summary.md >> "$GITHUB_STEP_SUMMARY"
          fi
          if grep -qi 'no functional change' <<< "$DESCRIPTION"; then
            exit "$status"
          fi

      - name: Gate
        run: |
          # Each commit has a seed of its own, so that nobody tunes to one.
          seed=$((16#${GITHUB_SHA:0:15}))
          status=0
          "$HARNESS" gate "$CONFIG" --seed "$seed" --time "$TIME" --out .gate/run --junit .gate/run/junit.xml || status=$?
          if [ -f .gate/run/summary.md ]; then
            cat .gate/run/summary.md >> "$GITHUB_STEP_SUMMARY"
          fi
          exit "$status"

      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: gate-${{ matrix.against }}
          path: |
            .gate/diff
            .gate/run
          include-hidden-files: true

  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # Take this out once your engine passes, so that a new hole fails the pull request.
    continue-on-error: true
    steps:
      - uses: actions/checkout@v7
        with:
          path: .gate/new

      - name: Build
        run: cd .gate/new && sh -c "$BUILD"

      - name: Audit
        run: |
          seed=$((16#${GITHUB_SHA:0:15}))
          read -r -a audited <<< "$AUDITED"
          status=0
          "$HARNESS" audit "${audited[@]}" --seed "$seed" --time "$TIME" --out .gate/run --junit .gate/run/junit.xml || status=$?
          if [ -f .gate/run/summary.md ]; then
            cat .gate/run/summary.md >> "$GITHUB_STEP_SUMMARY"
          fi
          exit "$status"

      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: audit
          path: .gate/run
          include-hidden-files: true
