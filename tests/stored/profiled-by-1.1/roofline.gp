# gnuplot roofline.gp draws roofline.svg, .png and .pdf. It needs gnuplot 5, and all its data is below.
# The labels are placed for this size and these ranges. For others, see roofline-report --help.
set encoding utf8
unset key
set border linewidth 0.7
$line0_0 << END
0.02 8
0.2 80
END
$line0_1 << END
0.02 2
0.8 80
END
$line0_2 << END
0.02 1
1.6 80
END
$line0_3 << END
0.02 0.4
4 80
END
$line0_4 << END
0.2 80
40 80
END
$line0_5 << END
0.125 0.501897
0.125 0.501897
END
$line0_6 << END
0.0238157 0.33342
5.71429 80
END
$line0_7 << END
0.0250934 10
40 10
END
$line0_8 << END
4 0.33342
4 80
END
$dots0_0 << END
0.125 0.501897 0.27
END
kinds = 'svg'
if (strstrt(GPVAL_TERMINALS, 'pngcairo')) { kinds = kinds.' png' }
if (strstrt(GPVAL_TERMINALS, 'pdfcairo')) { kinds = kinds.' pdf' }
do for [kind in kinds] {
  if (kind eq 'svg') { set terminal svg size 768,528 noenhanced font 'sans-serif,13.33' linewidth 1.333 background 'white'; marker = 2.667 }
  if (kind eq 'png') { set terminal pngcairo size 1600,1100 noenhanced font 'Helvetica,10' dashlength 1.8 fontscale 2.083 linewidth 2.778; marker = 9.259 }
  if (kind eq 'pdf') { set terminal pdfcairo size 8.0000in,5.5000in noenhanced font 'Helvetica,10' dashlength 1.8 fontscale 0.75 linewidth 2; marker = 3.333 }
  set output 'roofline.'.kind
  set multiplot
  set arrow from screen 0.2637,0.1306 to screen 0.2637,0.3307 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.2637,0.3781 to screen 0.2637,0.9475 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.5383,0.1306 to screen 0.5383,0.9475 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.8129,0.1306 to screen 0.8129,0.6030 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.8129,0.6398 to screen 0.8129,0.8918 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.8129,0.9287 to screen 0.8129,0.9475 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.1868 to screen 0.0919,0.1868 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.1415,0.1868 to screen 0.2985,0.1868 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.3384,0.1868 to screen 0.6783,0.1868 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.7037,0.1868 to screen 0.9783,0.1868 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.2831 to screen 0.1404,0.2831 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.2233,0.2831 to screen 0.6783,0.2831 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.7037,0.2831 to screen 0.9783,0.2831 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.3794 to screen 0.1139,0.3794 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.1542,0.3794 to screen 0.2648,0.3794 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.2950,0.3794 to screen 0.6783,0.3794 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.7037,0.3794 to screen 0.9783,0.3794 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.5067 to screen 0.1402,0.5067 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.1805,0.5067 to screen 0.9783,0.5067 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.6030 to screen 0.0802,0.6030 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0988,0.6030 to screen 0.9783,0.6030 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.6993 to screen 0.1402,0.6993 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.1805,0.6993 to screen 0.9783,0.6993 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.8265 to screen 0.9783,0.8265 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.9228 to screen 0.6710,0.9228 nohead back lw 0.5 lc rgb '#E4E4E4'
  set label at screen 0.2448,0.0227 '' front point pt 5 ps 0.27*marker lw 0.7 lc rgb '#73B1D5'
  set label at screen 0.2448,0.0227 '' front point pt 4 ps 0.27*marker lw 0.7 lc rgb '#0072B2'
  set label "0.5" at screen 0.0622,0.1891 right tc rgb '#000000' front
  set label "1" at screen 0.0622,0.2854 right tc rgb '#000000' front
  set label "2" at screen 0.0622,0.3817 right tc rgb '#000000' front
  set label "5" at screen 0.0622,0.5090 right tc rgb '#000000' front
  set label "10" at screen 0.0622,0.6053 right tc rgb '#000000' front
  set label "20" at screen 0.0622,0.7015 right tc rgb '#000000' front
  set label "50" at screen 0.0622,0.8288 right tc rgb '#000000' front
  set label "100" at screen 0.0622,0.9251 right tc rgb '#000000' front
  set label "Performance (GFLOP/s)" at screen 0.0120,0.5390 center rotate by 90 tc rgb '#000000' front
  set label "0.1" at screen 0.2637,0.1056 center tc rgb '#000000' front
  set label "1" at screen 0.5383,0.1056 center tc rgb '#000000' front
  set label "10" at screen 0.8129,0.1056 center tc rgb '#000000' front
  set label "Arithmetic intensity (FLOP/byte)" at screen 0.5250,0.0699 center tc rgb '#000000' front
  set label "sh on Round Figures 4, FP64, 1 thread" at screen 0.5250,0.9826 center tc rgb '#000000' front
  set label "L1 400.0 GB/s" at screen 0.0813,0.6091 left rotate by 39 tc rgb '#0072B2' front
  set label "L2 100.0 GB/s" at screen 0.0811,0.4162 left rotate by 39 tc rgb '#00855F' front
  set label "L3 50.0 GB/s" at screen 0.0849,0.3244 left rotate by 39 tc rgb '#9A6700' front
  set label "DRAM 20.0 GB/s" at screen 0.0884,0.2011 left rotate by 39 tc rgb '#C85200' front
  set label "AVX-512 FP64 peak 80.0 GFLOP/s" at screen 0.9731,0.9125 right tc rgb '#000000' front
  set label "add" at screen 0.3020,0.1896 left tc rgb '#000000' front
  set label "DRAM read-only 14.00 GB/s" at screen 0.0976,0.1617 left rotate by 39 tc rgb '#C85200' front
  set label "scalar 10.00 GFLOP/s" at screen 0.9731,0.6237 right tc rgb '#585858' front
  set label "ridge 4.00 FLOP/byte" at screen 0.6894,0.1381 left rotate by 90 tc rgb '#585858' front
  set label "Bytes counted at:" at screen 0.0694,0.0250 left tc rgb '#000000' front
  set label "L1" at screen 0.2587,0.0250 left tc rgb '#000000' front
  set label "No FLOP: touch_pages." at screen 0.2917,0.0250 left tc rgb '#000000' front
  set lmargin at screen 0.0717; set rmargin at screen 0.9783
  set bmargin at screen 0.1306; set tmargin at screen 0.9475
  set xrange [0.02:40]; set logscale x
  set xtics out nomirror scale 0.7,0.35 ('' 0.02 1, '' 0.03 1, '' 0.04 1, '' 0.05 1, '' 0.06 1, '' 0.07 1, '' 0.08 1, '' 0.09 1, '' 0.1 0, '' 0.2 1, '' 0.3 1, '' 0.4 1, '' 0.5 1, '' 0.6 1, '' 0.7 1, '' 0.8 1, '' 0.9 1, '' 1 0, '' 2 1, '' 3 1, '' 4 1, '' 5 1, '' 6 1, '' 7 1, '' 8 1, '' 9 1, '' 10 0, '' 20 1, '' 30 1, '' 40 1)
  set yrange [0.33342:119.41]; set logscale y
  set ytics out nomirror scale 0.7,0.35 ('' 0.4 1, '' 0.5 0, '' 0.6 1, '' 0.7 1, '' 0.8 1, '' 0.9 1, '' 1 0, '' 2 0, '' 3 1, '' 4 1, '' 5 0, '' 6 1, '' 7 1, '' 8 1, '' 9 1, '' 10 0, '' 20 0, '' 30 1, '' 40 1, '' 50 0, '' 60 1, '' 70 1, '' 80 1, '' 90 1, '' 100 0)
  plot NaN, \
    $line0_0 with lines lw 1.7 lc rgb '#0072B2', \
    $line0_1 with lines lw 1.7 lc rgb '#00855F', \
    $line0_2 with lines lw 1.7 lc rgb '#9A6700', \
    $line0_3 with lines lw 1.7 lc rgb '#C85200', \
    $line0_4 with lines lw 1.7 lc rgb '#000000', \
    $line0_5 with lines lw 0.7 dt (2,3) lc rgb '#000000', \
    $line0_6 with lines lw 0.7 lc rgb '#DD9461', \
    $line0_7 with lines lw 0.7 lc rgb '#979797', \
    $line0_8 with lines lw 0.7 dt (2,3) lc rgb '#585858', \
    $dots0_0 using 1:2:($3*marker) with points pt 5 ps variable lw 0.7 lc rgb '#73B1D5', \
    $dots0_0 using 1:2:($3*marker) with points pt 4 ps variable lw 0.7 lc rgb '#0072B2'
  unset label; unset arrow
  unset multiplot
  unset output
}
# roofline-report may replace this file until it is edited: ed5fca9454eee57b
