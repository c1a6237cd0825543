# Draws the plots of docs/performance.md from the data that digest.awk writes.

set encoding utf8
set datafile separator tab
set border 3 linecolor "#888888"
set tics nomirror textcolor "black"
set grid linetype 1 linecolor "#e4e4e4"

set terminal svg size 720, 380 font "sans-serif,12" background "white" noenhanced
set output "batches.svg"
set logscale x 2
set xrange [0.8:320]
set yrange [0:*]
set xlabel "Queries in a batch"
set ylabel "Milliseconds for a tick of SCRIPTS"
plot "batches.tsv" using 1:2:xtic(1) with linespoints pointtype 7 linewidth 2 linecolor "#d55e00" title "no worker", \
     "" using 1:3 with linespoints pointtype 5 linewidth 2 linecolor "#0072b2" title "one worker"

unset logscale
unset ylabel
set autoscale
stats "ratios.tsv" using 1:4 nooutput
set terminal svg size 860, 130 - 22 * STATS_min_x font "sans-serif,12" background "white" noenhanced
set output "ratios.svg"
set logscale x 10
set xrange [STATS_min_y / 2 : STATS_max_y * 2]
set yrange [STATS_min_x - 0.7 : -0.3]
set xtics (0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)
set format x "%g×"
set xlabel "Weft's speed over each peer's: to the right of the line, Weft is faster"
set key top right box opaque samplen 1 width 1
set arrow from 1, graph 0 to 1, graph 1 nohead linecolor "#444444"
peers = "Chipmunk Box2D Embree Boost.Context Lua"
colours = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00"
marks = "7 5 9 13 11"
plot "ratios.tsv" using (NaN):1:ytic(2) notitle, \
     for [i = 1:words(peers)] "" using (strcol(3) eq word(peers, i) ? $4 : NaN):1 \
         with points pointtype int(word(marks, i)) pointsize 0.8 linecolor rgb word(colours, i) title word(peers, i)
