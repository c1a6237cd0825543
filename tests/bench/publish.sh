#!/bin/sh
# Runs the benchmarks, and puts their tables and plots in docs/performance.md.
#
#   tests/bench/publish.sh [OPTION...] [NAME...]    as for ./run bench; other tables stay as they are
#   WEFT_BENCH=PROGRAM tests/bench/publish.sh ...   with a weft_bench that is built already
set -eu

here=$(cd "$(dirname "$0")" && pwd)
docs=$here/../../docs
command -v gnuplot >/dev/null || { echo "publish: the plots need gnuplot (Debian: gnuplot-nox)" >&2; exit 1; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

bench() {
    if [ -n "${WEFT_BENCH:-}" ]; then "$WEFT_BENCH" "$@"; else "$here/../../run" bench "$@"; fi
}
{ bench "$@" && : >"$work/passed"; } | tee "$work/run"
[ -e "$work/passed" ] || { echo "publish: the run failed, so the page is unchanged" >&2; exit 1; }

# Replaces the page's block <!-- NAME --> ... <!-- end --> by the file $work/NAME.block, where there is one.
splice() {
    (cd "$work" && awk '
        /^<!-- end -->$/ { replacing = 0 }
        !replacing
        /^<!-- [a-z]+ -->$/ { while ((getline line < ($2 ".block")) > 0) { print line; replacing = 1 } }
    ' performance.md >spliced && mv spliced performance.md)
}

cp "$docs/performance.md" "$work/"
processor=$(sed -n 's/^model name[[:space:]]*: //p' /proc/cpuinfo | head -n 1)
echo "- Machine: ${processor:-$(uname -m)}, $(getconf _NPROCESSORS_ONLN) cores, $(uname -s) $(uname -m)" \
    >"$work/machine.block"
echo "- Load average at the end, the benchmark's own 1 included: $(cut -d ' ' -f 2 /proc/loadavg)" \
    >>"$work/machine.block"
# A table's last column holds goals. They are for whoever tunes, so the page leaves them out.
(cd "$work" && awk '
    /^(Build|Peers): / { print "- " $0 >> "machine.block" }
    /^## / { name = $2; sub(/:/, "", name) }
    /^\|/ { gsub(/  +/, " "); sub(/[^|]*[|]$/, ""); print > (name ".block") }
' run)
splice

# The list and the plots are read back from the page, so they agree with it after a partial run too.
(cd "$work" && awk -f "$here/digest.awk" performance.md && gnuplot "$here/plots.gnuplot")
splice
mkdir -p "$docs/images"
cp "$work/ratios.svg" "$work/batches.svg" "$docs/images/"
cp "$work/performance.md" "$docs/"
