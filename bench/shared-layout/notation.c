/* The forms are those of print() in include/cute/ of NVIDIA/cutlass, and of its Python DSL:
 *
 *   Sw<3,4,3> o smem_ptr[16b](unset) o MODES      a layout that waits for its pointer: bytes
 *   Sw<3,4,3>_smem_ptr[16b](0x400) o MODES        a tensor: bytes
 *   Sw<3,3,3> o _0 o MODES                        elements
 *   smem_ptr[16b](0x400) o Sw<3,3,3> o _0 o MODES
 *   S<3,4,3> o 0 o MODES                          Python, for bytes and for elements
 *   tensor<ptr<f16, smem, align<1024>, S<3,4,3>> o MODES>     Python: bytes
 */
#include "notation.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "kernel/abi.h"
#include "tma.h"

/* No shared memory has offsets of more bits. */
enum { OFFSET_BITS = 24 };

static const char expected[] =
    "expected B,M,S as in CuTe's Swizzle<3,3,3>, a layout as CuTe prints it, or one of TMA's "
    "modes none, 32B, 64B, 128B and 128B_ATOM_32B";

static bool at_end(const struct scanner *scanner)
{
    return *scan_rest(scanner) == '\0';
}

/* "128B", "CU_TENSOR_MAP_SWIZZLE_128B" and CUTLASS's "SW128" */
static enum tma_mode tma_mode_named(struct scanner scanner)
{
    (void)scan_symbol(&scanner, "CU_TENSOR_MAP_");
    if (!scan_symbol(&scanner, "SWIZZLE_"))
        (void)scan_symbol(&scanner, "SW");
    for (enum tma_mode mode = TMA_NONE; mode < TMA_MODES; mode++) {
        struct scanner by_name = scanner, by_span = scanner;
        uint32_t span = 0;
        if (scan_symbol(&by_name, tma_facts[mode].name) && at_end(&by_name))
            return mode;
        if (scan_count(&by_span, &span) && span == tma_facts[mode].span &&
            (at_end(&by_span) || (scan_symbol(&by_span, "B") && at_end(&by_span))))
            return mode;
    }
    return NOT_TMA;
}

static bool read_swizzle(struct scanner *scanner, struct notation *notation, struct error *error)
{
    const struct scanner start = *scanner;
    (void)scan_symbol(scanner, "cute::");
    if (scan_word(scanner, "Sw") || scan_word(scanner, "S"))
        notation->unit = UNIT_UNSAID;
    else
        (void)scan_word(scanner, "Swizzle");
    const bool bracketed = scan_symbol(scanner, "<");
    uint32_t bits = 0, base = 0;
    bool read =
        scan_count(scanner, &bits) && scan_symbol(scanner, ",") && scan_count(scanner, &base);
    uint32_t distance = bits; /* CuTe's default */
    bool negative = false;
    if (read && scan_symbol(scanner, ",")) {
        negative = scan_symbol(scanner, "-");
        read = scan_count(scanner, &distance);
    }
    if (!read || (bracketed && !scan_symbol(scanner, ">")))
        return SCAN_FAIL(scanner, error, "%s", expected);
    (void)scan_symbol(scanner, "{}");
    if ((uint64_t)bits + base + distance > OFFSET_BITS)
        return SCAN_FAIL(&start, error, "the swizzle reaches past the %d bits of an offset",
                         OFFSET_BITS);
    if (distance < bits)
        return SCAN_FAIL(&start, error,
                         "the shift S is less than the B bits that it moves, which CuTe refuses "
                         "too; --layout takes any expression");
    notation->swizzle = (struct swizzle){
        .bits = (int)bits, .base = (int)base, .shift = negative ? -(int)distance : (int)distance};
    return true;
}

static bool read_element_bits(struct scanner *scanner, struct notation *notation,
                              struct error *error)
{
    const struct scanner start = *scanner;
    uint32_t bits = 0;
    if (!scan_count(scanner, &bits) || bits < 8 || bits > 8 * VECTOR_BYTES ||
        bits != power_of_two_below(bits))
        return SCAN_FAIL(&start, error,
                         "expected elements of 8, 16, 32, 64 or 128 bits; recast others to bytes "
                         "before you print");
    notation->element_bytes = bits / 8;
    return true;
}

static bool pointer_is_next(struct scanner scanner)
{
    return scan_symbol(&scanner, "smem_") || scan_symbol(&scanner, "ptr");
}

/* "smem_ptr[16b](unset)", or "smem_ptr_16b(0x400)" from older versions */
static bool read_pointer(struct scanner *scanner, struct notation *notation, struct error *error)
{
    (void)scan_symbol(scanner, "smem_");
    if (!scan_symbol(scanner, "ptr[") && !scan_symbol(scanner, "ptr_"))
        return SCAN_FAIL(
            scanner, error,
            "expected a pointer such as smem_ptr[16b](unset); sparse ones are not known");
    if (!read_element_bits(scanner, notation, error))
        return false;
    if (!scan_symbol(scanner, "b](") && !scan_symbol(scanner, "b("))
        return SCAN_FAIL(scanner, error,
                         "expected the rest of a pointer such as smem_ptr[16b](unset)");
    notation->address = (uint32_t)strtoull(scan_rest(scanner), NULL, 16);
    scan_advance(scanner, strcspn(scan_rest(scanner), ")"));
    return scan_symbol(scanner, ")") || SCAN_FAIL(scanner, error, "expected ')'");
}

static bool expect_composition(struct scanner *scanner, struct error *error)
{
    return scan_symbol(scanner, "o") ||
           SCAN_FAIL(scanner, error, "expected 'o' and the rest of the layout");
}

static bool read_modes(struct scanner *scanner, struct notation *notation, struct error *error)
{
    notation->has_modes = true;
    return modes_read(scanner, &notation->modes, error);
}

/* From the swizzle on, if there is one. */
static bool read_composition(struct scanner *scanner, struct notation *notation,
                             struct error *error)
{
    if (*scan_rest(scanner) == '(')
        return read_modes(scanner, notation, error);
    struct scanner head = *scanner;
    const bool as_in_python = scan_word(&head, "S");
    if (!read_swizzle(scanner, notation, error))
        return false;
    if (!scan_symbol(scanner, "_") && !scan_symbol(scanner, "o"))
        return true;
    if (pointer_is_next(*scanner)) {
        notation->unit = ON_BYTES;
        if (!read_pointer(scanner, notation, error))
            return false;
        if (at_end(scanner))
            return true;
    } else if (*scan_rest(scanner) == '(') {
        return read_modes(scanner, notation, error);
    } else {
        if (scan_symbol(scanner, "_") || !as_in_python)
            notation->unit = ON_ELEMENTS;
        if (!scan_count(scanner, &notation->offset))
            return SCAN_FAIL(scanner, error, "expected an offset such as _0, or smem_ptr");
    }
    return expect_composition(scanner, error) && read_modes(scanner, notation, error);
}

/* What follows "ptr<": "f16, smem, align<1024>, S<3,4,3>>". The type's first number is its bits. */
static bool read_python_pointer(struct scanner *scanner, struct notation *notation,
                                struct error *error)
{
    while (isalpha((unsigned char)*scan_rest(scanner)))
        scan_advance(scanner, 1);
    if (!read_element_bits(scanner, notation, error))
        return false;
    scan_advance(scanner, scan_name_length(scanner));
    while (scan_symbol(scanner, ",")) {
        uint32_t alignment = 0;
        if (scan_word(scanner, "smem") ||
            (scan_symbol(scanner, "align<") && scan_count(scanner, &alignment) &&
             scan_symbol(scanner, ">")))
            continue;
        if (!read_swizzle(scanner, notation, error))
            return false;
        notation->unit = ON_BYTES;
    }
    return scan_symbol(scanner, ">") || SCAN_FAIL(scanner, error, "expected ',' or '>'");
}

static bool read_printed(struct scanner *scanner, struct notation *notation, struct error *error)
{
    const bool in_python = scan_symbol(scanner, "tensor<ptr<");
    if (!in_python && !pointer_is_next(*scanner))
        return read_composition(scanner, notation, error);
    if (!(in_python ? read_python_pointer : read_pointer)(scanner, notation, error) ||
        !expect_composition(scanner, error))
        return false;
    if (notation->unit == ON_BYTES) {
        if (!read_modes(scanner, notation, error))
            return false;
    } else {
        if (!read_composition(scanner, notation, error))
            return false;
        /* This swizzle comes before the pointer, so it sees neither bytes nor the address. */
        notation->unit = ON_ELEMENTS;
        notation->address = 0;
    }
    return !in_python || scan_symbol(scanner, ">") || SCAN_FAIL(scanner, error, "expected '>'");
}

bool notation_parse(const char *option, const char *text, struct notation *notation,
                    struct error *error)
{
    struct scanner scanner;
    if (!scan_start(&scanner, option, text, error))
        return false;
    *notation = (struct notation){.option = option, .text = text, .tma = tma_mode_named(scanner)};
    if (notation->tma != NOT_TMA)
        return true;
    if (!read_printed(&scanner, notation, error))
        return false;

    (void)scan_symbol(&scanner, ":"); /* as print_tensor ends its heading, or in place of a space */
    const struct scanner last_word = scanner;
    enum swizzle_unit unit = notation->unit;
    if (scan_word(&scanner, "bytes"))
        unit = ON_BYTES;
    else if (scan_word(&scanner, "elements"))
        unit = ON_ELEMENTS;
    if (unit != notation->unit && notation->unit >= ON_ELEMENTS)
        return SCAN_FAIL(&last_word, error, "in this form the swizzle acts on %s",
                         notation->unit == ON_BYTES ? "bytes" : "elements");
    notation->unit = unit;
    return at_end(&scanner) ||
           SCAN_FAIL(&scanner, error, "expected the end, or the word bytes or elements");
}
