# shellcheck shell=bash
# Bad options and bad maps are refused with their cause, and nothing runs.
# shellcheck source=tests/demo/common.sh
source "$(dirname "$0")/common.sh"

"$demo" --help >out
for word in --map --guards --headless --ticks --workers --batch-size --seed --screenshot --save --load --hashes --check bullets; do
    grep -qF -- "$word" out || fail "--help lacks $word"
done

refused 2 'there is no scene "petrol"; the scenes are patrol, rewind' petrol
refused 2 '"crowd" is one word too many' patrol crowd
refused 2 '--fast: unknown option' --fast
refused 2 '--map: missing argument' --map
refused 2 '--map is empty' --map ''
refused 2 '--map is an option of patrol, not of crowd' crowd --map x
refused 2 'arena cannot be saved' arena --save x
refused 2 '--workers is "-1"; it must be a whole number from 0 to 256' --workers -1
refused 2 '--workers is "257"' --workers 257
refused 2 '--batch-size is "0"; it must be a whole number from 1 to 1024' --batch-size 0
refused 2 '--ticks is "1e3"' --ticks 1e3
refused 2 '--guards is "4294967297"' --guards 4294967297
refused 2 '--seed is "18446744073709551616"' --seed 18446744073709551616
refused 1 'cannot write missing/a.png' --ticks 1 --width 720 --height 400 --screenshot missing/a.png

refused 1 'missing.map: No such file' --map missing.map
printf 'type octile\nheight 2\nwidth 3\nmap\n...\n..\n' >short.map
refused 1 'short.map: line 6: the row has 2 tiles, but the width is 3' --map short.map
printf 'type octile\nheight 2000000000\nwidth 2000000000\nmap\n' >huge.map
refused 1 'huge.map: line 2: the height is 2000000000; it must be from 1 to 4096' --map huge.map
printf 'type octile\nheight 1\nwidth 2\nmap\n@T\n' >solid.map
refused 1 'solid.map: the map has no tile to walk on' --map solid.map
