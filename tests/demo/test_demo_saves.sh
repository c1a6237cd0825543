# shellcheck shell=bash
# A save brings a scene back as it was, and one that belongs elsewhere is refused.
released=$(realpath "$(dirname "$0")/release-0.1")
# shellcheck source=tests/demo/common.sh
source "$(dirname "$0")/common.sh"

# loads_as_saved SCENE OPTION...
loads_as_saved() {
    local saved
    run "$@" --ticks 350 --save "$1.weft"
    saved=$(hash_line)
    run "$@" --ticks 0 --load "$1.weft" --seed 9
    [[ $(hash_line) == "$saved" ]] || fail "a load differs from the save: $*"
    run "$@" --ticks 60 --load "$1.weft"
}

# Without scripts, the loaded world also goes on as one that was never saved.
goes_on_exactly() {
    local loaded
    loads_as_saved "$@"
    loaded=$(hash_line)
    run "$@" --ticks 410
    [[ $(hash_line) == "$loaded" ]] || fail "a loaded world goes on differently: $*"
}

loads_as_saved patrol --guards 100
loads_as_saved bullets
loads_as_saved platformer
goes_on_exactly crowd --movers 500
goes_on_exactly pyramid --rows 8
goes_on_exactly machines

# loads_release OBJECTS SCENE OPTION...: the demo of release 0.1 saved that scene at tick 120, with so many objects.
# Those files are never made again.
loads_release() {
    local objects=$1
    shift
    run "$@" --ticks 0 --load "$released/$1.weft"
    expect objects -eq "$objects"
    run "$@" --ticks 60 --load "$released/$1.weft"
}

loads_release 10 patrol --guards 8
loads_release 57 bullets
loads_release 337 platformer
# Its character goes on over the hill of that level, and into the lift's shaft.
run platformer --ticks 300 --load "$released/platformer.weft"
[[ $(figure position) == 37.* ]] || fail "the released character is at $(figure position)"
loads_release 35 crowd --movers 30 --dense
loads_release 14 pyramid --rows 4
loads_release 109 machines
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
