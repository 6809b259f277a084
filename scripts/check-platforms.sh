#!/bin/sh
# From x86-64 Linux: lints the code for Windows and macOS, and checks under qemu that both engine
# revisions play their pinned games on aarch64. With `lint` or `digests` it does only that part.
#
# It needs Rust's standard library for the three targets (`rustup target add`), and Debian's
# qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross.
set -eu
cd "$(dirname "$0")/.."
part=${1:-all}

if [ "$part" != digests ]; then
    for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
        # No C compiler for the target is needed with BLAKE3's `pure`, and zstd's build script skipped.
        cargo clippy --locked --all-targets --target "$target" \
            --features blake3/pure --config "target.$target.zstd.rustc-link-lib=[]" -- -D warnings
    done
fi

if [ "$part" != lint ]; then
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'
    cargo test --locked --target aarch64-unknown-linux-gnu --package kriegbench-engine \
        --test integration revision_
fi
