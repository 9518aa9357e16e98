# Draws the plot of docs/performance.md, which says where the figures come from:
#   gnuplot bench/rows-against-time.gp > docs/rows-against-time.svg
$tway << END
0.018 107
0.03 92
0.1 79
0.3 74
1 72
3 69
10 68
END
$same_machine << END
0.75 110 CAgen
43.9 131 PICT
28.3 80 FastCA
30.5 88 HSCA
END
$published << END
9.5 108 ACTS
51.6 128 SamplingCA
562 75 FastCA
798 80 TCA
662 68 HSCA
894 112 CASA
END

set terminal svg size 720,400 font "sans-serif,13" background "white"
set title "GCC's 199 options at strength 3"
set logscale x
set xrange [0.01:5000]
set yrange [60:140]
set xlabel "Seconds"
set ylabel "Rows"
set grid linecolor "#dddddd"
set key top left Left reverse
plot $tway with linespoints linewidth 2 pointtype 7 pointsize 0.6 linecolor "#0060c0" title "tway, one thread", \
  $same_machine with points pointtype 5 pointsize 0.7 linecolor "#c04000" title "peers, on the same kind of machine", \
  $same_machine with labels right offset -1,0 notitle, \
  $published with points pointtype 4 pointsize 0.7 linecolor "#606060" title "peers, as published", \
  $published with labels left offset 1,0 notitle
