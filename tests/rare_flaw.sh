# A Kriegspiel engine that goes round its candidates. Its argument is what it does wrong, which is
# mostly in the turn after a double check.
mode=$1
ever=0
while read -r command rest; do
    case $command in
    uci)
        echo "id name Rare flaw"
        echo "option name UCI_Variant type combo default kriegspiel var kriegspiel"
        echo "option name Candidates type check default true"
        echo uciok
        ;;
    isready) echo readyok ;;
    kriegspiel) asked=0 flaw= ;;
    heard)
        case $rest in
        "opponent moved"*" check "*" "[frlsk]*) flaw=$mode ;;
        esac
        ;;
    go)
        asked=$((asked + 1)) ever=$((ever + 1))
        set -- ${rest#*candidates }
        choice=$((asked * 7))
        case $mode:$flaw in
        always:*) choice=$((asked * 5)) ;;
        late:*) [ $asked != 40 ] || choice=$((choice + 1)) ;;
        remembers:* | *:whim) choice=$ever ;;
        *:departs) choice=$((choice + 1)) ;;
        *:dies) echo "no such line" >&2; exit 3 ;;
        *:nonsense) set -- a1a1 ;;
        *:blind) echo "info belief$(printf ' 0%.0s' $(seq 64))" ;;
        esac
        flaw=
        shift $((choice % $#))
        echo "bestmove $1"
        ;;
    quit) exit ;;
    esac
done
