#!/bin/sh
# Makes the release archive for this platform in target/dist, and prints its path.
set -eu
cd "$(dirname "$0")/.."

cargo build --release --locked --package kriegbench-cli
target=${CARGO_TARGET_DIR:-target}
binary=$target/release/kriegbench
[ ! -f "$binary.exe" ] || binary=$binary.exe
name=kriegbench-$("$binary" --version | cut -d ' ' -f 2)-$(rustc -vV | sed -n 's/^host: //p')
stage=$target/dist/$name

rm -rf "$stage"
mkdir -p "$stage/completions" "$stage/results"
cp -R "$binary" README.md LICENSE-APACHE LICENSE-MIT configs docs "$stage"
cp crates/python/kriegbench/dask.py "$stage/kriegbench_dask.py"
cp results/*.md "$stage/results"
scripts/collect-licences.sh "$stage/third-party-licences"
"$binary" completions bash >"$stage/completions/kriegbench.bash"
"$binary" completions zsh >"$stage/completions/_kriegbench"
"$binary" completions fish >"$stage/completions/kriegbench.fish"
"$binary" completions powershell >"$stage/completions/_kriegbench.ps1"
tar -C "$target/dist" -czf "$stage.tar.gz" "$name"
rm -r "$stage"
echo "$stage.tar.gz"
