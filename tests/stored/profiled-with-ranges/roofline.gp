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
0.05 6.66667
1.05263 6.66667
END
$line0_6 << END
0.5 4
0.5 8
END
$line0_7 << END
0.0238157 0.33342
5.71429 80
END
$line0_8 << END
0.0250934 10
0.0980093 10
END
$line0_9 << END
0.100464 10
40 10
END
$line0_10 << END
4 0.33342
4 80
END
$dots0_0 << END
0.512821 6.66667 0.24
END
$dots0_1 << END
1.05263 6.66667 0.23
END
$dots0_2 << END
1.05263 6.66667 0.22
END
$dots0_3 << END
0.05 6.66667 0.62
0.1 6.66667 0.62
0.5 5 0.71
END
kinds = 'svg'
if (strstrt(GPVAL_TERMINALS, 'pngcairo')) { kinds = kinds.' png' }
if (strstrt(GPVAL_TERMINALS, 'pdfcairo')) { kinds = kinds.' pdf' }
do for [kind in kinds] {
  if (kind eq 'svg') { set terminal svg size 768,545 noenhanced font 'sans-serif,13.33' linewidth 1.333 background 'white'; marker = 2.667 }
  if (kind eq 'png') { set terminal pngcairo size 1600,1136 noenhanced font 'Helvetica,10' dashlength 1.8 fontscale 2.083 linewidth 2.778; marker = 9.259 }
  if (kind eq 'pdf') { set terminal pdfcairo size 8.0000in,5.6806in noenhanced font 'Helvetica,10' dashlength 1.8 fontscale 0.75 linewidth 2; marker = 3.333 }
  set output 'roofline.'.kind
  set multiplot
  set arrow from screen 0.2637,0.1582 to screen 0.2637,0.3520 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.2637,0.3979 to screen 0.2637,0.6150 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.2637,0.6609 to screen 0.2637,0.9491 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.5383,0.1582 to screen 0.5383,0.9491 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.8129,0.1582 to screen 0.8129,0.6156 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.8129,0.6513 to screen 0.8129,0.8953 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.8129,0.9310 to screen 0.8129,0.9491 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.2127 to screen 0.0919,0.2127 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.1415,0.2127 to screen 0.6783,0.2127 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.7037,0.2127 to screen 0.9783,0.2127 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.3059 to screen 0.1404,0.3059 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.2233,0.3059 to screen 0.6783,0.3059 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.7037,0.3059 to screen 0.9783,0.3059 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.3991 to screen 0.1139,0.3991 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.1542,0.3991 to screen 0.2648,0.3991 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.2950,0.3991 to screen 0.6783,0.3991 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.7037,0.3991 to screen 0.9783,0.3991 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.5224 to screen 0.2867,0.5224 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.3378,0.5224 to screen 0.4748,0.5224 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.5355,0.5224 to screen 0.9783,0.5224 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.6156 to screen 0.0802,0.6156 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0988,0.6156 to screen 0.2613,0.6156 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.2642,0.6156 to screen 0.9783,0.6156 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.7088 to screen 0.1402,0.7088 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.1805,0.7088 to screen 0.3057,0.7088 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.3460,0.7088 to screen 0.9783,0.7088 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.8321 to screen 0.9783,0.8321 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0717,0.9253 to screen 0.6710,0.9253 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.2752,0.5448 to screen 0.2863,0.5292 nohead back lw 0.6 lc rgb '#585858'
  set arrow from screen 0.4935,0.0538 to screen 0.5351,0.0538 nohead back lw 0.7 dt (2,3) lc rgb '#000000'
  set arrow from screen 0.3335,0.0220 to screen 0.3752,0.0220 nohead back lw 1.7 lc rgb '#585858'
  set label at screen 0.2448,0.0538 '' front point pt 5 ps 0.27*marker lw 0.7 lc rgb '#73B1D5'
  set label at screen 0.2448,0.0538 '' front point pt 4 ps 0.27*marker lw 0.7 lc rgb '#0072B2'
  set label at screen 0.3010,0.0538 '' front point pt 9 ps 0.33*marker lw 0.7 lc rgb '#73BCA7'
  set label at screen 0.3010,0.0538 '' front point pt 8 ps 0.33*marker lw 0.7 lc rgb '#00855F'
  set label at screen 0.3583,0.0538 '' front point pt 13 ps 0.32*marker lw 0.7 lc rgb '#C7AB73'
  set label at screen 0.3583,0.0538 '' front point pt 12 ps 0.32*marker lw 0.7 lc rgb '#9A6700'
  set label at screen 0.4141,0.0538 '' front point pt 7 ps 0.30*marker lw 0.7 lc rgb '#E1A073'
  set label at screen 0.4141,0.0538 '' front point pt 6 ps 0.30*marker lw 0.7 lc rgb '#C85200'
  set label at screen 0.0773,0.0220 '' front point pt 7 ps 0.30*marker lw 0.7 lc rgb '#A3A3A3'
  set label at screen 0.0773,0.0220 '' front point pt 6 ps 0.30*marker lw 0.7 lc rgb '#585858'
  set label "0.5" at screen 0.0622,0.2149 right tc rgb '#000000' front
  set label "1" at screen 0.0622,0.3081 right tc rgb '#000000' front
  set label "2" at screen 0.0622,0.4013 right tc rgb '#000000' front
  set label "5" at screen 0.0622,0.5246 right tc rgb '#000000' front
  set label "10" at screen 0.0622,0.6178 right tc rgb '#000000' front
  set label "20" at screen 0.0622,0.7110 right tc rgb '#000000' front
  set label "50" at screen 0.0622,0.8343 right tc rgb '#000000' front
  set label "100" at screen 0.0622,0.9275 right tc rgb '#000000' front
  set label "Performance (GFLOP/s)" at screen 0.0120,0.5537 center rotate by 90 tc rgb '#000000' front
  set label "0.1" at screen 0.2637,0.1340 center tc rgb '#000000' front
  set label "1" at screen 0.5383,0.1340 center tc rgb '#000000' front
  set label "10" at screen 0.8129,0.1340 center tc rgb '#000000' front
  set label "Arithmetic intensity (FLOP/byte)" at screen 0.5250,0.0995 center tc rgb '#000000' front
  set label "solver on Round Figures 4, FP64, 1 thread" at screen 0.5250,0.9831 center tc rgb '#000000' front
  set label "L1 400.0 GB/s" at screen 0.0813,0.6215 left rotate by 39 tc rgb '#0072B2' front
  set label "L2 100.0 GB/s" at screen 0.2562,0.6322 left rotate by 39 tc rgb '#00855F' front
  set label "L3 50.0 GB/s" at screen 0.0849,0.3459 left rotate by 39 tc rgb '#9A6700' front
  set label "DRAM 20.0 GB/s" at screen 0.0884,0.2265 left rotate by 39 tc rgb '#C85200' front
  set label "AVX-512 FP64 peak 80.0 GFLOP/s" at screen 0.9731,0.9153 right tc rgb '#000000' front
  set label "update" at screen 0.1607,0.5633 right tc rgb '#000000' front
  set label "relax" at screen 0.2902,0.5130 left tc rgb '#000000' front
  set label "forces" at screen 0.4782,0.5246 left tc rgb '#000000' front
  set label "DRAM read-only 14.00 GB/s" at screen 0.0976,0.1884 left rotate by 39 tc rgb '#C85200' front
  set label "scalar 10.00 GFLOP/s" at screen 0.9731,0.6356 right tc rgb '#585858' front
  set label "ridge 4.00 FLOP/byte" at screen 0.6894,0.1655 left rotate by 90 tc rgb '#585858' front
  set label "Bytes counted at:" at screen 0.0694,0.0560 left tc rgb '#000000' front
  set label "L1" at screen 0.2587,0.0560 left tc rgb '#000000' front
  set label "L2" at screen 0.3164,0.0560 left tc rgb '#000000' front
  set label "L3" at screen 0.3733,0.0560 left tc rgb '#000000' front
  set label "DRAM" at screen 0.4280,0.0560 left tc rgb '#000000' front
  set label "update at each level" at screen 0.5412,0.0560 left tc rgb '#000000' front
  set label "area: time (largest 4.00 s)" at screen 0.0911,0.0242 left tc rgb '#000000' front
  set label "upright bar: least to greatest rate" at screen 0.3813,0.0242 left tc rgb '#000000' front
  set label "No FLOP: memcpy." at screen 0.6896,0.0242 left tc rgb '#000000' front
  set lmargin at screen 0.0717; set rmargin at screen 0.9783
  set bmargin at screen 0.1582; set tmargin at screen 0.9491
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
    $line0_6 with lines lw 1.7 lc rgb '#0072B2', \
    $line0_7 with lines lw 0.7 lc rgb '#DD9461', \
    $line0_8 with lines lw 0.7 lc rgb '#979797', \
    $line0_9 with lines lw 0.7 lc rgb '#979797', \
    $line0_10 with lines lw 0.7 dt (2,3) lc rgb '#585858', \
    $dots0_0 using 1:2:($3*marker) with points pt 9 ps variable lw 0.7 lc rgb '#73BCA7', \
    $dots0_1 using 1:2:($3*marker) with points pt 13 ps variable lw 0.7 lc rgb '#C7AB73', \
    $dots0_2 using 1:2:($3*marker) with points pt 7 ps variable lw 0.7 lc rgb '#E1A073', \
    $dots0_3 using 1:2:($3*marker) with points pt 5 ps variable lw 0.7 lc rgb '#73B1D5', \
    $dots0_0 using 1:2:($3*marker) with points pt 8 ps variable lw 0.7 lc rgb '#00855F', \
    $dots0_1 using 1:2:($3*marker) with points pt 12 ps variable lw 0.7 lc rgb '#9A6700', \
    $dots0_2 using 1:2:($3*marker) with points pt 6 ps variable lw 0.7 lc rgb '#C85200', \
    $dots0_3 using 1:2:($3*marker) with points pt 4 ps variable lw 0.7 lc rgb '#0072B2'
  unset label; unset arrow
  unset multiplot
  unset output
}
# roofline-report may replace this file until it is edited: 43e90a5c49017760
