#include "explain.h"

#include <inttypes.h>
#include <math.h>

#include "../common/counted.h"
#include "options.h"
#include "request.h"
#include "result/conclusion.h"

#define TABLE_NAME "per request"

/* An index that counts in another unit than the user thinks still gives a likely answer. */
static void put_in_words(const struct plan *plan, struct result *result)
{
    const struct geometry *geometry = plan->geometry;
    const struct warp_request *given = &plan->state->variants[PROVOKED].request;
    const struct warp_request *control = &plan->state->variants[CONTROL].request;
    result_conclude(result, "Each lane reads %s at the address (index * %" PRIu64 " B)%s.",
                    format_bytes(given->width).text, plan->parameters.value[ELEMENT],
                    plan->parameters.given[ELEMENT] ? "" : "; --element sets that factor");
    result_conclude(result,
                    "Sectors and lines of a request: %" PRIu32 " and %" PRIu32
                    ", where adjacent lanes need %" PRIu32 " and %" PRIu32 ".",
                    request_pieces(given, geometry->sector_bytes),
                    request_pieces(given, geometry->line_bytes),
                    request_pieces(control, geometry->sector_bytes),
                    request_pieces(control, geometry->line_bytes));
}

void explain_requests(const struct plan *plan, struct result *result)
{
    const struct geometry *geometry = plan->geometry;
    /* The sizes of its sectors and lines would be guesses. */
    if (!geometry->known)
        return;
    for (size_t i = 0; i < plan->variant_count; i++) {
        const char *name = plan->variants[i].name;
        const struct repeated_request *repeated = &plan->state->variants[i];
        const struct warp_request *request = &repeated->request;
        const double sectors = request_pieces(request, geometry->sector_bytes);
        const double elements = request_pieces(request, request->width);
        const double counted = request_counted_sectors(
            geometry, counted_in(result_variant(result, name), COUNTER_SECTORS_PER_LOAD),
            repeated->table_share);
        result_add_cell(result, TABLE_NAME, name, "sectors", sectors, "");
        result_add_cell(result, TABLE_NAME, name, "lines",
                        request_pieces(request, geometry->line_bytes), "");
        result_add_cell(result, TABLE_NAME, name, "used", elements * request->width, "B");
        result_add_cell(result, TABLE_NAME, name, "moved", sectors * geometry->sector_bytes, "B");
        if (!isnan(counted) && !geometry->emulated)
            result_add_cell(result, TABLE_NAME, name, "counted sectors", counted, "");
    }
    if (plan->parameters.given[INDEX] && !is_in_sweep(&plan->parameters))
        put_in_words(plan, result);
}
