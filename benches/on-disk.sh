#!/usr/bin/env bash
# Times the census of the 15-puzzle in memory and on disk, in turns, and prints the medians.
#   bash benches/on-disk.sh target/release/statespace [DEPTH [ROUNDS]]
# It needs GNU time, and two loopback ports from PORT on. Its files go under TMPDIR.
set -euo pipefail
command="$(realpath "${1:?name the statespace command}")"
depth="${2:-24}" rounds="${3:-3}" port="${PORT:-7431}"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
printf '127.0.0.1:%s\n' "$port" "$((port + 1))" >hosts
head -c 32 /dev/urandom | base64 >secret

# Adds its seconds and peak KiB to NAME.times. The depth limit gives exit status 3.
census() {
    command time --quiet --format '%e %M' --append --output "$1.times" "$command" census tiles \
        --width 4 --height 4 --max-depth "$depth" --json "${@:2}" >"$1.json" || [ $? = 3 ]
}
on_disk() { census "$1" --work-dir "work/$1" --max-memory 64M "${@:2}"; }
rank() { on_disk "$1" --threads 1 --hosts hosts --secret-file secret --rank "$2"; }
layers() { sed 's/.*"layers":\[\([0-9,]*\)\].*/\1/' "$1.json"; }
median() { cut -d' ' -f"$2" "$1.times" | sort -n | sed -n "$(((rounds + 1) / 2))p"; }

for _ in $(seq "$rounds"); do
    rm -rf work
    census in-memory --threads 1
    on_disk one-thread --threads 1
    on_disk two-threads --threads 2
    rank peer 1 &
    rank two-processes 0
    wait $!
    for name in one-thread two-threads two-processes; do
        diff <(layers in-memory) <(layers "$name")
    done
done

for name in in-memory one-thread two-threads two-processes; do
    echo "$name: $(median "$name" 1) s, $(($(median "$name" 2) * 1024 / 1000000)) MB"
done
layers in-memory | awk -F, -v bytes="$(find work/one-thread -type f -exec cat {} + | wc -c)" \
    '{ printf "%.2f bytes on disk for each state of the last two layers\n", bytes / ($NF + $(NF - 1)) }'
