#include "picture.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

/* "0-3,8": as much as fits, then how many more. */
static void list_lanes(uint64_t lanes, struct picture_cell *cell)
{
    while (lanes != 0 && strlen(cell->text) < 12) {
        const int first = __builtin_ctzll(lanes);
        int last = first;
        for (lanes &= lanes - 1; lanes != 0 && __builtin_ctzll(lanes) == last + 1; last++)
            lanes &= lanes - 1;
        TEXT_APPEND(cell->text, "%s%d", cell->text[0] != '\0' ? "," : "", first);
        if (last > first)
            TEXT_APPEND(cell->text, "%c%d", last > first + 1 ? '-' : ',', last);
    }
    if (lanes != 0)
        TEXT_APPEND(cell->text, " and %d more", __builtin_popcountll(lanes));
}

/* Line 0 of each kind holds headings. The longer side lies across, which keeps a picture low. */
struct canvas {
    struct picture *picture;
    bool passes_across;
};

static struct picture_cell *cell_at(struct canvas canvas, uint32_t pass_line, uint32_t bank_line)
{
    return canvas.passes_across ? picture_cell(canvas.picture, bank_line, pass_line)
                                : picture_cell(canvas.picture, pass_line, bank_line);
}

static void draw_slot(struct canvas canvas, uint32_t line, const struct bank_rule *rule,
                      uint32_t slot, const struct service *service, uint64_t lanes)
{
    const uint32_t banks = rule->slot_bytes / WORD_BYTES;
    struct picture_cell *heading = cell_at(canvas, 0, line);
    TEXT_SET(heading->text, "%s%" PRIu32, canvas.passes_across ? "bank " : "", slot * banks);
    if (banks > 1)
        TEXT_APPEND(heading->text, "-%" PRIu32, (slot + 1) * banks - 1);
    for (uint32_t pass = 0; pass < service->passes; pass++) {
        uint64_t served = 0;
        for (uint32_t lane = 0; lane < rule->lanes; lane++)
            served |= lanes & (uint64_t)(service->pass_of_lane[lane] == pass) << lane;
        list_lanes(served, cell_at(canvas, pass + 1, line));
        cell_at(canvas, pass + 1, line)->marked = (served & service->delayed_lanes) != 0;
    }
}

void draw_request(struct result *result, const struct traffic *traffic,
                  const struct tile_access *access, uint32_t request, const char *subject)
{
    const struct bank_rule *rule = &access->rule;
    uint32_t offsets[MOST_LANES];
    request_offsets(&traffic->accesses, &traffic->layout, request, offsets);
    const struct service service = serve(rule, offsets);
    uint64_t lanes_of_slot[MOST_BANKS] = {0};
    uint32_t used = 0;
    for (uint32_t lane = 0; lane < rule->lanes; lane++) {
        uint64_t *lanes = &lanes_of_slot[offsets[lane] / rule->slot_bytes % rule->slots];
        used += *lanes == 0;
        *lanes |= UINT64_C(1) << lane;
    }

    struct canvas canvas = {.passes_across = service.passes > used};
    canvas.picture = canvas.passes_across
                         ? result_add_picture(result, used + 1, service.passes + 1)
                         : result_add_picture(result, service.passes + 1, used + 1);
    if (!canvas.picture) {
        result_set_status(result, STATUS_ERROR, "the host is out of memory");
        return;
    }
    TEXT_SET(canvas.picture->title, "%s: the lanes that each bank serves in each pass.", subject);
    if (service.delayed_lanes != 0)
        TEXT_APPEND(canvas.picture->title,
                    " Marked lanes wait for their bank, so the request takes %" PRIu32
                    " passes instead of %" PRIu32 ".",
                    service.passes, service.fewest);
    TEXT_SET(cell_at(canvas, 0, 0)->text, "%s", canvas.passes_across ? "pass" : "bank");
    for (uint32_t pass = 1; pass <= service.passes; pass++)
        TEXT_SET(cell_at(canvas, pass, 0)->text, "%s%" PRIu32, canvas.passes_across ? "" : "pass ",
                 pass);
    for (uint32_t slot = 0, line = 1; slot < rule->slots; slot++)
        if (lanes_of_slot[slot] != 0)
            draw_slot(canvas, line++, rule, slot, &service, lanes_of_slot[slot]);
}
