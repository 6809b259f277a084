#!/bin/sh
# Makes the release archive and the wheel for this platform in target/dist, and prints the archive's
# path. It needs maturin, and on Linux cargo-zigbuild and ziglang. pip has all three.
set -eu
cd "$(dirname "$0")/.."

target=${CARGO_TARGET_DIR:-target}
host=$(rustc -vV | sed -n 's/^host: //p')
case $host in
*-linux-gnu)
    # Zig links against the glibc of manylinux2014, and not against this machine's.
    glibc=2.17
    maturin build --profile release-lto --zig --compatibility manylinux2014 --out "$target/dist"
    cargo zigbuild --profile release-lto --locked --package kriegbench-cli --target "$host.$glibc"
    binary=$target/$host/release-lto/kriegbench
    scripts/check-glibc.sh "$binary" "$glibc"
    ;;
*)
    maturin build --profile release-lto --out "$target/dist"
    cargo build --profile release-lto --locked --package kriegbench-cli
    binary=$target/release-lto/kriegbench
    [ ! -f "$binary.exe" ] || binary=$binary.exe
    ;;
esac
name=kriegbench-$("$binary" --version | cut -d ' ' -f 2)-$host
stage=$target/dist/$name

rm -rf "$stage"
mkdir -p "$stage/completions" "$stage/results"
cp -R "$binary" README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT configs docs "$stage"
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
