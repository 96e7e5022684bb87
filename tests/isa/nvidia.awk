# Reads `cuobjdump -sass -res-usage` for `target`. `row` has its name, halves_prefetch and own_features.

BEGIN {
    print "vendor", "nvidia"
    ampere = substr(target, 4) + 0 >= 80
    split(row, fact, " ")
    has_wgmma = target ~ /a$/ && fact[3] == "SM90A_FEATURES"
    policy("plain", "-")
    policy("nc", "CONSTANT")
    policy("no-allocate protect-l1", "NA.CONSTANT")
    prefetch = fact[2] == "true" ? "LTC128B" : "LTC256B"
    policy("no-allocate-256", ampere ? "NA." prefetch ".CONSTANT" : "trap")
    policy("evict-first cs", "EF")
    policy("cg bypass-l1 stay-in-l2", "STRONG.GPU")
    policy("protect-l2", ampere ? "hint" : "trap")
    policy("nontemporal", "trap")
    policy("float-atomics swap-loops", "-")
    policy("wide-atomics", substr(target, 4) + 0 >= 90 ? "-" : "trap")
    types("ldmatrix", substr(target, 4) + 0 >= 75)
    types("stmatrix", substr(target, 4) + 0 >= 90)
    types("returning", 1)
    policy("block-scope", "CTA")
    policy("device-scope", "GPU")
    policy("system-scope", "SYS")
    types("async mbarrier", ampere)
    types("bulk cluster dependent", substr(target, 4) + 0 >= 90)
    types("fp64 fp32 fp16 matrix-fp16 matrix-int8", 1)
    types("matrix-fp64 matrix-tf32 matrix-bf16", ampere)
    types("matrix-fp8", has_wgmma)
}

function bytes() {
    return $1 ~ /\.128/ ? 16 : $1 ~ /\.64/ ? 8 : $1 ~ /\.[US]16/ ? 2 : $1 ~ /\.[US]8/ ? 1 : 4
}

function atomic_bytes() {
    return $1 ~ /F32x4|F16x8/ ? 16 : $1 ~ /F64|F32x2|F16x4/ ? 8 : bytes()
}

# What each lane holds: a word of each matrix.
function matrix_bytes() {
    return $1 ~ /\.M88\.4$/ ? 16 : $1 ~ /\.M88\.2$/ ? 8 : $1 ~ /\.M88$/ ? 4 : "-"
}

function matrix_type() {
    # On Hopper, mma in the place of wgmma would be right, but a third slower.
    if (has_wgmma && $1 !~ /^(.GMMA|DMMA)/) return "mma"
    return $1 ~ /^D/ ? "fp64" : $1 ~ /^I/ ? "int8" : $1 ~ /E4M3/ ? "fp8" : \
        $1 ~ /TF32/ ? "tf32" : $1 ~ /BF16/ ? "bf16" : "fp16"
}

function modifiers(    part, count, i, bits) {
    count = split($1, part, ".")
    for (i = 2; i <= count; i++)
        if (part[i] !~ /^(E|U8|U16|64|128)$/ && (part[i] != "SYS" || part[i - 1] == "STRONG"))
            bits = bits "." part[i]
    # The usual descriptor comes from constant memory. A cache hint is one that the kernel makes.
    if (match($0, /desc\[UR[0-9]+/) && made[substr($0, RSTART + 5, RLENGTH - 5)])
        bits = bits ".hint"
    return substr(bits, 2)
}

$1 == "Function" && $2 != ":" { described = substr($2, 1, length($2) - 1) }
$1 ~ /^REG:/ { print "registers", described, substr($1, 5) }

$1 == "Function" && $2 == ":" {
    kernel = $3
    print "kernel", kernel
    split("", made)
    split("", loaded)
}

$1 ~ /^\/\*[0-9a-f]+\*\/$/ {
    address = hexadecimal(substr($1, 3, length($1) - 4))
    sub(/^[ \t]*[^ ]+/, "")
    sub(/;.*/, "")
    # On Ampere, the compiler waits with an instruction whose condition never holds.
    if ($1 == "@!UPT")
        $0 = "NOP"
    conditional = sub(/^ *@[^ ]+/, "") || ($1 ~ /^BRA/ && NF > 2)
    gsub(/,/, " ")
    print "instruction", address, $1
    if ($2 ~ /^UR/)
        made[$2] = $1 == "UMOV" && $3 ~ /^UR[0-9]/ ? made[$3] : $1 !~ /^(ULDC|LDCU)/
    # The text does not show waits, but the first use of a loaded register is one.
    for (i = 2; i <= NF; i++)
        if (match($i, /(^|[^U])R[0-9]+/)) {
            register = substr($i, RSTART, RLENGTH)
            sub(/^[^R]/, "", register)
            if (register in loaded)
                access("wait", "-")
            delete loaded[register]
        }
    if ($1 ~ /^BRA/) print address, (conditional ? "branch" : "jump"), hexadecimal($NF)
    else if ($1 ~ /^BRX/) print address, "branch", "table"
    else if ($1 ~ /^(EXIT|RET)/ && !conditional) print address, "end"
    else if ($1 ~ /^BPT/) access("trap", "-")
    else if ($1 ~ /^LD(\.|$)/) access("flat-load", bytes())
    else if ($1 ~ /^MEMBAR/) access("fence", "-", substr($1, length($1) - 2))
    else if ($1 ~ /^(ATOMS|SYNCS)\.ARRIVE/) access("arrive", "-", "mbarrier")
    else if ($1 == "UCGABAR_WAIT") access("cluster-barrier", "-", "cluster")
    else if ($1 == "ACQBULK") access("wait-for-previous", "-", "dependent")
    else if ($1 ~ /^ST(\.|$)/) access("flat-store", bytes())
    else if ($1 ~ /^ATOM(\.|$)/) print "fault", kernel, "uses a flat access"
    else if ($1 ~ /^LDL/) access("local-load", bytes())
    else if ($1 ~ /^STL/) access("local-store", bytes())
    else if ($1 ~ /^LDC(\.|$)/) access("constant-load", bytes())
    else if ($1 == "UIMAD") access("scalar-multiply", "-")
    else if ($1 ~ /^LDG(\.|$)/) { access("load", bytes(), modifiers()); loaded[$2] = 1 }
    else if ($1 ~ /^LDGSTS/) access("copy", bytes(), "async")
    else if ($1 ~ /^UBLKCP/) access("copy", "-", "bulk")
    else if ($1 ~ /^STG/) access("store", bytes(), modifiers())
    else if ($1 ~ /^(REDG?|ATOMG)\..*ADD/) access("atomic", atomic_bytes(), $1 ~ /^ATOMG/ ? "returning" : "")
    else if ($1 ~ /^ATOM[GS]\..*CAS/) access($1 ~ /^ATOMS/ ? "shared-swap" : "swap", bytes())
    else if ($1 ~ /^LDS(\.|$)/) access("shared-load", bytes())
    else if ($1 ~ /^LDSM/) access("matrix-load", matrix_bytes(), "ldmatrix")
    else if ($1 ~ /^STSM/) access("matrix-store", matrix_bytes(), "stmatrix")
    else if ($1 ~ /^STS(\.|$)/) access("shared-store", bytes())
    else if ($1 ~ /^ATOMS\.ADD/) access("shared-atomic", bytes(), $2 == "RZ" ? "" : "returning")
    else if ($1 ~ /^(SHFL|REDUX|MATCH)/) access("shuffle", "-")
    else if ($1 ~ /^[DHIQ]G?MMA/) access("matrix", "-", "matrix-" matrix_type())
    else if ($1 ~ /^[DF]FMA/) access("multiply-add", "-", $1 ~ /^D/ ? "fp64" : "fp32")
    else if ($1 ~ /^HFMA2/ && $3 != "-RZ") access("multiply-add", "-", "fp16")
    else if ($1 == "IMAD") access("multiply", "-")
    else if ($1 ~ /^BAR/) access("barrier", "-")
    else if (/SR_CLOCKLO/) access("clock", "-")
    else if (/SR_GLOBALTIMERLO/) access("steady-clock", "-")
    else print address, "other"
}
