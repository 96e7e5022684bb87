/* Layouts as CuTe prints them, and TMA's modes. */
#include <stdlib.h>

#include "bench/shared-layout/given.h"
#include "planning.h"
#include "suite.h"

static struct error error;
static struct tile tile;
static struct layout layout;

/* With no shape, the notation gives it. */
static bool lay_out(const char *text, const char *shape, uint32_t element_bytes)
{
    free(layout.table);
    layout.table = NULL;
    struct notation notation;
    if (!notation_parse("swizzle", text, &notation, &error))
        return false;
    ck_assert(notation.element_bytes == 0 || notation.element_bytes == element_bytes);
    const struct phrase own = given_shape(&notation, element_bytes);
    return tile_parse(shape ? shape : own.text, element_bytes, 227 * KIB, &tile, &error) &&
           given_layout(&notation, &tile, 0, &layout, &error);
}

/* Of every offset, by CuTe's coordinates. */
static uint32_t fingerprint(bool swapped)
{
    uint32_t sum = 0;
    for (uint32_t i = 0; i < tile.rows * tile.cols; i++) {
        const struct position place = {i / tile.cols, i % tile.cols};
        const uint32_t m = swapped ? place.col : place.row, k = swapped ? place.row : place.col;
        sum += layout_offset(&tile, &layout, place) * (m * m * 31 + k * k * 7 + m * k + 1);
    }
    return sum;
}

#define BYTES_128 "Sw<3,4,3> o smem_ptr[16b](unset) o "
#define ATOM "(_8,_64):(_64,_1)"
#define AMPERE "Sw<3,3,3> o _0 o (_8,(_8,_8)):(_8,(_1,_64))"

/* Each fingerprint was computed with CuTe itself, from the addresses in a tensor of that layout. */
static const struct {
    const char *text, *shape;
    uint32_t element_bytes;
    uint32_t fingerprint;
    bool swapped;
} known[] = {
    {BYTES_128 ATOM, NULL, 2, 1350268672, false},
    {"Sw<3,4,3>_smem_ptr[16b](0x55ba6c0c3800) o " ATOM ":", NULL, 2, 1350268672, false},
    {"S<3,4,3> o smem_ptr_16b(unset) o " ATOM, NULL, 2, 1350268672, false},
    {"Sw<3,3,3> o _0 o " ATOM, NULL, 2, 1350268672, false},
    {"smem_ptr[16b](0x480) o Sw<3,3,3> o _0 o " ATOM, NULL, 2, 1350268672, false},
    {"S<3,3,3> o 0 o (8,64):(64,1)", NULL, 2, 1350268672, false},
    {"S<3,4,3> o 0 o (8, 64):(64, 1) bytes", NULL, 2, 1350268672, false},
    {"tensor<ptr<bf16, smem, align<1024>, S<3,4,3>> o (8,64):(64,1)>", NULL, 2, 1350268672, false},
    {"Sw<3,4,3> bytes", "8x64", 2, 1350268672, false},
    {BYTES_128 "(_64,_8):(_1,_64)", NULL, 2, 1162156800, true},
    {BYTES_128 "((_8,_8),(_64,_2)):((_64,_512),(_1,_4096))", NULL, 2, 3269062656, false},
    {BYTES_128 ATOM, "64x128", 2, 3269062656, false},
    {"128B", "64x128", 2, 3269062656, false},
    {" cu_tensor_map_swizzle_128b ", "64x128", 2, 3269062656, false},
    {"SW128", "64x128", 2, 3269062656, false},
    {BYTES_128 "((_8,_16),(_64,_1),(_1,_3)):((_64,_512),(_1,_0),(_0,_8192))", NULL, 2, 4198035456,
     false},
    {BYTES_128 "((_128,_16),_1,_4):((_64,_1),_0,_16)", NULL, 2, 4198035456, false},
    {BYTES_128 "((_64,_2),(_8,_8),(_1,_3)):((_1,_4096),(_64,_512),(_0,_8192))", NULL, 2, 3066703872,
     true},
    {"128B", "64x128", 2, 3066703872, true},
    {BYTES_128 "((_64,_2),(_8,_4)):((_1,_512),(_64,_1024))", NULL, 2, 3531347968, true},
    {BYTES_128 "(_64,_8):(_1,_64)", "32x128", 2, 3531347968, true},
    {"Sw<2,4,3> o smem_ptr[32b](unset) o ((_8,_4),(_16,_4)):((_16,_128),(_1,_512))", NULL, 4,
     2550324224, false},
    {"64 B", "32x64", 4, 2550324224, false},
    {"Sw<0,4,3> o smem_ptr[8b](unset) o (_8,_16):(_16,_1)", "32x64", 1, 2569096192, false},
    {"smem_ptr[8b](0x800) o ((_8,_4),(_16,_4)):((_16,_128),(_1,_512))", NULL, 1, 2569096192, false},
    {AMPERE, NULL, 2, 1919264512, false},
    {AMPERE, "32x128", 2, 4267800576, false},
    {"Sw<3,3,3> o _0 o ((_8,4),((_8,_8),2)):((_8,_512),((_1,_64),2048))", NULL, 2, 4267800576,
     false},
};

START_TEST(every_offset_is_cutes)
{
    ck_assert_msg(lay_out(known[_i].text, known[_i].shape, known[_i].element_bytes), "%s",
                  error.message);
    ck_assert_uint_eq(fingerprint(known[_i].swapped), known[_i].fingerprint);
}
END_TEST

static void assert_offset(const char *text, const char *shape, uint32_t element_bytes,
                          struct position place, uint32_t offset)
{
    ck_assert_msg(lay_out(text, shape, element_bytes), "%s", error.message);
    ck_assert_uint_eq(layout_offset(&tile, &layout, place), offset);
}

/* Worked out by hand. */
START_TEST(units_starts_and_panels_count)
{
    const struct position place = {5, 0};
    static const char *const on_elements[] = {"3,4,3", "Swizzle<3,4,3>", "Sw<3,4,3> elements",
                                              "Sw<3,4,3> o _0 o (_8,_64):(_64,_1)"};
    for (size_t i = 0; i < COUNT_OF(on_elements); i++)
        assert_offset(on_elements[i], "8x64", 2, place, 5 * 64 + 2 * 16);
    assert_offset("Sw<3,4,3>", "8x128", 1, place, 5 * 128 + 5 * 16);
    assert_offset("Sw<3,4,3>_smem_ptr[16b](0x480) o " ATOM, NULL, 2, place, 6 * 64 + 6 * 8);
    assert_offset("Sw<3,3,3> o 1088 o " ATOM, NULL, 2, place, 6 * 64 + 6 * 8);
    assert_offset("(8,64):(72,1)", NULL, 2, place, 5 * 72);
    assert_offset(
        "tensor<ptr<f8E4M3FN, smem, S<3,4,3>> o ((8,32),1,(4,2),2):((128,1),0,(32,1024),2048)>",
        NULL, 1, (struct position){5, 128 + 33}, 1024 + 5 * 128 + 7 * 16 + 1);
    assert_offset("none", "8x40", 2, place, 5 * 40);
    assert_offset("32B", "8x32", 1, place, 5 * 32 + 16);
    assert_offset("128B_ATOM_32B", "8x32", 4, place, 5 * 32 + 8);
    /* The second box starts at the next multiple of 1,024 bytes, and is half empty. */
    assert_offset("128B", "12x96", 2, (struct position){5, 64}, 1024 + 5 * 64 + 5 * 8);
}
END_TEST

START_TEST(doubts_and_faults_are_named)
{
    static const char *const cases[][2] = {
        {"Sw<3,4,3>", "--swizzle=128B"},
        {"S<2,4,3>", "--swizzle=64B"},
        {"S<3,4,3> o 0 o (8,64):(64,1)", "on bytes or on elements?"},
        {BYTES_128 ATOM " elements", "acts on bytes"},
        {"1,0,3 bytes", "splits elements of 2 bytes"},
        {"256B", "128B_ATOM_32B"},
        {"128B_ATOM_64B", "128B_ATOM_32B"},
        {"Sw<3,4,3> o smem_ptr[4b](unset) o " ATOM, "recast"},
        {"Sw<3,4,3> o smem_sparse<2>_ptr[16b](unset) o " ATOM, "sparse"},
        {"Sw<3,4,3> o smem_ptr[16b](unset", "')'"},
        {"S<3,3,3> o 0 o (?,64):(64,1)", "in place of '?'"},
        {"(8,64)", "the strides"},
        {"(8,(8,8)):((64,1),8)", "not nested alike"},
        {"(512):(1)", "two modes"},
        {"(0,64):(64,1)", "no elements"},
        {"(8,48):(48,1)", "neither a multiple nor a part"},
        {"(8,64):(72,1)", "gaps"},
        {"(16,64):(32,1)", "both get the offset 32"},
        {"(16,64):(99999999999,1)", "row 1, col 0 gets the offset"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_msg(!lay_out(cases[i][0], "16x64", 2), "%s", cases[i][0]);
        assert_holds(error.message, cases[i][1]);
    }
    /* Bytes are elements here, but TMA would make two panels. */
    ck_assert(!lay_out("Sw<3,4,3>", "8x256", 1));
    ck_assert(!lay_out("128B", "8x32", 2));
    assert_holds(error.message, "the tile's have 64");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_offset_is_cutes, 0, COUNT_OF(known));
    tcase_add_test(tests, units_starts_and_panels_count);
    tcase_add_test(tests, doubts_and_faults_are_named);
}
