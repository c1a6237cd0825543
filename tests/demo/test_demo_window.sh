# shellcheck shell=bash
# A real window on a virtual screen, worked with real key presses and clicks.
# shellcheck source=tests/demo/common.sh
source "$(dirname "$0")/common.sh"

# Waits for a condition rather than for a time, so that a busy machine changes nothing.
eventually() {
    local deadline=$((SECONDS + 40))
    until "$@"; do
        ((SECONDS < deadline)) || fail "waited in vain for: $*"
        sleep 0.05
    done
}

said() {
    tail -n +$((heard + 1)) out | grep -qxE -- "$1"
}

# answers LINE XDOTOOL-ARGUMENT...: the demo prints that line in answer to that input.
answers() {
    local line=$1
    shift
    heard=$(wc -l <out)
    xdotool "$@"
    eventually said "$line"
}

open_window() {
    : >out
    heard=0
    "$demo" --paused --width 800 --height 500 "$@" >>out 2>err &
    game=$!
    started=("$game" "$screen")
    eventually said "opened $1"
    window=$(xdotool search --sync --onlyvisible --name "^Weft: $1\$")
    xdotool mousemove --window "$window" 260 300
}

close_window() {
    xdotool key Escape
    wait "$game" || fail "exit status $? of the window"
    started=("$screen")
    hash_line >/dev/null || fail "the window does not end with its hash"
}

# A digest of the part of the window that shows the scene, without the notices below it.
look() {
    import -silent -window "$window" -crop 500x300+0+100 rgb:- | cksum
}
looks_like() { [[ $(look) == "$1" ]]; }
looks_unlike() { [[ $(look) != "$1" ]]; }
is_drawn() { (($(import -silent -window "$window" -crop "$1" -format %k info:) > 50)); }

# Pausing tells the tick. While the rewind key is held, resuming takes no step.
rewound() {
    answers 'paused at tick [0-9]+' key p p
    said 'paused at tick 0'
}

Xvfb -displayfd 3 -screen 0 1024x700x24 -nolisten tcp -noreset 3>display 2>/dev/null &
screen=$!
started=("$screen")
eventually test -s display
DISPLAY=:$(<display)
# The drawing is under test, not the graphics driver, which leaks and races under the sanitizers.
export DISPLAY SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0

# Single steps, with the workers and batch size changed between them, give the hash of a headless run.
run patrol --guards 200 --ticks 3 --workers 0
expected=$(hash_line)
open_window patrol --guards 200 --workers 0
answers 'stepped to tick 1' key n
answers 'workers 1, batch size 20' key bracketright
answers 'workers 1, batch size 10' key minus
answers 'stepped to tick 3' key n n
whole=$(look)
xdotool key Prior
eventually looks_unlike "$whole"
xdotool key 0
eventually looks_like "$whole"
xdotool mousedown 3 mousemove_relative 40 20 mouseup 3
eventually looks_unlike "$whole"
xdotool windowmove "$window" 0 0 windowsize --sync "$window" 1000 680
eventually is_drawn 150x300+850+300
answers 'wrote weft-patrol.png' key F12
expect_picture weft-patrol.png 1000x680
close_window
[[ $(hash_line) == "$expected" ]] || fail "the window's hash differs from the headless one"

# The platformer's character runs 7 m a second, to the right from x = 3.5.
open_window platformer
xdotool keydown Right
answers 'stepped to tick 12' key n n n n n n n n n n n n
xdotool keyup Right
answers 'saved weft-platformer.weft' key F5
answers 'stepped to tick 14' key space n n
answers 'loaded weft-platformer.weft' key F9
answers 'stepped to tick 15' key space n n n
close_window
[[ $(figure position) == '4.90, 4.19' ]] || fail "the character is at $(figure position)"

# F9 brings the guards back in mid-script: they go on as in a run that was never saved.
run patrol --guards 200 --ticks 40 --workers 0
expected=$(hash_line)
open_window patrol --guards 200 --workers 0
answers 'stepped to tick 20' key --repeat 20 --repeat-delay 1 n
answers 'saved weft-patrol.weft' key F5
answers 'stepped to tick 25' key n n n n n
answers 'loaded weft-patrol.weft' key F9
answers 'stepped to tick 40' key --repeat 20 --repeat-delay 1 n
close_window
[[ $(hash_line) == "$expected" ]] || fail "the guards go on differently after F9"

# A shot knocks the pyramid down, and rewinding to the start builds it again.
open_window pyramid --rows 6
answers 'stepped to tick 1' key n
xdotool mousemove --window "$window" 260 380 key space
answers 'stepped to tick 41' key --repeat 40 --repeat-delay 1 n
answers 'saved weft-pyramid.weft' key F5
xdotool keydown z
eventually rewound
xdotool keyup z
close_window
expect 'out of place' = 0
run pyramid --rows 6 --ticks 0 --load weft-pyramid.weft
expect 'out of place' -gt 0

# The picker reaches every scene, by key and by click.
open_window crowd --movers 500
answers 'opened patrol' mousemove --window "$window" 130 20 click 1
for scene in rewind crowd bullets platformer pyramid machines; do
    answers "opened $scene" key Tab
done
answers 'opened rewind' key 2
answers 'resumed at tick 0' key p
close_window
