# Holds kernels, as amd.awk or nvidia.awk lists them, against the file `rules`. Prints what is
# wrong. Each line of that file is
#
#   KERNELS has|only|lacks OPERATION [QUALITY...]
#   KERNELS holds|repeats PATTERN COUNT         see chains.awk
#   KERNELS takes its-registers                 as many as its name ends in, or up to 7 fewer
#
# KERNELS is a regular expression for whole names. An OPERATION is load, store, atomic,
# shared-load, shared-store, shared-atomic, shuffle, barrier, clock, steady-clock, multiply (of
# integers), multiply-add, matrix, matrix-load, matrix-store, constant-load, local-load,
# local-store, scalar-multiply, copy (to shared memory), swap or shared-swap (compare-and-swap),
# fence, arrive (at an mbarrier), cluster-barrier, flat-load, flat-store or wait-for-previous.
# A QUALITY is
#
#   1 to 16       the width in bytes
#   a policy      such as plain or bypass-l1; every load of that width must have it
#   a type        such as fp32 or matrix-bf16, likewise; a target that lacks it must trap
#   a kind        float-atomics, wide-atomics or swap-loops; a target without them must trap
#   looped        it is inside a loop
#   timed         it is between two readings of the clock
#   overlapped    another load goes out before it is waited for
#   early         it stands before the wait for the previous kernel
#   on-amd        the rule is for that vendor alone; likewise on-nvidia
#   A_CONSTANT    there are at least so many, by the enum in the file `constants`
#
# `only` is `has`, and no such operation of another width. Every kernel needs a rule, but those
# named support_*. In all of them, stores must have no policy bits, atomics must return nothing,
# and the clock must wait for a timed load. Local memory is a spill, and NVIDIA's load from a
# neighbour is a flat access. A rule that asks for one of those, or for `returning`, allows it.

function complain(name, text) {
    if (!((name, text) in said))
        print name " " text
    said[name, text] = wrong = 1
}

function add_rule(line,    word) {
    split(line, word, " ")
    rule[++rule_count] = line
    rule_for[rule_count] = word[1]
}

BEGIN {
    while ((getline line < rules) > 0)
        if (line !~ /^[ \t]*(#|$)/)
            add_rule(line)
    while (constants != "" && (getline line < constants) > 0)
        for (; match(line, /[A-Z][A-Z0-9_]+ = [0-9]+/); line = substr(line, RSTART + RLENGTH)) {
            split(substr(line, RSTART, RLENGTH), part, " ")
            constant[part[1]] = part[3]
        }
}

function is_early(step) {
    while (step > 0 && operation[step] != "wait-for-previous")
        step--
    return step == 0
}

function count_steps(wanted, wanted_width, quality,    i, count) {
    for (i = 1; i <= steps; i++)
        count += operation[i] == wanted && (wanted_width == "" || width[i] == wanted_width) &&
            (!("timed" in quality) || is_timed(i)) &&
            (!("overlapped" in quality) || follows_at_once(i, "load")) &&
            (!("early" in quality) || is_early(i)) &&
            (!("looped" in quality) || is_looped(i))
    return count + 0
}

function check_registers(    wanted) {
    wanted = kernel
    sub(/.*_/, "", wanted)
    wants_registers[kernel] = wanted + 0
}

function apply(text,    word, words, i, quality, wanted_width, wanted_bits, fewest, count) {
    words = split(text, word, " ")
    sub(/^[ \t]*[^ \t]+[ \t]+/, "", text)
    if (word[2] ~ /^(holds|repeats)$/)
        return check_count(word[2], word[3], word[4], text)
    if (word[2] == "takes")
        return check_registers()
    fewest = 1
    split("", quality)
    for (i = 4; i <= words; i++)
        if (word[i] ~ /^(1|2|4|8|16)$/) wanted_width = word[i]
        else if (word[i] ~ /^on-(amd|nvidia)$/) { if (word[i] != "on-" vendor) return }
        else if (word[i] in bits_of) wanted_bits = bits_of[word[i]]
        else if (word[i] in constant) fewest = constant[word[i]] + 0
        else if (word[i] ~ /^(looped|timed|overlapped|early)$/) quality[word[i]] = 1
        else return complain(rules, "has the unknown word " word[i])
    if (word[2] != "lacks" && word[3] ~ /^local-/)
        wants_local[kernel] = 1
    if (word[2] != "lacks")
        is_asked[kernel, word[3]] = is_asked[kernel, wanted_bits] = 1
    if (word[2] !~ /^(has|only|lacks)$/ ||
        word[3] !~ /^((constant|local)-load|local-store|scalar-multiply)$/ &&
        word[3] !~ /^(fence|arrive|cluster-barrier|flat-(load|store)|wait-for-previous)$/ &&
        word[3] !~ /^((shared-)?(load|store|atomic|swap)|multiply(-add)?|matrix(-load|-store)?|copy|shuffle|barrier|(steady-)?clock)$/)
        return complain(rules, "has the unknown rule '" text "'")

    count = count_steps(word[3], wanted_width, quality)
    if (wanted_bits == "trap") {
        # A compiler may drop what follows a trap, so the kernel's other rules do not apply.
        traps = 1
        if (count > 0 || count_steps("trap", "", nothing) == 0)
            complain(kernel, "breaks '" text "': this target lacks the policy, so it must trap")
        return
    }
    if (word[2] == "lacks" ? count > 0 : count < fewest)
        complain(kernel, "breaks '" text "': it has " count)
    for (i = 1; i <= steps && word[2] != "lacks"; i++) {
        if (operation[i] != word[3])
            continue
        if (wanted_width != "" && width[i] != wanted_width) {
            if (word[2] == "only")
                complain(kernel, "breaks '" text "': one has the width " width[i])
        } else if (wanted_bits != "" && bits[i] != wanted_bits) {
            complain(kernel, "breaks '" text "': one has the bits " bits[i] " for " wanted_bits)
        }
    }
}

function finish_kernel(    i, ruled) {
    if (kernel == "")
        return
    link_steps()
    follow_clocks()
    traps = 0
    for (i = 1; i <= rule_count; i++) {
        if (rule_for[i] ~ /^[a-z0-9_]+$/ ? kernel != rule_for[i] : kernel !~ "^(" rule_for[i] ")$")
            continue
        used[i] = ruled = 1
        if (!traps)
            apply(rule[i])
    }
    if (!ruled && kernel !~ /^support_/)
        complain(kernel, "has no rule in " rules)
    for (i = 1; i <= steps; i++)
        if (operation[i] ~ /^local-/)
            uses_local[kernel] = 1
        else if (operation[i] ~ /^flat-/ && !((kernel, operation[i]) in is_asked))
            complain(kernel, "uses a flat access")
        else if (bits[i] == "returning" && (kernel, bits[i]) in is_asked)
            continue
        else if (operation[i] ~ /^(shared-)?(store|atomic)/ && bits[i] != "-")
            complain(kernel, "has a " operation[i] " that is " bits[i])
        else if (operation[i] == "load" && is_timed(i) && follows_at_once(i, "clock"))
            complain(kernel, "reads the clock before a load has arrived")
}

$1 == "policy" { bits_of[$2] = $3 }

$1 == "vendor" { vendor = $2 }

$1 == "registers" { registers_of[$2] = $3 }

$1 == "local" { uses_local[$2] = 1 }

$1 == "fault" { complain($2, substr($0, length($1 $2) + 3)) }

$1 == "kernel" {
    finish_kernel()
    kernel = $2
    steps = instructions = loops = 0
    split("", step_at)
}

# A run of instructions that do not matter is part of the step after it.
$1 ~ /^[0-9]+$/ {
    if (!($1 in step_at))
        step_at[$1] = steps + 1
    if ($2 == "other")
        next
    operation[++steps] = $2
    width[steps] = target_of[steps] = $3
    bits[steps] = $4
}

END {
    finish_kernel()
    for (user in uses_local)
        if (!(user in wants_local))
            complain(user, "spills")
    for (user in wants_registers)
        if (registers_of[user] > wants_registers[user] || registers_of[user] <= wants_registers[user] - 8)
            complain(user, "takes " registers_of[user] + 0 " registers")
    for (i = 1; i <= rule_count; i++)
        if (!used[i])
            complain(rules, "has a rule for no kernel: " rule[i])
    if (rule_count == 0)
        complain(rules, "is missing or empty")
    exit wrong
}
