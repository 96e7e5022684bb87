/* The report: one page of HTML that needs no script and no network. */
#ifndef GPUGAUGE_ANALYSIS_REPORT_PAGE_H
#define GPUGAUGE_ANALYSIS_REPORT_PAGE_H

#include "analysis/html.h"
#include "analysis/report/outline.h"
#include "analysis/report/plot.h"
#include "base/dictionary.h"

struct page_request {
    const struct sources *sources;
    const char *plot_folder;    /* where each plot is also saved, or NULL */
    struct error *plot_problem; /* gets a message if plots had to be left out */
};

/* A content_writer for a struct page_request. */
bool page_write(FILE *stream, const void *request, struct error *error);

/* The rest is for its parts. */
struct page {
    FILE *stream;
    const struct page_request *request;
    struct outline outline;
    struct dictionary plot_files;
    /* After a failure the parts may still write, but the page is not used. */
    struct error *error;
    bool failed;
};

/* What a sweep of more points has for each of them is folded away. */
enum { MOST_OPEN_POINTS = 4 };

/* Notes a lack of memory if `allocated` is NULL, and returns it. */
void *page_check(struct page *page, void *allocated);
#define PAGE_APPEND(page, items, count) page_check((page), APPEND(items, count))
/* As dictionary_number. */
bool page_number(struct page *page, struct dictionary *dictionary, const char *text,
                 size_t *number);

/* The GPU's letter; empty on a page of one GPU. */
struct phrase page_letter(const struct page *page, size_t gpu);
const char *page_gpu_name(const struct page *page, size_t gpu);
/* That letter in its colour. */
void page_mark_gpu(const struct page *page, size_t gpu);
/* Also the file, where it is needed to tell the sweep from others. */
void page_mark_sweep(const struct page *page, const struct page_sweep *sweep);
/* What tells a point from the others of its sweep: its parameters, and its peer. */
struct label shown_point(const struct page_sweep *sweep, const struct result *result);
/* Emulated and failed results have no figure to show. */
struct estimate shown_figure(const struct result *result, const struct variant_result *variant);
/* "31.4×" */
struct phrase shown_ratio(double ratio);
/* "±0.2%", or empty. */
struct phrase shown_interval(struct estimate estimate);

/* The class that gives each verdict its colour. */
extern const char *const verdict_classes[VERDICT_COUNT];

void page_write_style(const struct page *page);
void page_write_verdict(const struct page *page, size_t gpu);
void page_write_summary(struct page *page);
void page_write_topic(struct page *page, const struct topic *topic);
void page_write_figures(const struct page *page, const struct topic *topic, bool has_plot);
/* Why figures are missing or not proven. */
void page_write_problems(struct page *page, const struct page_sweep *sweep);
/* The variants that did not run, and why. */
void page_write_skipped(struct page *page, const struct page_sweep *sweep);
/* What the figures mean. */
void page_write_sentences(struct page *page, const struct page_sweep *sweep);
void page_write_levels(struct page *page);
void page_write_findings(struct page *page, const struct topic *topic);
void page_write_pictures(const struct page *page, const struct page_sweep *sweep);
void page_write_counters(const struct page *page, const struct topic *topic);
/* False if the topic has no curve, or it cannot be drawn. */
bool page_write_curves(struct page *page, const struct topic *topic);
void page_write_series(struct page *page, const struct topic *topic);
void page_write_roofline(struct page *page, size_t gpu);

/* Shades the memory levels of a GPU along an axis of sizes. Returns where they come from. */
const char *page_add_level_bands(const struct page *page, size_t gpu, struct plot *plot);
/* Adds to the curve with the GPU and the name of `like`, which is made if it is new. A sample
 * without a value is left out. */
void page_add_sample(struct page *page, struct plot *plot, const struct curve *like,
                     struct curve_sample sample);
/* `name` and what tells the sweep from the GPU's others. */
struct curve page_name_curve(const struct page_sweep *sweep, const char *name);
/* Writes the plot with its legend, and saves it if that was asked for. False if it is not drawn. */
bool page_write_plot(struct page *page, struct plot *plot);

#endif
