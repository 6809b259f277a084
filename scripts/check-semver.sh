#!/usr/bin/env bash
# Fails if a library crate has lost or changed a public item of the last release.
#
# It needs the release's commit in this clone, and builds cargo-semver-checks into target/tools
# unless PATH has it.
set -euo pipefail
cd "$(dirname "$0")/.."

release=ec5334d30b72
checker_version=0.51.0
work=$PWD/target/semver
export PATH=$PATH:$PWD/target/tools/cargo/bin

if ! command -v cargo-semver-checks >/dev/null; then
    # A check takes a second. Optimising the checker, as its own profile asks, takes many minutes.
    CARGO_PROFILE_DEV_DEBUG=false cargo install --locked --debug --root target/tools/cargo \
        --config 'profile.dev.package."*".opt-level=0' "cargo-semver-checks@$checker_version"
fi

if ! git cat-file -e "$release^{commit}"; then
    echo "error: this clone lacks the release's commit $release; run: git fetch --unshallow" >&2
    exit 2
fi

# Describes the libraries of the workspace $1 as JSON in $2/doc. Left to itself, the checker would
# compile the dependencies again for each crate, and ignore Cargo.lock.
document() {
    local flags='-Z unstable-options --output-format json --cap-lints allow'
    RUSTC_BOOTSTRAP=1 RUSTDOCFLAGS="$flags --document-private-items --document-hidden-items" \
        cargo doc --quiet --locked --workspace --exclude kriegbench-cli --lib --no-deps \
        --manifest-path "$1/Cargo.toml" --target-dir "$2"
}

# The two never share a target folder, where cargo could take one's crates for the other's.
released=$work/$release
mkdir -p "$released"
git archive "$release" | tar -x -C "$released"
document "$released" "$released/target"
rm -rf "$work/current/doc"
document . "$work/current"

status=0
for baseline in "$released"/target/doc/kriegbench_*.json; do
    name=$(basename "$baseline")
    echo "${name%.json}"
    cargo-semver-checks semver-checks --release-type minor --baseline-rustdoc "$baseline" \
        --current-rustdoc "$work/current/doc/$name" || status=1
done
exit "$status"
