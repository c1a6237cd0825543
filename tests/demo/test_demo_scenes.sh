# shellcheck shell=bash
# Every scene runs without a window, does what it shows, and hashes alike however the work is shared.
# shellcheck source=tests/demo/common.sh
source "$(dirname "$0")/common.sh"

# Runs a scene without threads and with them, and leaves the summary of the second run.
runs_alike() {
    local alone
    run "$@" --workers 0 --batch-size 64
    alone=$(hash_line)
    run "$@" --workers 3 --batch-size 7 --width 720 --height 400 --screenshot scene.png
    [[ $(hash_line) == "$alone" ]] || fail "the hash depends on the workers: $*"
    expect_picture scene.png 720x400
}

runs_alike patrol --guards 400 --ticks 300
expect guards = 400
expect 'rays in all' -gt 50000
expect asleep -gt 200
first=$(hash_line)
for workers_and_size in '1 20' '7 1'; do
    run patrol --guards 400 --ticks 300 --workers "${workers_and_size% *}" --batch-size "${workers_and_size#* }"
    [[ $(hash_line) == "$first" ]] || fail "the hash differs with workers and batch size $workers_and_size"
done
run patrol --guards 400 --ticks 300 --workers 0 --seed 2
expect 'batches on workers' = 0
[[ $(hash_line) != "$first" ]] || fail "the seed changes nothing"

printf 'type octile\nheight 3\nwidth 8\nmap\n........\n..@@T...\n........\n' >plain.map
printf '\xEF\xBB\xBFType Octile\r\nHEIGHT 3 \r\nwidth 8\r\nmap\r\n........\r\n..@@T... \r\n........' >'from windows.map'
run --map plain.map
expect 'walls in the cpSpace' = 5
first=$(hash_line)
run --map 'from windows.map'
[[ $(hash_line) == "$first" ]] || fail "the same map, saved on Windows, plays differently"

runs_alike rewind
expect layers = 2
expect 'balls that differ' -gt 1
# The base went back 120 ticks and played them again, so it must be where a straight run gets to.
run rewind --ticks 450
first=$(hash_line)
run rewind --ticks 330
[[ $(hash_line) == "$first" ]] || fail "the replayed future differs from the first"

runs_alike crowd --movers 2000 --ticks 200
expect 'contacts in all' -gt 20

# Most scripts are asleep in any tick. 30,000 are too many to draw, so the picture is of a sample.
runs_alike million --wanderers 2000 --ticks 400
expect 'rays in all' -gt 2000
expect 'resumed this tick' -lt 200
expect 'contacts in all' -gt 100
runs_alike million --wanderers 30000 --ticks 2

runs_alike horde --chasers 200 --ticks 330
(($(figure 'deepest in a wall' | tr -d ' m') < 100)) || fail "a chaser is in a wall"
runs_alike horde --chasers 60 --lazy --ticks 100
expect 'deepest in a wall' = '0 mm'

runs_alike bullets
expect 'hits on walls' -gt 100
expect 'hits on bullets' -gt 5
expect 'tunnelled out' = 0

# In one second the character runs 7 m from x = 3.5, and is up the stairs, whose top is at y = 4.5.
run platformer --ticks 60
[[ $(figure position) == '10.50, 4.9'[78] ]] || fail "the character is at $(figure position)"
expect underfoot = stone
expect 'whole panes' = 1

# It goes on to the top floor, and leaves only the two coins beyond the ferry.
runs_alike platformer --ticks 1200
expect coins = '11 of 13'
expect 'whole panes' = 0
expect 'times crushed' = 0
expect 'on the ground' = yes

run pyramid --rows 12 --ticks 300
expect 'out of place' = 0
expect asleep = 78
runs_alike pyramid --rows 12 --ticks 450
expect 'out of place' -gt 10

# One box fills the view, with triangles far larger than the picture.
run pyramid --rows 15 --ticks 0 --zoom 25600 --width 720 --height 400 --screenshot close.png
(($(convert close.png -crop 400x300+20+60 -format %k info:) == 1)) || fail "a box seen close up is not plain"

# The bridge bears the car, and not the weight that falls at tick 480.
run machines --ticks 470
expect 'broken rivets' = 0
(($(figure 'the car is at' | tr -d ' m') > 35)) || fail "the car did not cross"
runs_alike machines
expect 'broken rivets' -gt 0

"$demo" --guards 50 --ticks 10 --width 720 --height 400 >out 2>err || fail "a run without a display"
grep -q 'no display' out || fail "a run without a display does not say so"
hash_line >/dev/null || fail "a run without a display does not end with its hash"
expect_picture weft-patrol.png 720x400
