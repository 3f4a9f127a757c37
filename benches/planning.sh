#!/usr/bin/env bash
# Runs `statespace plan` and Fast Downward on each task in turn, validates our plans, and compares
# CPU time, plan cost and peak memory.
#   bash benches/planning.sh target/release/statespace [quick | optimal | ipdb] [PATTERN]
# `quick` is beside lama-first, and `optimal` beside A* with the heuristic that each task's row names.
# `ipdb` is beside astar(ipdb()), on the optimal tasks that the peer's heuristics can read.
# PATTERN picks problem files, and each run may take CPU_SECONDS (60). It needs GNU time, and these variables:
#   STATESPACE_DATA  a folder with planning/tasks.tsv
#   FAST_DOWNWARD    the command of the peer, such as `python3 fast-downward.py` with its full path
#   VALIDATE         a command that takes DOMAIN PROBLEM PLAN, prints the cost, and fails on a bad plan
set -euo pipefail
ours="$(realpath "${1:?name the statespace command}")" mode="${2:-quick}" pattern="${3:-}" seconds="${CPU_SECONDS:-60}"
data="$(realpath "${STATESPACE_DATA:?name the data folder}")/planning"
read -ra peer <<<"${FAST_DOWNWARD:?name the command of Fast Downward}"
read -ra validate <<<"${VALIDATE:?name the command of the validator}"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Prints the CPU seconds and the peak KiB of a command, and the cost in the plan file that it leaves.
measure() {
    rm -f plan
    local TIMEFORMAT='%3U %3S'
    # The shell's clock has milliseconds, and GNU time's does not.
    { time (ulimit -t "$seconds" && command time --quiet --format %M --output memory "$@" >log 2>&1 </dev/null || true); } 2>clock
    echo "$(awk '{ print $1 + $2 }' clock) $(cat memory) $(sed -n 's/^; cost = \([0-9]*\).*/\1/p' plan 2>/dev/null | grep . || echo -)"
}

echo "task, then seconds, KiB and cost: ours, and the peer's"
while IFS=$'\t' read -r domain problem track features _; do
    [[ $problem = *"$pattern"* ]] || continue
    files=("$data/$domain" "$data/$problem") heuristic="${features##*fd:}"
    case "$mode $track $heuristic" in
    "quick satisficing "*) flags=() theirs=(--alias lama-first "${files[@]}") ;;
    "optimal optimal "*) flags=(--optimal) theirs=("${files[@]}" --search "astar($heuristic())") ;;
    "ipdb optimal lmcut") flags=(--optimal) theirs=("${files[@]}" --search "astar(ipdb())") ;;
    *) continue ;;
    esac
    row="$(measure "$ours" plan "${files[@]}" "${flags[@]}" --threads 1 --plan-file plan)"
    if [ -e plan ] && [ "$("${validate[@]}" "${files[@]}" plan </dev/null)" != "${row##* }" ]; then
        echo "$problem: the validator rejects our plan or its cost" >&2
        exit 1
    fi
    echo "$problem $row $(measure "${peer[@]}" --plan-file plan "${theirs[@]}")" | tee -a rows
done <"$data/tasks.tsv"

awk '{ tasks++; ours += $4 != "-"; theirs += $7 != "-" }
    $4 != "-" && $7 != "-" {
        both++; speed += log($5 / $2); memory += log($3 / $6); cost += log(($4 ? $4 : 1) / ($7 ? $7 : 1))
        our_time += $2; their_time += $5; slower += $2 > $5; larger += $3 > $6
    }
    END {
        printf "\nsolved: %d of %d, and the peer %d\n", ours, tasks, theirs
        if (!both) exit 1
        printf "on the %d that both solved: %.1f s against %.1f s; slower on %d, more memory on %d\n", both, our_time, their_time, slower, larger
        printf "geometric means: %.1f times faster, %.2f of the cost, %.2f of the memory\n", exp(speed / both), exp(cost / both), exp(memory / both)
    }' rows
