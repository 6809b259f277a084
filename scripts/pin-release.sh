#!/usr/bin/env bash
# Records what a released binary does, for the tests in tests/release to hold later builds to.
#     scripts/pin-release.sh BINARY tests/fixtures/release-VERSION
# The folder must have the configs in inputs/. Never record a release again with another binary.
#
# A transcript has, for each command, the line "$ ARGUMENTS", its output and the line "[exit N]".
set -euo pipefail

binary=$(realpath "$1")
fixtures=$(realpath "$2")
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cp -R "$fixtures"/inputs/. "$scratch"
cd "$scratch"
# Hidden, so that it counts among no engine's files.
ln -s "$binary" .kriegbench

# Runs store absolute paths. The tests put their own folder in the place of /FOLDER.
portable() {
    sed "s|$scratch|/FOLDER|g"
}

record() {
    local code=0
    echo "\$ $1"
    sh -c "./.kriegbench $1" </dev/null 2>/dev/null | portable || code=$?
    echo "[exit $code]"
}

record_exit() {
    record "$1" | sed -n '1p;$p'
}

record_json() {
    record "$1 --format json" | sed 's/^ *//' | awk '
        /^\$ / { print; next }
        /^\[exit / { print ""; print; next }
        { printf "%s", $0 }'
}

game_ids() {
    ./.kriegbench export "$1" games | sed 1d | cut -d , -f 1
}

# Plays the run $1 with the command $2, and records it with the exports that follow.
pin_run() {
    local name=$1 folder=$fixtures/runs/$1
    mkdir -p "$fixtures/runs"
    {
        record_exit "$2"
        shift 2
        for what in games "$@"; do
            record "export $name $what"
        done
        record "report $name --format csv"
    } >"$folder.txt"
    keep_run "$name"
    for id in $(game_ids "$name" | awk 'NR <= 3 || NR % 20 == 0'); do
        # An imported game has a comment in the place of its replay line.
        ./.kriegbench show "$name" --game "$id" | tail -n 1 | sed '/^#/d' | portable
    done >>"$fixtures/replay-lines.txt"
}

# Copies all of the run $1 but its reports, which are large and follow from the rest.
keep_run() {
    find "$1" -type f ! -name 'report.*' ! -name '*.csv' | while read -r file; do
        mkdir -p "$(dirname "$fixtures/runs/$file")"
        portable <"$file" >"$fixtures/runs/$file"
    done
}

rm -rf "$fixtures/runs" "$fixtures/replay-lines.txt"
engines='-engine cmd=./engine.sh args=recapture name=new'
engines+=' -engine cmd=./engine.sh args=random name=old'
book='-openings file=book.pgn format=pgn order=sequential'

pin_run kriegspiel 'run kriegspiel.toml --out kriegspiel' announcements pgn
pin_run orthodox 'run orthodox.toml --out orthodox' announcements pgn
pin_run chess960 'run chess960.toml --out chess960' pgn
pin_run chessplus 'run chessplus.toml --out chessplus' pgn
pin_run midnight 'run midnight.toml --out midnight' pgn
pin_run gate 'gate gate.toml --out gate'
pin_run short-gate 'gate gate.toml --pairs 2 --out short-gate'
pin_run calibration 'calibrate calibration.toml --out calibration'
pin_run levels 'run levels.toml --out levels'
pin_run shard 'run shard.toml --shard 1/2 --out shard'
pin_run match "match $engines -each nodes=50 $book -srand 10 -maxmoves 12 -out match -rounds 2" pgn
pin_run game 'play --seed 11 --white cadet --black random --rules rand --max-plies 24 --out game' \
    announcements 'announcements --view white' 'games --view black' 'pgn --view white' \
    'pgn --variant-tag --notation long'
pin_run guard 'guard guard.toml --out guard'
pin_run tuning 'tune tuning.toml --out tuning'
pin_run audit 'audit audit.toml --out audit' announcements
pin_run diff 'diff gate.toml --pairs 2 --out diff'
pin_run import 'import site.pgn --out import' announcements pgn
./.kriegbench run token.toml --out token >/dev/null 2>&1
keep_run token
record 'export token games' >"$fixtures/runs/token.txt"

{
    record 'export orthodox pgn --annotations'
    record "export orthodox pgn --game $(game_ids orthodox | sed -n 1p) --notation descriptive"
    record 'run shard.toml --shard 2/2 --out other-shard --format csv'
    record_exit 'merge shard other-shard --out whole'
    record 'export whole games'
    record 'convert book.pgn --to uci'
    record 'convert book.pgn --to fen'
    record 'perft 3 --variant chessplus'
} >"$fixtures/outputs.txt"

{
    for name in kriegspiel orthodox gate calibration shard match game guard tuning audit diff import; do
        record_json "report $name"
    done
    record_json 'run chess960.toml --out chess960'
    record_json 'run chess960.toml --out chess960 --pairs 3 --dry-run'
    record_json 'run chess960.toml --set openings.random_plies=0 --set variants=orthodox --set openings.book=book.pgn --dry-run'
    record_json 'gate gate.toml --out gate'
    record_json 'gate gate.toml --dry-run'
    record_json 'gate chess960'
    record_json 'calibrate calibration.toml --out calibration'
    record_json 'calibrate calibration.toml --dry-run'
    record_json 'play --seed 1 --white cadet --black random --max-plies 10'
    record_json 'games kriegspiel --limit 2'
    record_json 'explain gate'
    record_json 'rate rated.pgn --anchor a=2000'
    record_json 'stats --counts 10,20,30'
    record_json 'stats --counts 4,14,48,56,78 --sprt 0,5 --model normalised'
} >"$fixtures/json.txt"

{
    while read -r arguments; do
        record_exit "$arguments"
    done <<END
--version
init
init
completions bash
engine cadet
engine particels=4
referee --rules wild16 --reversible-plies 0
check-engine --variant orthodox -- ./engine.sh random
check-engine --timeout-ms 1000 -- true
no-such-command
run missing.toml
run orthodox.toml --no-such-flag
run orthodox.toml --set pears=2
run orthodox.toml --seed 3 --out orthodox
run orthodox.toml --pair-range 1..2 --threads 1 --out range
report missing
export orthodox games --game missing
show game --game $(game_ids game) --view white --beliefs
show game --game $(game_ids game) --format html
report gate --format html
report calibration --format markdown
merge orthodox chess960 --out mixed
reproduce kriegspiel --set engine.large.particles=2
play --seed 1 --white random --black random --max-plies 4 --expect 0000000000000000
play --seed 1 --white command=./missing --black random
play --seed 1 --variant orthodox --white movetime_ms=1 --black random --max-plies 10 --out clock
reproduce clock
gate gate.toml --set sprt.candidate=baseline --set sprt.baseline=candidate --junit gate.xml
gate gate.toml --pairs 1
gate gate.toml --pairs 1 --on-undecided pass
gate gate.toml --pairs 1 --on-undecided fail
calibrate calibration.toml --pairs 4 --out short
convert shard.toml --to uci
perft 1 --fen nonsense
stats --counts 1,2
rate missing.pgn
match -no-such-flag
match $engines -each proto=uci depth=1 timemargin=5000 restart=on -rounds 1 -games 2 -repeat -concurrency 1 -force-concurrency -srand 1 -recover -tournament gauntlet -variant standard $book plies=2 start=2 -draw movenumber=1 movecount=2 score=10 -resign movecount=2 score=500 twosided=true -maxmoves 4 -sprt elo0=0 elo1=5 alpha=0.05 beta=0.05 model=logistic -ratinginterval 1 -report penta=true -pgnout file=match.pgn notation=uci append=false min=true -event E -site S -out flags
END
} >"$fixtures/exit-codes.txt"

# A line for each command: its name, its flags, and the values that its help lists.
for command in $(./.kriegbench --help | sed -n 's/^  \([a-z][a-z-]*\)  .*/\1/p'); do
    help=$(./.kriegbench "$command" -h)
    flags=$(grep -oE '^ {2,6}(-[a-z], )?--[a-z-]+' <<<"$help" | tr -d ,)
    values=$(tr -s ' \n' ' ' <<<"$help" | grep -oE 'possible values: [^]]*' | cut -d : -f 2 || true)
    xargs <<<"$command $flags ${values//,/}"
done >"$fixtures/flags.txt"
