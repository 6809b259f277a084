# A UCI engine that shuffles a knight, so that two of them draw by repetition in eight plies.
# Its first argument is what it does wrong. It appends its process id to the file $PIDS, if set.
mode=$1
[ -z "$PIDS" ] || echo $$ >>"$PIDS"
if [ "$mode" = unstartable ]; then
    echo "libweights.so: not found" >&2
    exit 127
fi
end=
[ "$mode" != sloppy ] || end=$(printf '\r')
plies=0
while read -r command rest; do
    case $command in
    uci)
        printf 'id name Mock\noption name Skill Level type spin default 1 min 0 max 20\n'
        printf 'option name UCI_Variant type combo default chess var chess var kriegspiel\n'
        [ "$mode" != noisy ] || echo 'option name Noise type string default 0.0'
        printf 'option name Hash type spin default 1 min 1 max 64\nuciok%s\n' "$end" ;;
    isready) printf 'readyok%s\n' "$end" ;;
    position)
        set -- $rest
        plies=$(($# > 1 ? $# - 2 : 0)) ;;
    go)
        set -- g1f3 g8f6 f3g1 f6g8
        shift $((plies % 4))
        move=$1
        case $mode in
        deaf) continue ;;
        dies) echo "assertion failed" >&2; exit 3 ;;
        dies-once) [ -e died ] || { : >died; exit 3; } ;;
        sleeps) sleep 60 & echo $! >>"$PIDS"; : >searching; wait ;;
        late-once) [ -e was-late ] || { : >was-late; sleep 1; move=a2a3; } ;;
        illegal) move=e2e5 ;;
        mates) move=g3h3 ;;
        floods) [ $plies -gt 1 ] || yes 'info depth 1 score cp 1 pv g1f3' | head -n 1000000 ;;
        floods-stderr) yes 'a warning' | head -n 100000 >&2 ;;
        endless) tr '\0' x </dev/zero ;;
        sloppy)
            printf 'info string \377\376\r\ninfo depth 3 score cp 25\r\ninfo pv %s\r\n' "$move"
            printf 'info depth 4 score mate 10 lowerbound\r\n' ;;
        esac
        printf 'bestmove %s%s\n' "$move" "$end" ;;
    quit) exit ;;
    esac
done
