#!/bin/sh
# A whole Kriegspiel engine with no move generator. With an argument, it attempts that instead.
while read -r line; do
    case $line in
    uci)
        echo "id name First candidate"
        echo "option name UCI_Variant type combo default kriegspiel var kriegspiel"
        echo "option name Candidates type check default true"
        echo uciok
        ;;
    isready) echo readyok ;;
    go*)
        candidates=${line#*candidates }
        echo "bestmove ${1:-${candidates%% *}}"
        ;;
    quit) exit ;;
    esac
done
