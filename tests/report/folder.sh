#!/bin/sh
# The output folder: an earlier report is replaced, and nothing of the user's is lost, however the run ends.
# shellcheck disable=SC2016 # the inner shell expands them
. tests/lib.sh
report=$root/roofline-report
cp "$fixtures/run-format-1.txt" run.txt
theory='--peak 100 --bandwidth 20'
fresh_copy() { rm -rf copy && cp -R first copy; }
# shellcheck disable=SC2086 # several words
redo() { "$report" $theory -o "$1"; }
# refused FOLDER PATTERN ARGUMENTS...: and the folder is as it was.
refused() {
    folder=$1 cause=$2
    shift 2
    rm -rf before && cp -RP "$folder" before
    gives 2 "$cause" "$report" "$@" && test ! -s out && diff -r --no-dereference before "$folder"
}

check 'a first report' gives 0 . "$report" run.txt -o first
check 'passes the check' "$report" --check-folder first
check 'as does a folder that is not there' "$report" --check-folder not/yet
check 'which it does not make' test ! -e not
fresh_copy && echo mine >copy/notes.txt && echo mine >copy/core-types.png
check 'a second report replaces it' redo copy
check 'and removes its stale plots, and only those' test "$(cd copy && echo *)" = \
    'core-types.png notes.txt report.md roofline.gp roofline.json roofline.pdf roofline.png roofline.svg'

for name in report.md roofline.json roofline.pdf scaling.gp; do
    mkdir "own-$name" && echo '# Roofline of my cluster' >"own-$name/$name"
    check "the user's $name is not offered up" refused "own-$name" "$name was not written by" --check-folder "own-$name"
    fresh_copy && cp "own-$name/$name" copy
    check "nor is it among our files" refused copy "$name was not written by" --check-folder copy
done
check 'a report is refused as the check is' refused copy 'scaling.gp was not written by' run.txt -o copy
fresh_copy && seq 500 >>copy/report.md
check 'notes added to a report' refused copy 'report.md holds changes' --check-folder copy
fresh_copy && sed 's/^set grid.*//; s/logscale/log/' first/scaling.gp >copy/scaling.gp
check 'an edited script' refused copy 'scaling.gp holds changes' --check-folder copy
check 'is not stale' redo copy
check 'and keeps its images' test -s copy/scaling.gp -a -s copy/scaling.pdf -a ! -e copy/bandwidth.pdf
fresh_copy && rm copy/roofline.json && ln -s ../first/roofline.json copy
check 'a link' refused copy 'roofline.json was not written by' --check-folder copy
mkdir ert && cp "$fixtures/ert.json" ert/roofline.json
check 'an input' refused ert 'roofline.json is an input' ert/roofline.json -o ./ert/
fresh_copy
check 'an input of our own' refused copy 'roofline.json is an input' - -o copy <copy/roofline.json

fresh_copy
for file in copy/*.gp copy/report.md; do sed '$d' "first/${file#*/}" >"$file"; done
check 'a report with no seals, as 1.0.0 wrote it, is replaced' redo copy
check 'with its stale plots' test ! -e copy/scaling.svg -a ! -e copy/scaling.gp

mkdir none failing slow
printf '#!/bin/sh\necho "<svg" >roofline.svg\nexit 1\n' >failing/gnuplot
printf '#!/bin/sh\n: >../../started\nexec /bin/sleep 30\n' >slow/gnuplot
chmod +x failing/gnuplot slow/gnuplot
check 'no gnuplot' gives 0 'gnuplot is missing' env PATH="$PWD/none" "$report" run.txt run.txt -o bare
check 'keeps the script and the report' test -s bare/roofline.gp -a -s bare/report.md
check 'and links no missing plot' lacks '\.svg' bare/report.md
check 'plots drawn by hand' sh -c 'cd bare && gnuplot --default-settings roofline.gp && test -s roofline.pdf'
check 'are still ours' "$report" --check-folder bare
fresh_copy
check 'a failing gnuplot' gives 1 'gnuplot failed' env PATH="$PWD/failing" "$report" run.txt -o copy
check 'spoils no good plot' cmp copy/roofline.svg first/roofline.svg
fresh_copy
check 'a full disk' gives 1 'cannot write' sh -c 'ulimit -f 20 && exec "$0" run.txt run.txt -o copy' "$report"
PATH="$PWD/slow" "$report" run.txt -o copy >/dev/null &
for _ in $(seq 200); do [ -e started ] || sleep 0.05; done
kill $!
wait $! 2>/dev/null
check 'a signal ends it' test $? = 143
check 'neither changes a file or leaves a draft' diff -r first copy

check 'a folder under a file' gives 1 'cannot write.*Not a directory' "$report" run.txt -o run.txt/out
check 'is noticed by the check' gives 1 'cannot write.*Not a directory' "$report" --check-folder run.txt/out
if mkdir -m 555 locked && [ ! -w locked ]; then
    for folder in locked locked/new/deeper; do
        check "read-only: $folder" gives 1 'Permission denied' "$report" run.txt -o $folder
        check "read-only, checked: $folder" gives 1 'Permission denied' "$report" --check-folder $folder
    done
fi
finish
