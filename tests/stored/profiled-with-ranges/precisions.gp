# gnuplot precisions.gp draws precisions.svg, .png and .pdf. It needs gnuplot 5, and all its data is below.
# The labels are placed for this size and these ranges. For others, see roofline-report --help.
set encoding utf8
unset key
set border linewidth 0.7
$line0_0 << END
0.016 25.6
1.6 2560
END
$line0_1 << END
0.016 6.4
6.4 2560
END
$line0_2 << END
0.016 3.2
12.8 2560
END
$line0_3 << END
0.016 0.64
64 2560
END
$line0_4 << END
1.6 2560
6400 2560
END
$line0_5 << END
0.8 1280
6400 1280
END
$line0_6 << END
0.4 640
6400 640
END
$line0_7 << END
0.2 320
6400 320
END
kinds = 'svg'
if (strstrt(GPVAL_TERMINALS, 'pngcairo')) { kinds = kinds.' png' }
if (strstrt(GPVAL_TERMINALS, 'pdfcairo')) { kinds = kinds.' pdf' }
do for [kind in kinds] {
  if (kind eq 'svg') { set terminal svg size 768,503 noenhanced font 'sans-serif,13.33' linewidth 1.333 background 'white'; marker = 2.667 }
  if (kind eq 'png') { set terminal pngcairo size 1600,1047 noenhanced font 'Helvetica,10' dashlength 1.8 fontscale 2.083 linewidth 2.778; marker = 9.259 }
  if (kind eq 'pdf') { set terminal pdfcairo size 8.0000in,5.2361in noenhanced font 'Helvetica,10' dashlength 1.8 fontscale 0.75 linewidth 2; marker = 3.333 }
  set output 'precisions.'.kind
  set multiplot
  set arrow from screen 0.2100,0.0867 to screen 0.2100,0.2834 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.2100,0.3043 to screen 0.2100,0.9448 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.3699,0.0867 to screen 0.3699,0.9448 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.5297,0.0867 to screen 0.5297,0.9448 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.6896,0.0867 to screen 0.6896,0.6926 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.6896,0.7313 to screen 0.6896,0.7572 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.6896,0.7959 to screen 0.6896,0.8218 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.6896,0.8605 to screen 0.6896,0.9448 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.8494,0.0867 to screen 0.8494,0.6926 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.8494,0.7313 to screen 0.8494,0.7572 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.8494,0.7959 to screen 0.8494,0.8218 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.8494,0.8605 to screen 0.8494,0.8864 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.8494,0.9251 to screen 0.8494,0.9448 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0828,0.1549 to screen 0.0952,0.1549 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.1133,0.1549 to screen 0.9783,0.1549 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0828,0.3695 to screen 0.0962,0.3695 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.1134,0.3695 to screen 0.1234,0.3695 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.1621,0.3695 to screen 0.9783,0.3695 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0828,0.5841 to screen 0.1391,0.5841 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.1777,0.5841 to screen 0.9783,0.5841 nohead back lw 0.5 lc rgb '#E4E4E4'
  set arrow from screen 0.0828,0.7988 to screen 0.9783,0.7988 nohead back lw 0.5 lc rgb '#E4E4E4'
  set label "1" at screen 0.0733,0.1573 right tc rgb '#000000' front
  set label "10" at screen 0.0733,0.3719 right tc rgb '#000000' front
  set label "100" at screen 0.0733,0.5865 right tc rgb '#000000' front
  set label "1000" at screen 0.0733,0.8012 right tc rgb '#000000' front
  set label "Performance (GFLOP/s, GOP/s)" at screen 0.0120,0.5158 center rotate by 90 tc rgb '#000000' front
  set label "0.1" at screen 0.2100,0.0605 center tc rgb '#000000' front
  set label "1" at screen 0.3699,0.0605 center tc rgb '#000000' front
  set label "10" at screen 0.5297,0.0605 center tc rgb '#000000' front
  set label "100" at screen 0.6896,0.0605 center tc rgb '#000000' front
  set label "1000" at screen 0.8494,0.0605 center tc rgb '#000000' front
  set label "Arithmetic intensity (operations/byte)" at screen 0.5306,0.0231 center tc rgb '#000000' front
  set label "Round Figures 4, each precision, 4 threads" at screen 0.5306,0.9817 center tc rgb '#000000' front
  set label "L1 1600 GB/s" at screen 0.0958,0.5042 left rotate by 41 tc rgb '#0072B2' front
  set label "L2 400.0 GB/s" at screen 0.0969,0.3764 left rotate by 41 tc rgb '#00855F' front
  set label "L3 200.0 GB/s" at screen 0.0923,0.3057 left rotate by 41 tc rgb '#9A6700' front
  set label "DRAM 40.0 GB/s" at screen 0.0962,0.1611 left rotate by 41 tc rgb '#C85200' front
  set label "AVX-512 INT8 peak 2560 GOP/s" at screen 0.9731,0.9081 right tc rgb '#000000' front
  set label "AVX-512 BF16 peak 1280 GFLOP/s" at screen 0.9731,0.8435 right tc rgb '#000000' front
  set label "AVX-512 FP32 peak 640.0 GFLOP/s" at screen 0.9731,0.7789 right tc rgb '#000000' front
  set label "AVX-512 FP64 peak 320.0 GFLOP/s" at screen 0.9731,0.7143 right tc rgb '#000000' front
  set lmargin at screen 0.0828; set rmargin at screen 0.9783
  set bmargin at screen 0.0867; set tmargin at screen 0.9448
  set xrange [0.016:6400]; set logscale x
  set xtics out nomirror scale 0.7,0.35 ('' 0.02 1, '' 0.03 1, '' 0.04 1, '' 0.05 1, '' 0.06 1, '' 0.07 1, '' 0.08 1, '' 0.09 1, '' 0.1 0, '' 0.2 1, '' 0.3 1, '' 0.4 1, '' 0.5 1, '' 0.6 1, '' 0.7 1, '' 0.8 1, '' 0.9 1, '' 1 0, '' 2 1, '' 3 1, '' 4 1, '' 5 1, '' 6 1, '' 7 1, '' 8 1, '' 9 1, '' 10 0, '' 20 1, '' 30 1, '' 40 1, '' 50 1, '' 60 1, '' 70 1, '' 80 1, '' 90 1, '' 100 0, '' 200 1, '' 300 1, '' 400 1, '' 500 1, '' 600 1, '' 700 1, '' 800 1, '' 900 1, '' 1000 0, '' 2000 1, '' 3000 1, '' 4000 1, '' 5000 1, '' 6000 1)
  set yrange [0.481289:4792.28]; set logscale y
  set ytics out nomirror scale 0.7,0.35 ('' 0.5 1, '' 0.6 1, '' 0.7 1, '' 0.8 1, '' 0.9 1, '' 1 0, '' 2 1, '' 3 1, '' 4 1, '' 5 1, '' 6 1, '' 7 1, '' 8 1, '' 9 1, '' 10 0, '' 20 1, '' 30 1, '' 40 1, '' 50 1, '' 60 1, '' 70 1, '' 80 1, '' 90 1, '' 100 0, '' 200 1, '' 300 1, '' 400 1, '' 500 1, '' 600 1, '' 700 1, '' 800 1, '' 900 1, '' 1000 0, '' 2000 1, '' 3000 1, '' 4000 1)
  plot NaN, \
    $line0_0 with lines lw 1.7 lc rgb '#0072B2', \
    $line0_1 with lines lw 1.7 lc rgb '#00855F', \
    $line0_2 with lines lw 1.7 lc rgb '#9A6700', \
    $line0_3 with lines lw 1.7 lc rgb '#C85200', \
    $line0_4 with lines lw 1.7 lc rgb '#000000', \
    $line0_5 with lines lw 1.7 lc rgb '#000000', \
    $line0_6 with lines lw 1.7 lc rgb '#000000', \
    $line0_7 with lines lw 1.7 lc rgb '#000000'
  unset label; unset arrow
  unset multiplot
  unset output
}
# roofline-report may replace this file until it is edited: 6cfca569d8661194
