# Usage: awk [-v fields='name warp'] -f targets.awk amd_targets.c (or nvidia_targets.c)
# Prints those fields of each target, or its name. A field that a row leaves out is 0, as in C.

BEGIN { count = split(fields == "" ? "name" : fields, wanted, " ") }

/^ *[{][.]name = / || depth > 0 {
    depth += gsub(/[{]/, "") - gsub(/[}]/, "")
    gsub(/[",]/, "")
    for (i = 1; i < NF; i++)
        if ($(i + 1) == "=")
            row[substr($i, 2)] = $(i + 2)
    if (depth > 0)
        next
    for (i = 1; i <= count; i++)
        printf "%s%s", (wanted[i] in row) ? row[wanted[i]] : 0, i < count ? " " : "\n"
    split("", row)
}
