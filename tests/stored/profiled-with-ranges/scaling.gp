# gnuplot scaling.gp draws scaling.svg, .png and .pdf. It needs gnuplot 5, and all its data is below.
# The labels are placed for this size and these ranges. For others, see roofline-report --help.
set encoding utf8
unset key
set border linewidth 0.7
$line0_0 << END
1 1
4 4
END
$line0_1 << END
1 1
4 4
END
$line0_2 << END
1 1
4 4
END
$line0_3 << END
1 1
4 4
END
$line0_4 << END
1 1
4 4
END
$line0_5 << END
1 1
4 2
END
$dots0_0 << END
1 1 0.22
4 4 0.22
END
$dots0_1 << END
1 1 0.22
4 4 0.22
END
$dots0_2 << END
1 1 0.22
4 4 0.22
END
$dots0_3 << END
1 1 0.22
4 4 0.22
END
$dots0_4 << END
1 1 0.22
4 2 0.22
END
kinds = 'svg'
if (strstrt(GPVAL_TERMINALS, 'pngcairo')) { kinds = kinds.' png' }
if (strstrt(GPVAL_TERMINALS, 'pdfcairo')) { kinds = kinds.' pdf' }
do for [kind in kinds] {
  if (kind eq 'svg') { set terminal svg size 768,615 noenhanced font 'sans-serif,13.33' linewidth 1.333 background 'white'; marker = 2.667 }
  if (kind eq 'png') { set terminal pngcairo size 1600,1281 noenhanced font 'Helvetica,10' dashlength 1.8 fontscale 2.083 linewidth 2.778; marker = 9.259 }
  if (kind eq 'pdf') { set terminal pdfcairo size 8.0000in,6.4028in noenhanced font 'Helvetica,10' dashlength 1.8 fontscale 0.75 linewidth 2; marker = 3.333 }
  set output 'scaling.'.kind
  set multiplot
  set arrow from screen 0.1117,0.2531 to screen 0.1117,0.9549 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.9327,0.2531 to screen 0.9327,0.9549 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0661,0.2956 to screen 0.9783,0.2956 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0661,0.4760 to screen 0.9783,0.4760 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0661,0.6040 to screen 0.9783,0.6040 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0661,0.7033 to screen 0.9783,0.7033 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0661,0.7844 to screen 0.9783,0.7844 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0661,0.8530 to screen 0.9783,0.8530 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0661,0.9125 to screen 0.9783,0.9125 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0694,0.1605 to screen 0.1111,0.1605 nohead back lw 1.2 lc rgb '#000000'
  set arrow from screen 0.0694,0.1323 to screen 0.1111,0.1323 nohead back lw 1.2 dt (8,4) lc rgb '#0072B2'
  set arrow from screen 0.0694,0.1041 to screen 0.1111,0.1041 nohead back lw 1.2 dt (2,3) lc rgb '#00855F'
  set arrow from screen 0.0694,0.0759 to screen 0.1111,0.0759 nohead back lw 1.2 dt (12,3,2,3) lc rgb '#9A6700'
  set arrow from screen 0.0694,0.0477 to screen 0.1111,0.0477 nohead back lw 1.2 dt (18,5) lc rgb '#C85200'
  set arrow from screen 0.0694,0.0195 to screen 0.1111,0.0195 nohead back lw 0.7 lc rgb '#A0A0A0'
  set label at screen 0.0903,0.1605 '' front point pt 10 ps 0.22*marker lw 0.7 lc rgb '#000000'
  set label at screen 0.0903,0.1323 '' front point pt 4 ps 0.22*marker lw 0.7 lc rgb '#0072B2'
  set label at screen 0.0903,0.1041 '' front point pt 8 ps 0.22*marker lw 0.7 lc rgb '#00855F'
  set label at screen 0.0903,0.0759 '' front point pt 12 ps 0.22*marker lw 0.7 lc rgb '#9A6700'
  set label at screen 0.0903,0.0477 '' front point pt 6 ps 0.22*marker lw 0.7 lc rgb '#C85200'
  set label "1" at screen 0.0566,0.2975 right tc rgb '#000000' front
  set label "1.5" at screen 0.0566,0.4779 right tc rgb '#000000' front
  set label "2" at screen 0.0566,0.6060 right tc rgb '#000000' front
  set label "2.5" at screen 0.0566,0.7053 right tc rgb '#000000' front
  set label "3" at screen 0.0566,0.7864 right tc rgb '#000000' front
  set label "3.5" at screen 0.0566,0.8550 right tc rgb '#000000' front
  set label "4" at screen 0.0566,0.9144 right tc rgb '#000000' front
  set label "Speed-up over 1 thread" at screen 0.0120,0.6040 center rotate by 90 tc rgb '#000000' front
  set label "1" at screen 0.1117,0.2317 center tc rgb '#000000' front
  set label "4" at screen 0.9327,0.2317 center tc rgb '#000000' front
  set label "Threads" at screen 0.5222,0.2011 center tc rgb '#000000' front
  set label "Round Figures 4, scaling of each roof" at screen 0.5222,0.9850 center tc rgb '#000000' front
  set label "FP64: from 80.0 to 320.0 GFLOP/s" at screen 0.1172,0.1625 left tc rgb '#000000' front
  set label "L1: from 400.0 to 1600 GB/s" at screen 0.1172,0.1343 left tc rgb '#000000' front
  set label "L2: from 100.0 to 400.0 GB/s" at screen 0.1172,0.1061 left tc rgb '#000000' front
  set label "L3: from 50.0 to 200.0 GB/s" at screen 0.1172,0.0779 left tc rgb '#000000' front
  set label "DRAM: from 20.0 to 40.0 GB/s" at screen 0.1172,0.0497 left tc rgb '#000000' front
  set label "in proportion to the threads" at screen 0.1172,0.0215 left tc rgb '#000000' front
  set lmargin at screen 0.0661; set rmargin at screen 0.9783
  set bmargin at screen 0.2531; set tmargin at screen 0.9549
  set xrange [0.925926:4.32]; set logscale x
  set xtics out nomirror scale 0.7,0.35 ('' 1 0, '' 4 0)
  set yrange [0.909091:4.4]; set logscale y
  set ytics out nomirror scale 0.7,0.35 ('' 1 0, '' 1.5 0, '' 2 0, '' 2.5 0, '' 3 0, '' 3.5 0, '' 4 0)
  plot NaN, \
    $line0_0 with lines lw 0.7 lc rgb '#A0A0A0', \
    $line0_1 with lines lw 1.2 lc rgb '#000000', \
    $line0_2 with lines lw 1.2 dt (8,4) lc rgb '#0072B2', \
    $line0_3 with lines lw 1.2 dt (2,3) lc rgb '#00855F', \
    $line0_4 with lines lw 1.2 dt (12,3,2,3) lc rgb '#9A6700', \
    $line0_5 with lines lw 1.2 dt (18,5) lc rgb '#C85200', \
    $dots0_0 using 1:2:($3*marker) with points pt 10 ps variable lw 0.7 lc rgb '#000000', \
    $dots0_1 using 1:2:($3*marker) with points pt 4 ps variable lw 0.7 lc rgb '#0072B2', \
    $dots0_2 using 1:2:($3*marker) with points pt 8 ps variable lw 0.7 lc rgb '#00855F', \
    $dots0_3 using 1:2:($3*marker) with points pt 12 ps variable lw 0.7 lc rgb '#9A6700', \
    $dots0_4 using 1:2:($3*marker) with points pt 6 ps variable lw 0.7 lc rgb '#C85200'
  unset label; unset arrow
  unset multiplot
  unset output
}
# roofline-report may replace this file until it is edited: 4c913b03da69be15
