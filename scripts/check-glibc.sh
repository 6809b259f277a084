#!/bin/sh
# Fails if BINARY needs a newer glibc than VERSION.
set -eu
binary=${1:?usage: check-glibc.sh BINARY VERSION}
allowed=${2:?usage: check-glibc.sh BINARY VERSION}

symbols=$(objdump -T "$binary")
versions=$(printf '%s\n' "$symbols" | grep -o 'GLIBC_[0-9.]*[0-9]' | cut -d _ -f 2)
needed=$(printf '%s\n' "$allowed" "$versions" | sort -V | tail -n 1)
if [ "$needed" != "$allowed" ]; then
    echo "$binary needs glibc $needed, and may need only $allowed" >&2
    exit 1
fi
