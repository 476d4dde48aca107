# Compares a program's own tables of points, from a run alone and from the profiled run, with its profile. Prints a line
# for each function: name, and the errors in FLOP, DRAM bytes, time and time alone, or - where that is not known.
# With -v rate=1 the program stopped by the clock, and only the errors in its rate are printed.
function error(got, wanted) { return got == "-" ? "withheld" : wanted > 0 ? got / wanted - 1 : "-" }

BEGIN { FS = "," }
FNR == 1 { file++ }
file < 3 && FNR == 1 { for (i = 1; i <= NF; i++) own[$i] = i; next }
file == 1 {
    rate_alone[$1] = $own["flops"] / $own["seconds"]
    seconds_alone[$1] = $own["seconds"]
    next
}
file == 2 {
    flop[$1] = $own["flops"]
    seconds[$1] = $own["seconds"]
    bytes[$1] = "bytes_max" in own && $own["bytes_max"] != "" ? $own["bytes_max"] : $own["bytes"]
    if ($1 ~ /matmul|nbody/) bytes[$1] = 0 # these stay in cache
    next
}
{ count = split($0, cell, "\t") }
cell[1] == "kind" { for (i = 1; i <= count; i++) column[cell[i]] = i }
cell[1] == "function" && cell[2] in flop {
    name = cell[2]
    counted = 0
    for (heading in column) if (heading ~ /^fp(64|32)_/) counted += cell[column[heading]]
    if ("withheld" in column && cell[column["withheld"]] != "-") counted = "-"
    time = cell[column["seconds"]]
    found_rate = counted == "-" ? "-" : counted / time
    is_long = seconds[name] >= 0.3
    if (rate) print name, error(found_rate, flop[name] / seconds[name]), error(found_rate, rate_alone[name])
    else print name, error(counted, flop[name]), error(cell[column["bytes_DRAM"]], bytes[name]),
        error(time, is_long * seconds[name]), error(time, is_long * seconds_alone[name])
    delete flop[name]
}
END { for (name in flop) print name, "missing" }
