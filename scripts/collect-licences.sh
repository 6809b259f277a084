#!/bin/sh
# Copies the licence files of the crates that the binary links into FOLDER, a folder for each.
set -eu
folder=${1:?usage: collect-licences.sh FOLDER}
manifest=$(dirname "$0")/../Cargo.toml

host=$(rustc -vV | sed -n 's/^host: //p')
metadata=$(cargo metadata --locked --manifest-path "$manifest" --format-version 1 --filter-platform "$host")
sources=$(printf '%s' "$metadata" | grep -o '"manifest_path":"[^"]*"' | cut -d '"' -f 4 |
    sed 's#\\\\#/#g')
tree=$(cargo tree --locked --manifest-path "$manifest" --package kriegbench-cli \
    --edges normal,no-proc-macro --prefix none --format '{p} | {l}')

printf '%s\n' "$tree" | sed '/^kriegbench/d; s/ (\*)$//' | sort -u | while read -r name version _ licence; do
    crate=$name-${version#v}
    source=$(printf '%s\n' "$sources" | grep -F "/$crate/Cargo.toml")
    mkdir -p "$folder/$crate"
    # Some crates name their licence and ship no text.
    echo "$crate: $licence" >"$folder/$crate/SPDX"
    find "$(dirname "$source")" -maxdepth 1 -type f \
        \( -iname '*licen[cs]e*' -o -iname 'copy*' -o -iname 'notice*' \) -exec cp {} "$folder/$crate" \;
done
