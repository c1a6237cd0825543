# shellcheck shell=bash
# play.sh GAME TRANSCRIPT: runs the game once for each "keys:" line of the transcript, in one folder, and compares
# all that it prints with the other lines.
# shellcheck source=tests/demo/common.sh
source "$(dirname "$0")/../demo/common.sh"

sed -n 's/^keys: //p' "$2" | while read -r keys; do
    echo "keys: $keys"
    KEYS=$keys SDL_VIDEODRIVER=dummy SDL_RENDER_DRIVER=software "$demo" 2>&1 || echo "exit status $?"
done >out
diff -u "$2" out
