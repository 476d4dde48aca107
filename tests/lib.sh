# shellcheck shell=sh
# What the end-to-end scripts share. Each runs in a new folder whose name has a space, with the checkout in $root.
set -u
. tests/environment.sh
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/a folder" && cd "$scratch/a folder" || exit 1
passed=0 failed=0
export fixtures="$root/tests/fixtures"

# check WHAT COMMAND...
check() {
    what=$1
    shift
    if "$@" >"$scratch/log" 2>&1; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAILED: $what"
        tail -n 15 "$scratch/log"
    fi
}

# gives STATUS PATTERN COMMAND...: it exits so and prints that. Its standard output stays in `out`, the rest in `err`.
gives() {
    status=$1 pattern=$2
    shift 2
    "$@" >out 2>err
    got=$?
    [ $got = "$status" ] && cat out err | grep -Eq -e "$pattern" && return
    echo "exit $got; wanted $status and /$pattern/"
    tail -n 8 out err
    return 1
}

# lacks PATTERN FILE...: the files are there, hold something, and none holds that.
lacks() {
    pattern=$1
    shift
    for file; do [ -s "$file" ] || { echo "$file is missing or empty" && return 1; }; done
    [ $# -gt 0 ] && ! grep -E -e "$pattern" "$@"
}

fits() { awk -v lines="$1" -v columns="$2" 'length > columns || /[^ -~]/ { bad = 1 } END { exit bad || NR > lines || !NR }' "$3"; }

finish() {
    echo "$passed passed, $failed failed"
    [ $failed = 0 ]
}
