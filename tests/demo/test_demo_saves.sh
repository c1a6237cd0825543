# shellcheck shell=bash
# A save brings a scene back as it was, in mid-script, and one that belongs elsewhere is refused.
released=$(realpath "$(dirname "$0")/release-0.1")
# shellcheck source=tests/demo/common.sh
source "$(dirname "$0")/common.sh"

# goes_on_exactly TICK SCENE OPTION...: another process loads a save of that tick. It has the same hash then, and
# after each of 300 more ticks it has that of a world that was never saved.
goes_on_exactly() {
    local tick=$1 saved
    shift
    run "$@" --ticks "$tick" --save "$1.weft"
    saved=$(hash_line)
    run "$@" --ticks 0 --load "$1.weft" --seed 9
    [[ $(hash_line) == "$saved" ]] || fail "a load differs from the save: $*"
    run "$@" --ticks $((tick + 300)) --hashes
    grep '^tick ' out | tail -n 300 >straight
    run "$@" --ticks 300 --hashes --load "$1.weft" --seed 9 --workers 0
    expect 'scripts restarted' -eq 0
    (($(cut -d ' ' -f 4 straight | sort -u | wc -l) == 300)) || fail "not 300 different hashes: $*"
    grep '^tick ' out | cmp - straight || fail "a world loaded at tick $tick goes on differently: $*"
}

goes_on_exactly 350 patrol --guards 100
# Its own play goes back in time at tick 400, and a save has no past.
goes_on_exactly 75 rewind
goes_on_exactly 350 crowd --movers 500
goes_on_exactly 350 bullets
# Before any script has run, on the see-saw, and while a bomb's fuse burns.
for tick in 0 130 640; do
    goes_on_exactly "$tick" platformer
done
goes_on_exactly 350 pyramid --rows 8
# The weight is falling, and will break rivets.
goes_on_exactly 500 machines

# No script keeps anything outside the world, or strays from its journal.
run patrol --guards 20 --ticks 300 --check
run rewind --ticks 100 --check
run crowd --movers 30 --dense --ticks 60 --check
run bullets --ticks 200 --check
run platformer --ticks 800 --check
expect 'whole panes' = 0
run pyramid --rows 4 --ticks 60 --check
run machines --ticks 100 --load machines.weft --check
expect 'broken rivets' -gt 0

# loads_release OBJECTS SCRIPTS SCENE OPTION...: the demo of release 0.1 saved that scene at tick 120, with so many
# objects. Those files are never made again. They have no journals, so their scripts start again, but only once.
loads_release() {
    local objects=$1 scripts=$2 straight
    shift 2
    run "$@" --ticks 0 --load "$released/$1.weft"
    expect objects -eq "$objects"
    expect 'scripts restarted' -eq "$scripts"
    run "$@" --ticks 120 --load "$released/$1.weft"
    straight=$(hash_line)
    run "$@" --ticks 60 --load "$released/$1.weft" --save again.weft
    run "$@" --ticks 60 --load again.weft
    expect 'scripts restarted' -eq 0
    [[ $(hash_line) == "$straight" ]] || fail "the release's save, saved again, goes on differently: $*"
}

loads_release 10 9 patrol --guards 8
expect 'rays in all' -gt 100
loads_release 57 42 bullets
expect 'hits on walls' -gt 10
expect 'tunnelled out' = 0
loads_release 337 15 platformer
# Its character goes on over the hill of that level, and into the lift's shaft.
run platformer --ticks 300 --load "$released/platformer.weft"
[[ $(figure position) == 37.* ]] || fail "the released character is at $(figure position)"
loads_release 35 0 crowd --movers 30 --dense
loads_release 14 0 pyramid --rows 4
loads_release 109 20 machines
run machines --ticks 340 --load "$released/machines.weft"
(($(figure 'the car is at' | tr -d ' m') > 35)) || fail "the release's car did not cross"

refused 1 'patrol.weft is not a save of bullets' bullets --load patrol.weft
refused 1 'crowd.weft is of another level' crowd --movers 501 --load crowd.weft
printf 'type octile\nheight 1\nwidth 2\nmap\n..\n' >small.map
refused 1 'patrol.weft is of another level' --map small.map --load patrol.weft
refused 1 'not a Weft save' --load small.map
head -c 1000 patrol.weft >cut.weft
refused 1 cut.weft --load cut.weft
refused 1 'No such file' --load missing.weft
refused 1 'No such file' --ticks 1 --save missing/a.weft
