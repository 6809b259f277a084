#!/bin/sh
# An engine that is strongest at Width=0.7 and Weight=30, and blunders more the further it is from there.
# Its argument is the path of kriegbench, which plays once the options are set.
width=0.2
weight=80
while read -r command _ name _ value; do
    case "$command $name" in
    "uci ")
        echo "id name Peaked"
        echo "option name UCI_Variant type combo default kriegspiel var kriegspiel"
        echo "option name Width type string default $width"
        echo "option name Weight type spin default $weight min 0 max 100"
        echo uciok
        ;;
    "setoption Width") width=$value ;;
    "setoption Weight") weight=$value ;;
    "isready ")
        rate=$(awk "BEGIN { d = ($width - 0.7)^2 + ($weight / 100 - 0.3)^2; printf \"%.4f\", d / (d + 0.5) }")
        echo readyok
        exec "$1" engine "particles=1,engine_revision=1,blunder_rate=$rate"
        ;;
    esac
done
