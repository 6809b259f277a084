#!/bin/sh
# Makes the pictures in docs/images from the quickstart run. It needs chromium.
set -eu
cd "$(dirname "$0")/.."
kriegbench=${1:-cargo run --quiet --release --}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

shoot() {
    # The sandbox will not start as root, and these pages are our own.
    chromium --headless --no-sandbox --hide-scrollbars --user-data-dir="$work/profile" \
        --window-size="$2" --screenshot="docs/images/$1.png" "file://$work/$3" 2>/dev/null
}

mkdir -p docs/images
$kriegbench run configs/quickstart.toml --out "$work/run" >/dev/null
shoot report 1000,1180 run/report.html
shoot list 1000,620 'run/report.html#games&engine=large&against=small&result=loss&sort=plies'
# One of the report's games with beliefs, just after a capture.
shoot viewer 1000,780 'run/report.html#game=kriegspiel-3-7256&ply=40&believer=white'
