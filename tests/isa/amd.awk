# Reads `llvm-objdump -d` and `llvm-readelf --notes` of the code object for `target`, whose
# instruction set is `isa`, and whose row in the table of targets has `matrices`.

BEGIN {
    print "vendor", "amd"
    if (isa == "ISA_GFX9") { streaming = "glc.slc"; device = "glc" }
    if (isa == "ISA_GFX94") { streaming = "nt" }
    if (isa == "ISA_GFX10") { streaming = "slc"; device = "glc.dlc" }
    if (isa == "ISA_GFX11") { streaming = "slc.dlc"; device = "glc" }
    if (isa == "ISA_GFX12") { streaming = "th:TH_LOAD_NT"; device = "scope:SCOPE_DEV" }
    policy("plain", "-")
    policy("nontemporal protect-l1 protect-l2", streaming)
    policy("bypass-l1", device == "" ? streaming : device)
    policy("stay-in-l2", device == "" ? "-" : device)
    policy("nc no-allocate no-allocate-256 evict-first cg cs ldmatrix stmatrix async bulk", "trap")
    policy("float-atomics", target ~ /^gfx9(0a|42|50)$/ ? "-" : "trap")
    policy("wide-atomics swap-loops", "trap")
    types("mbarrier cluster dependent", 0)
    types("fp64 fp32 fp16 returning", 1)
    types("matrix-fp16 matrix-bf16 matrix-int8", matrices ~ /DNA/)
    types("matrix-fp8", matrices ~ /CDNA|RDNA4/)
    types("matrix-fp64", matrices ~ /CDNA/)
    types("matrix-tf32", matrices ~ /CDNA3/)
    lanes = target ~ /^gfx9/ ? 64 : 32
}

function bytes(name) {
    # A pair of accesses in one instruction meets the banks differently.
    if (name ~ /^ds_.*(read2|write2|2addr)/) return "paired"
    if (name ~ /(dwordx4|_b128)$/) return 16
    if (name ~ /(dwordx2|_x2|_[buf]64)$/) return 8
    if (name ~ /^ds_.*_[bu]16(_d16(_hi)?)?$/) return 2
    if (name ~ /^ds_.*_[bu]8(_d16(_hi)?)?$/) return 1
    if (name ~ /^global_load_(ushort|u16|d16_(hi_)?b16)$/) return 2
    if (name ~ /^global_load_(ubyte|u8|d16_(hi_)?u8)$/) return 1
    return name ~ /(dword|_add|_[buf]32|_pk_add_f16)$/ ? 4 : "odd"
}

function float_type() {
    return $1 ~ /f64/ ? "fp64" : $1 ~ /xf32/ ? "tf32" : $1 ~ /bf16/ ? "bf16" : $1 ~ /f16/ ? "fp16" : \
        $1 ~ /fp8|f8f6f4/ ? "fp8" : "fp32"
}

function modifiers(    i, bits) {
    for (i = 2; i <= NF; i++)
        if ($i ~ /^(glc|slc|dlc|nt|sc[01]|th:.*|scope:.*)$/)
            bits = bits (bits == "" ? "" : ".") $i
    return bits
}

function returns_value() {
    return modifiers() ~ /glc|sc0|RETURN/ || $1 ~ /_rtn_/ ? "returning" : ""
}

# An object without kernels may still have padding, under the name of its section.
/^[0-9a-f]+ <[^.].*>:$/ {
    kernel = substr($2, 2, length($2) - 3)
    start = hexadecimal($1)
    print "kernel", kernel
}

$1 == ".name:" { described = $2 }
# No kernel declares LDS of a fixed size, so any is an array that found no registers.
$1 == ".group_segment_fixed_size:" { fixed_lds = $2 }
$1 == ".name:" && fixed_lds > 0 || $1 == ".vgpr_spill_count:" && $2 > 0 { print "fault", described, "spills" }
$1 == ".private_segment_fixed_size:" && $2 > 0 { print "local", described }
$1 == ".vgpr_count:" { print "registers", described, $2 }
$1 == ".wavefront_size:" && $2 != lanes { print "fault", described, "has waves of " $2 }
$1 == ".workgroup_processor_mode:" && $2 ~ /^(1|true)$/ { print "fault", described, "spans two compute units" }

match($0, /\/\/ [0-9A-F]+:/) {
    address = hexadecimal(substr($0, RSTART + 3, RLENGTH - 4))
    comment = substr($0, RSTART)
    $0 = substr($0, 1, RSTART - 1)
    print "instruction", address, $1
    # RDNA can have two in one.
    if (match($0, /:: +v_[a-z0-9_]+/))
        print "instruction", address, substr($0, RSTART + 3, RLENGTH - 3)
    if ($1 ~ /^s_(branch|cbranch)/)
        print address, ($1 == "s_branch" ? "jump" : "branch"),
            start + (match(comment, /\+0x[0-9a-f]+/) ? hexadecimal(substr(comment, RSTART + 1, RLENGTH - 1)) : 0)
    else if ($1 ~ /^(s_endpgm|s_code_end)/) print address, "end"
    else if ($1 ~ /^s_setpc/) print address, "jump", "any"
    else if ($1 == "s_trap") access("trap", "-")
    else if ($1 ~ /^flat_(load|store)/) access($1 ~ /load/ ? "flat-load" : "flat-store", bytes($1))
    else if ($1 ~ /^flat_/) print "fault", kernel, "uses a flat access"
    # Older targets reach local memory through a buffer, a word at a time.
    else if ($1 ~ /^scratch_load/ || $1 == "buffer_load_dword" && !/ lds/) access("local-load", bytes($1))
    else if ($1 ~ /^scratch_store/ || $1 == "buffer_store_dword") access("local-store", bytes($1))
    else if ($1 ~ /^(buffer_(inv|wbinvl1|gl0_inv)|global_inv)/) access("fence", "-")
    else if ($1 ~ /^s_load/) access("constant-load", bytes($1))
    else if ($1 == "s_mul_i32") access("scalar-multiply", "-")
    else if ($1 ~ /^(global|buffer)_load/) access("load", bytes($1), modifiers())
    else if ($1 ~ /^global_store/) access("store", bytes($1), modifiers())
    else if ($1 ~ /^global_atomic_(pk_)?add/) access("atomic", bytes($1), returns_value())
    else if ($1 ~ /^ds_(read|load)/) access("shared-load", bytes($1))
    else if ($1 ~ /^ds_(write|store)/) access("shared-store", bytes($1))
    else if ($1 ~ /^ds_add/) access("shared-atomic", bytes($1), returns_value())
    else if ($1 ~ /^ds_(bpermute|swizzle)/ && kernel ~ /_(shuffle|warp)/) access("shuffle", "-")
    else if ($1 ~ /^ds_/) print "fault", kernel, "uses " $1 ", which the LDS counters would count"
    else if ($1 ~ /^v_(readlane|permlane)|_dpp$/) access("shuffle", "-")
    else if ($1 ~ /^v_(mfma|wmma)_/) access("matrix", "-", "matrix-" ($1 ~ /_iu?8$/ ? "int8" : float_type()))
    else if ($1 ~ /^v_(pk_|dual_)?fmac?_f/) access("multiply-add", "-", float_type())
    else if ($1 ~ /^v_(mul_lo_u32|mad_u32_u24|mad_(co_)?u64_u32)/) access("multiply", "-")
    else if ($1 ~ /^s_barrier(_wait)?$/) access("barrier", "-")
    else if ($1 == "s_memtime" || /SHADER_CYCLES(_LO)?[,)]/) access("clock", "-")
    else if ($1 == "s_memrealtime" || /GET_REALTIME/) access("steady-clock", "-")
    else if (/vmcnt\(0\)/ || /^[ \t]*s_wait_loadcnt 0x0 *$/) access("wait", "-")
    else print address, "other"
}
