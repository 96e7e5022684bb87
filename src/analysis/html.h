#ifndef GPUGAUGE_ANALYSIS_HTML_H
#define GPUGAUGE_ANALYSIS_HTML_H

#include <stdio.h>

/* `markup` is written as it is. Each %s in it, the only conversion, takes text, which stays text
 * in an element or in a quoted attribute. */
void html(FILE *stream, const char *markup, ...) __attribute__((format(printf, 2, 3)));

#endif
