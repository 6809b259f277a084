# Tests kriegbench on Linux, macOS and Windows, and builds its archive and wheel for each. A tag
# such as v0.2.0 gets a release with those attached.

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

  release:
    if: github.ref_type == 'tag'
    needs: [checks, platforms]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: kriegbench-*
          merge-multiple: true
          path: dist
      - name: Attach the archives and the wheels
        run: |
          cd dist
          for file in *; do
            if [[ $file != "kriegbench-${GITHUB_REF_NAME#v}-"* ]]; then
              echo "$file is not of the version $GITHUB_REF_NAME" >&2
              exit 1
            fi
          done
          sha256sum -- kriegbench-* > SHA256SUMS
          # The tag may have been made together with its release.
          if ! gh release view "$GITHUB_REF_NAME" > /dev/null; then
            gh release create "$GITHUB_REF_NAME" --verify-tag --notes "CHANGELOG.md in each archive has the changes."
          fi
          gh release upload "$GITHUB_REF_NAME" --clobber -- *
