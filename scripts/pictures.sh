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
game=$($kriegbench export "$work/run" games | grep -m 1 '^kriegspiel.*,bold,large,' | cut -d , -f 1)
$kriegbench show "$work/run" --game "$game" --format html >"$work/game.html"
# The first move after ply 30 that follows a refusal, so that the picture has both kinds of arrow.
step=$($kriegbench export "$work/run" announcements --game "$game" |
    awk -F , '!found && refused && $2 > 30 && $5 ~ /^moved/ { print NR - 1; found = 1 } { refused = $5 == "illegal" }')
shoot report 1000,1150 run/report.html
shoot viewer 1000,730 "game.html#step=$step&believer=white"
