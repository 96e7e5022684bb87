/* A run over time: its speed, and what the sensors read meanwhile. */
#include "analysis/report/page.h"

#include <math.h>

/* The plots are one for each metric, and then these. */
enum { CLOCK_PLOT = METRIC_COUNT, TEMPERATURE_PLOT, POWER_PLOT, PLOT_COUNT };

static void add_reading(struct page *page, struct plot *plot, const struct curve *like,
                        const struct moment *moment, double reading)
{
    const struct curve_sample sample = {.x = moment->seconds, .y = {reading, NAN, NAN}};
    page_add_sample(page, plot, like, sample);
}

static void add_series(struct page *page, struct plot plots[PLOT_COUNT], const struct curve *like,
                       const struct result *result, const struct variant_result *variant)
{
    /* A GPU that fails by slowing down is best explained by that very curve. */
    const bool has_speed =
        is_measured(result) || (result->status == STATUS_FAILED && result->verified);
    for (size_t i = 0; i < variant->series_count; i++) {
        const struct moment *moment = &variant->series[i];
        add_reading(page, &plots[result->headline], like, moment, has_speed ? moment->value : NAN);
        add_reading(page, &plots[CLOCK_PLOT], like, moment, moment->clock_hz);
        add_reading(page, &plots[TEMPERATURE_PLOT], like, moment,
                    moment->temperature - ZERO_CELSIUS);
        add_reading(page, &plots[POWER_PLOT], like, moment, moment->power);
    }
}

static void write_throttling(const struct page *page, const struct curve *named,
                             const struct variant_result *variant)
{
    uint32_t seen = 0;
    for (size_t i = 0; i < variant->series_count; i++) {
        const struct gpu_state fresh = {.throttle = variant->series[i].throttle & ~seen};
        seen |= fresh.throttle;
        if (fresh.throttle == 0)
            continue;
        html(page->stream, "<p class=\"finding\">");
        page_mark_gpu(page, named->gpu);
        html(page->stream, "%s: throttling (%s) was first seen after %s.</p>\n", named->name.text,
             describe_throttle(&fresh).text, format_seconds(variant->series[i].seconds).text);
    }
}

static void add_sweep(struct page *page, struct plot plots[PLOT_COUNT],
                      const struct page_sweep *sweep)
{
    for (size_t i = 0; i < sweep->span.count; i++) {
        const struct result *result = &sweep->span.results[i];
        for (size_t v = 0; !result->device.geometry.emulated && v < result->variant_count; v++) {
            const struct variant_result *variant = &result->variants[v];
            if (variant->series_count < 2)
                continue;
            struct label name = shown_point(sweep, result);
            TEXT_JOIN(name.text, " ", "%s", variant->name);
            const struct curve like = page_name_curve(sweep, name.text);
            add_series(page, plots, &like, result, variant);
            write_throttling(page, &like, variant);
        }
    }
}

void page_write_series(struct page *page, const struct topic *topic)
{
    struct plot plots[PLOT_COUNT] = {
        [CLOCK_PLOT] = {.y_name = "clock", .y_unit = "Hz"},
        [TEMPERATURE_PLOT] = {.y_name = "temperature", .y_unit = "C"},
        [POWER_PLOT] = {.y_name = "power", .y_unit = "W"},
    };
    for (size_t kind = 0; kind < METRIC_COUNT; kind++) {
        plots[kind].y_name = metric_infos[kind].name;
        plots[kind].y_unit = metric_infos[kind].unit;
    }
    for (size_t s = 0; s < topic->count; s++)
        add_sweep(page, plots, &topic->sweeps[s]);
    size_t written = 0;
    for (struct plot *plot = plots; plot < plots + PLOT_COUNT; plot++) {
        if (plot->curve_count == 0)
            continue;
        if (written++ == 0)
            html(page->stream, "<div class=\"series\">\n");
        plot->style = PLOT_OVER_TIME;
        TEXT_SET(plot->name.text, "%s-%s-over-time", topic->name, plot->y_name);
        TEXT_SET(plot->x_title.text, "time (s)");
        page_write_plot(page, plot);
        plot_free(plot);
    }
    if (written > 0)
        html(page->stream, "</div>\n");
}
