# Reads the rounds that bench/profile.sh kept, in the current folder, for the names in -v programs. The names in
# -v unseen are one set, and the others are the tuning set. -v part is summary or details.
# A function's native time, its counted time over that, and the ends of its range over that are medians over the
# rounds. It has a range if it had one in most of the rounds in which it ran.

function add(list, value) { values[list, ++length_of[list]] = value }

function median(list,    count, sorted, i, j) {
    count = length_of[list]
    for (i = 1; i <= count; i++) {
        for (j = i; j > 1 && sorted[j - 1] > values[list, i]; j--) sorted[j] = sorted[j - 1]
        sorted[j] = values[list, i]
    }
    return (sorted[int((count + 1) / 2)] + sorted[int(count / 2) + 1]) / 2
}

# Adds the functions of one round, and returns the native run's wall time.
function read_profile(program, path,    line, cell, column, count, i, wall, key, seconds) {
    while ((getline line <path) > 0) {
        count = split(line, cell, "\t")
        if (line ~ /^seconds: /) wall = substr(line, 10) + 0
        if (count > 1 && !("kind" in column)) for (i = 1; i <= count; i++) column[cell[i]] = i
        if (!("kind" in column) || cell[column["kind"]] != "function") continue
        seconds = cell[column["seconds"]] + 0
        if (seconds <= 0 || !("counted_seconds" in column)) continue
        key = program SUBSEP cell[column["name"]]
        if (!(("native", key) in length_of)) names[program, ++functions[program]] = cell[column["name"]]
        add("native" SUBSEP key, seconds)
        add("ratio" SUBSEP key, cell[column["counted_seconds"]] / seconds)
        if (cell[column["counted_least"]] !~ /[0-9]/) continue
        add("least" SUBSEP key, cell[column["counted_least"]] / seconds)
        add("most" SUBSEP key, cell[column["counted_most"]] / seconds)
    }
    close(path)
    return wall
}

function read_rounds(program,    path, line, field, wall) {
    path = program "/rounds/times"
    while ((getline line <path) > 0) {
        split(line, field, " ")
        wall = read_profile(program, program "/rounds/" field[1] ".profile")
        if (!wall) {
            print program ": round " field[1] " has no profile, and is left out" >"/dev/stderr"
            continue
        }
        rounds[program]++
        add("alone" SUBSEP program, field[2] + 0)
        add("cost" SUBSEP program, (field[3] - wall) / field[2])
    }
    close(path)
}

function tally(measure, program, amount) {
    sum[measure, program] += amount
    sum[measure, set_of[program]] += amount
    sum[measure, "together"] += amount
}

function judge_functions(program,    i, key, has_range, native, share, ratio, least, most, is_off, misses) {
    for (i = 1; i <= functions[program]; i++) {
        key = program SUBSEP names[program, i]
        has_range[i] = 2 * length_of["least", key] > length_of["native", key]
        while (length_of["native", key] < rounds[program]) add("native" SUBSEP key, 0)
        native[i] = median("native" SUBSEP key)
        tally("time", program, native[i])
    }
    for (i = 1; i <= functions[program]; i++) {
        if (!native[i]) continue
        key = program SUBSEP names[program, i]
        share = native[i] / sum["time", program]
        ratio = median("ratio" SUBSEP key)
        tally("within", program, native[i] * (ratio >= 0.9 && ratio <= 1.1))
        tally("ranged", program, native[i] * has_range[i])
        if (share <= 0.02) continue
        least = median("least" SUBSEP key)
        most = median("most" SUBSEP key)
        is_off = !has_range[i] && (ratio < 0.75 || ratio > 1.25)
        misses = has_range[i] && (least > 1 || most < 1)
        tally("off", program, is_off)
        tally("misses", program, misses)
        if (part != "details") continue
        printf "| %s | `%s` | %.2f | %.1f%% | %.2f | %s | %s |\n", program, names[program, i], native[i], 100 * share, ratio,
            has_range[i] ? sprintf("%.2f to %.2f", least, most) : "-", is_off ? "off, with no range" : misses ? "the range misses" : ""
    }
}

function time_cells(group,    time) {
    time = sum["time", group]
    if (!time) return "- | - | - | - |"
    return sprintf("%.1f%% | %.1f%% | %d | %d |", 100 * sum["within", group] / time, 100 * sum["ranged", group] / time,
        sum["off", group], sum["misses", group])
}

function note_worst(group, program) { if (!(group in worst) || cost[program] > cost[worst[group]]) worst[group] = program }

function print_set(group,    count) {
    count = sum["programs", group]
    if (!count) return
    printf "| %s | %d | %.2fx | %.2fx, %s | %s\n", group, count, exp(sum["log", group] / count), cost[worst[group]], worst[group],
        time_cells(group)
}

BEGIN {
    headings = "Time within 10% | Time with a range | Over 2%, off by 25%, no range | Over 2%, range misses |"
    if (part == "details") print "| Program | Function | Native, s | Share | Counted over native | Range over native | Fault |\n|---|---|--:|--:|--:|--:|---|"
    else print "| Program | Rounds | Native, s | Whole command | " headings "\n|---|--:|--:|--:|--:|--:|--:|--:|"
    total = split(programs, listed, " ")
    for (p = 1; p <= total; p++) {
        name = listed[p]
        if (name in set_of) continue
        set_of[name] = index(" " unseen " ", " " name " ") ? "unseen" : "tuning"
        read_rounds(name)
        if (!rounds[name]) {
            absent++
            continue
        }
        judge_functions(name)
        cost[name] = median("cost" SUBSEP name)
        tally("programs", name, 1)
        tally("log", name, log(cost[name]))
        note_worst(set_of[name], name)
        note_worst("together", name)
        if (part == "summary")
            printf "| %s | %d | %.1f | %.2fx | %s\n", name, rounds[name], median("alone" SUBSEP name), cost[name], time_cells(name)
    }
    if (part == "details") exit
    print "\n| Set | Programs | Whole command, geometric mean | At worst | " headings "\n|---|--:|--:|--:|--:|--:|--:|--:|"
    print_set("tuning")
    print_set("unseen")
    print_set("together")
    print "| target | 12 | 1.25x | 2x | 90% | - | 0 | 0 |"
    if (absent) print "\nNo rounds are kept for " absent " of the programs that were asked for."
}
