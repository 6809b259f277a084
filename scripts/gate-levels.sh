#!/bin/sh
# Gates each level against `recapture`, whose play never changes. In Kriegspiel the bounds lie a
# little below the measured leads. In orthodox chess every level sweeps, so only a gross loss shows.
set -eu
kriegbench=${1:-kriegbench}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

while read -r variant level elo0 elo1; do
    printf '%s %s: ' "$variant" "$level"
    status=0
    "$kriegbench" gate - --out "$work/$variant-$level" >"$work/log" 2>&1 <<CONFIG || status=$?
seed = 1
variants = ["$variant"]
engine = [{ level = "$level" }, { kind = "recapture" }]
sprt = { elo0 = $elo0, elo1 = $elo1, beta = 0.01 }
CONFIG
    [ "$status" = 0 ] || { cat "$work/log"; exit "$status"; }
    grep '^LLR.*Elo' "$work/log"
done <<BOUNDS
kriegspiel recruit 200 290
kriegspiel cadet 350 450
kriegspiel captain 470 590
kriegspiel colonel 560 760
kriegspiel general 580 780
orthodox recruit 230 350
orthodox cadet 450 650
orthodox captain 500 750
orthodox colonel 500 800
orthodox general 500 800
BOUNDS
