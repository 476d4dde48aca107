#!/bin/sh
# Figures and tables through the programs that take them: gnuplot, a PDF reader and LaTeX.
# shellcheck disable=SC2016 # text that must not be expanded is the point
. tests/lib.sh
report=$root/roofline-report
cp "$fixtures/run-format-1.txt" run.txt
cat >names.csv <<'END'
name,intensity,gflops
''@kinds`true`,0.1,1
"#""'@kinds{",1,2
a\n}; exit; &#x41\,10,4
[x] 5% $_^~ <b> größe Ж 漢,30,8
END

check 'a column of a paper' gives 0 . "$report" run.txt names.csv -o column --width 3.3in --height 4in --grey --title ''
check 'gnuplot has no warnings' test ! -s err
check 'the SVG is 3.3 by 4 inches at 96 pixels each' grep -q 'width="317" height="384"' column/roofline.svg
check 'there is no title' lacks 'EPYC' column/roofline.svg
check 'a key that does not fit is named' gives 0 'key of the scaling plot is cut' "$report" run.txt -o low --height 1.5in --font-size 9
check 'wide enough for every name' gives 0 . "$report" --peak 100 --bandwidth 50 names.csv -o wide
for name in "''@kinds\`true\`" "#\"'@kinds{" 'a\n}; exit; &amp;'; do
    check "gnuplot draws $name as it is" grep -qF -e "$name" wide/roofline.svg
done
if command -v pdftotext >/dev/null; then
    check 'the PDF has the size asked' gives 0 'page width="23[78][.0-9]*" height="288' pdftotext -bbox column/roofline.pdf -
    check 'its text can be read' gives 0 '>Arithmetic' pdftohtml -xml -stdout -i -zoom 1 column/roofline.pdf
    font=$(sed -n 's/.* font="\([0-9]*\)">Arithmetic.*/\1/p' out)
    check 'and is 8 pt type' grep -q "<fontspec id=\"$font\" size=\"8\"" out
fi

mkdir old plain
printf '#!/bin/sh\n[ "$2" = --version ] && echo "gnuplot 4.6 patchlevel 6"\n' >old/gnuplot
printf '#!/bin/sh\nsed "s/GPVAL_TERMINALS/\\"dumb png svg\\"/" "$2" | "%s" "$1"\n' "$(command -v gnuplot)" >plain/gnuplot
chmod +x old/gnuplot plain/gnuplot
check 'an old gnuplot is named' gives 0 'gnuplot 4.6 is too old' env PATH="$PWD/old" "$report" run.txt -o too-old
check 'and the scripts are kept' test -s too-old/roofline.gp
check 'a gnuplot without cairo is named' gives 0 'without cairo' env PATH="$PWD/plain:$PATH" "$report" run.txt -o no-cairo
check 'and draws the SVG alone' test -s no-cairo/roofline.svg -a ! -e no-cairo/roofline.png
check 'a web page needs no gnuplot' gives 0 '>DRAM 86.2 GB/s</text>' env PATH=/nonexistent "$report" run.txt --format html

if command -v pdflatex >/dev/null && kpsewhich booktabs.sty >/dev/null; then
    "$report" --format latex run.txt names.csv >one.tex
    "$report" --format latex run.txt "$fixtures/stream.txt" "$fixtures/ert.json" >three.tex 2>err
    "$report" --format latex "$fixtures/lscpu.txt" "$fixtures/dmidecode.txt" >theory.tex
    for node in 1 2 3 4 5 6 7 8 9; do sed "s/^/node_$node: /" run.txt; done | "$report" --format latex - >fleet.tex
    printf '%s\n' '\documentclass[twocolumn]{article}\usepackage{booktabs}\begin{document}' \
        '\input{one}\input{three}\input{theory}\input{fleet}\end{document}' >paper.tex
    check 'five tables' test "$(cat one.tex three.tex theory.tex fleet.tex | grep -c toprule)" = 5
    check 'compile' gives 0 'Output written' pdflatex -halt-on-error -interaction=nonstopmode paper.tex
    check 'and fit their columns' lacks 'Overfull .hbox \([0-9]{2,}' paper.log
else
    echo 'not run: the LaTeX tables need pdflatex and booktabs'
fi
finish
