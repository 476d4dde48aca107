# shellcheck shell=sh
# What the suites share that look at a profile's rows.
. tests/lib.sh
profile=$root/roofline-profile
[ -e "$root/build/libroofline-count.so" ] || { echo "skipped: it needs x86-64 Linux, Zydis and elfutils" && exit; }

# has KIND NAME CONDITION: in the profile `p`, just one row has a name that fits and cells c["heading"] that hold that.
# The condition may call near(VALUE, WANTED, SHARE).
has() {
    awk -F '\t' -v kind="$1" -v name="^($2)\$" '
        function near(value, wanted, share) { return value >= (1 - share) * wanted && value <= (1 + share) * wanted }
        $1 == "kind" { split($0, headings) }
        $1 == kind && $2 ~ name { for (i in headings) c[headings[i]] = $i; if ('"$3"') rows++ }
        END { exit rows != 1 }' p || { cat p && return 1; }
}
profiled() { rm -f p && "$profile" -o p "$@"; }
build() { "$@" || exit 1; }
