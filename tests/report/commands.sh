#!/bin/sh
# roofline-report as a program: its files, its plots through real gnuplot, its exit status and its limits.
# shellcheck disable=SC2016 # text that must not be expanded is the point
. tests/lib.sh
report=$root/roofline-report
run=$fixtures/run-format-1.txt
cp "$run" run.txt
scaled() { awk -v by="$1" '$5 == "DRAM" && NF == 13 { $11 *= by } !/^run-label/' "$run"; }
is() { jq -e "$1" out; }

check 'a report with plots' gives 0 '^\| DRAM ' "$report" run.txt -o 'new/out dir'
check 'no warnings' test ! -s err
for file in report.md roofline.json roofline.svg roofline.png roofline.pdf roofline.gp bandwidth.png scaling.png; do
    check "writes $file" test -s "new/out dir/$file"
done
check 'leaves no drafts' test -z "$(find new -name '.*')"
mkdir alone && cp 'new/out dir/roofline.gp' alone
check 'a script redraws alone' sh -c 'cd alone && gnuplot --default-settings roofline.gp && cmp roofline.svg "../new/out dir/roofline.svg"'
check 'draws the chosen case' gives 0 . "$report" run.txt -o chosen --threads 1 --precision fp32
check 'and says so' grep -q 'FP32, 1 thread' chosen/roofline.svg
check 'a case that was not run' gives 2 'no rows for 7 threads' "$report" run.txt --threads 7
check 'theory alone is drawn' gives 0 . "$report" "$fixtures/lscpu.txt" "$fixtures/dmidecode.txt" -o theory
check 'with its ridge' grep -q 'ridge 6.82' theory/roofline.svg
check 'a bandwidth alone is drawn' gives 0 . "$report" "$fixtures/stream.txt" -o stream
check 'standard input' gives 0 . sh -c '"$0" --format json - <run.txt' "$report"
check "ERT's keys" is '.empirical.gflops.data[0][0] == "FP64 GFLOPs" and (.empirical.gbytes.data | map(.[0])) == ["L1", "L2", "L3", "DRAM"]'
check 'a folder' gives 0 . "$report" --format text . "$fixtures/points.csv"
check 'a ticket' fits 40 80 out

cat >hostile.csv <<'END'
name,intensity,gflops
`touch pwned`,0.1,1
"'; system('touch pwned'); '",0.2,2
@macro_x^2 {/Bold y} \,0.4,4
<script>a|b</script> & [x](y),0.8,8
"=1+1 ""quoted""",1.6,16
END
printf 'red \033[31mtext\033]0;title\007 größe,3,30\n' >>hostile.csv
check 'hostile names' gives 0 . "$report" run.txt hostile.csv -o hostile
check 'gnuplot ran nothing' test -z "$(find . -name pwned)"
check 'gnuplot drew them as text' grep -qF '@macro_x^2 {/Bold y} ' hostile/roofline.svg
check 'Markdown is escaped' grep -qF '&lt;script&gt;a\|b&lt;/script&gt; &amp; \[x\](y)' out
check 'JSON keeps them' jq -e '.points[4].name == "=1+1 \"quoted\""' hostile/roofline.json
check 'CSV holds no formula' gives 0 "^\"'=1" "$report" run.txt hostile.csv --format csv
check 'the terminal gets no escape' gives 0 . "$report" --peak 50 --bandwidth 20 hostile.csv --format text
check 'and only ASCII' fits 40 80 out

scaled 0.5 >slow.txt
check 'a comparison' gives 0 'DRAM.*0\.50x !' "$report" run.txt slow.txt -o compared
check 'its plot' grep -q 'slow: ' compared/roofline.svg
check 'the gate fails' gives 3 'slow: its DRAM roof is 50' "$report" run.txt slow.txt --fail-below 90
check 'the gate passes' gives 0 . "$report" run.txt slow.txt --fail-below 45%
check 'a missing roof fails the gate' gives 3 'no FP64 roof' "$report" run.txt "$fixtures/stream.txt" --fail-below 1
check 'a loose file beside two runs' gives 2 'cannot tell which' "$report" run.txt slow.txt "$fixtures/lscpu.txt"
check 'one run twice' gives 0 . "$report" run.txt run.txt --format json
check 'stays two' is '.runs[0].label != .runs[1].label'
check 'eight runs' gives 0 . "$report" run.txt slow.txt run.txt run.txt run.txt run.txt run.txt run.txt --format text
check 'fit a ticket' fits 40 80 out

for prefix in 'node%d: ' '%2d: ' '[1,%d]<stdout>:'; do
    for node in 1 2 3 4 5 6 7 8 9 10 11 12; do
        scaled "$(case $node in 7) echo 0.8 ;; 11) echo 0.6 ;; *) echo 1 ;; esac)" | awk -v prefix="$prefix" -v node=$node '{ printf "%d " prefix "%s\n", NR, node, $0 }'
    done | sort -s -n -k 1,1 | cut -d ' ' -f 2- >fleet.txt
    check "a fleet with '$prefix'" gives 0 . "$report" fleet.txt --format json -o fleet
    check 'is split, with outliers worst first' is '(.runs | length) == 12 and (.outliers | map(.label | scan("[0-9]+"))) == ["11", "7"]'
done
check 'the fleet report' gives 0 '^rank 11 +DRAM .* 60%' "$report" fleet.txt --format text

for node in n1 n2 n3 n4; do
    mkdir -p nodes/$node
    { scaled "$(case $node in n1 | n3) echo 0.5 ;; *) echo 1 ;; esac)" && echo "run-node: $node"; } >nodes/$node/run.txt
done
check 'a folder of nodes is held to its median' gives 3 '^n1,n3$' "$report" nodes --fail-below 95 --format hosts
check 'and so are nodes named one by one' gives 3 '^n1,n3$' "$report" nodes/*/ --fail-below 95 --format hosts
check 'unless the first is chosen' gives 0 'Gate passed' "$report" nodes/*/ --fail-below 95 --against first
check 'a reference does not stand in for its node' gives 3 '^n2$' \
    "$report" nodes/n2 nodes/n4 --fail-below 95 --expect n2,n4 --format hosts
cp run.txt nodes
head -n 100 run.txt >nodes/n4/run.txt
check 'a run.txt hides no node' gives 3 'n4 . failed .*cut short' "$report" nodes --fail-below 40 -o nodes
check 'and the verdict is in the folder' jq -e '.gate.passed == false and .hosts == ["n4"]' nodes/roofline.json
check 'with no gate, a report comes' gives 0 'n4.*failed' "$report" nodes
mkdir -p dead/n7 dead/n9 && printf 'run-node: n9\nrun-failed: no C compiler works here\n' >dead/n9/run.txt
for format in markdown text json csv roofs-csv latex html results hosts; do
    check "dead nodes alone, as $format" gives 3 'no C compiler' "$report" dead --expect 'n[7-9]' --format $format -o dead
done
check 'are a failure with no gate' gives 1 'n9 . failed' "$report" dead
sed 's/^seconds: .*/&\nnote: the machine was busy/' run.txt >busy.txt
check 'warnings go beside a CSV' gives 0 '^roofline-report: .*The machine was busy' "$report" busy.txt --format csv
check 'the version' gives 0 '^roofline-report 1.2.0, reads formats 1 and 2$' "$report" --version
check 'the help' gives 0 . "$report" --help
check 'fits a terminal' fits 60 120 out

: >empty
printf 'n\0a\0m\0e\0' >utf16
printf 'name,intensity,gflops\ngr\366\337e,1,1\n' >latin1
echo 'Dear all,' >letter
head -n 100 run.txt >short
tail -n +100 run.txt | head -n 20 >middle
sed 70d run.txt >holed
sed 's/format 1$/format 9/' run.txt >newer
sed 's/^validation: passed/validation: FAILED in peak fma/' run.txt >invalid
for case in empty:empty utf16:UTF-16 latin1:UTF-8 letter:'not recognised' short:'cut short' middle:'cut short' holed:'cut short' newer:'format 9' \
    invalid:validation absent:'No such file' /dev/zero:binary; do
    check "bad input: $case" gives 1 "${case%%:*}.*${case#*:}" "$report" "${case%%:*}"
    check "bad input: $case gives no report" test ! -s out
done
for bad in '' --format=xml --cores=0 --ghz=nan --peak=-1 --mts --fail-below=90 --by=line --help=yes --nonsense; do
    check "usage: $bad" gives 2 '^roofline-report: ' "$report" ${bad:+run.txt "$bad"}
done
truncate -s 600M large
check 'a file past the limit' gives 1 'limit of 512 MiB' sh -c 'ulimit -v 100000 && exec timeout 20 "$0" large' "$report"
{ echo name,intensity,gflops && seq 10001 | sed 's/.*/k&,1,1/'; } >many.csv
check 'points past the limit' gives 1 'more than 10000 points' sh -c 'ulimit -v 100000 && exec timeout 20 "$0" run.txt many.csv' "$report"

check 'a full standard output' gives 1 'cannot write' sh -c '"$0" run.txt >/dev/full' "$report"
check 'a closed pipe' gives 0 '^(141|1)$' sh -c '{ "$0" fleet.txt --format json; echo $? >&2; } | head -n 1' "$report"
# Only the readers of JSON are built again.
without_jansson() {
    for part in "$root"/report.c "$root"/report/*.c "$root"/report/*/*.c; do
        stem=${part#"$root"/}
        case $stem in
        report/read/*json*) set -- "$@" "$part" ;;
        *) set -- "$@" "$root/build/report-jansson/plain/${stem%.c}.o" ;;
        esac
    done
    cc -D_GNU_SOURCE "$@" -lm -o plain
}
check 'without Jansson' without_jansson
check 'JSON input says what it needs' gives 1 'install Jansson' ./plain "$fixtures/ert.json"
finish
