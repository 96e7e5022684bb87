#include "analysis/html.h"

#include <stdarg.h>
#include <string.h>

static void put_text(FILE *stream, const char *text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    for (; *text != '\0'; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(entities[found - special], stream);
        else
            fputc((unsigned char)*text < ' ' || *text == 0x7f ? '?' : *text, stream);
    }
}

void html(FILE *stream, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (const char *slot = strstr(markup, "%s"); slot; slot = strstr(markup, "%s")) {
        fwrite(markup, 1, (size_t)(slot - markup), stream);
        put_text(stream, va_arg(arguments, const char *));
        markup = slot + 2;
    }
    fputs(markup, stream);
    va_end(arguments);
}
