#include "scanner.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/arithmetic.h"

bool scan_start(struct scanner *scanner, const char *option, const char *text, struct error *error)
{
    if (strnlen(text, MAX_TEXT_LENGTH + 1) > MAX_TEXT_LENGTH)
        return FAIL(error, EXIT_USAGE, "--%s: the text is longer than %d characters", option,
                    MAX_TEXT_LENGTH);
    *scanner = (struct scanner){.option = option, .text = text};
    scan_advance(scanner, 0);
    return true;
}

const char *scan_rest(const struct scanner *scanner)
{
    return scanner->text + scanner->at;
}

void scan_advance(struct scanner *scanner, size_t length)
{
    scanner->at += length;
    scanner->at += strspn(scan_rest(scanner), " \t\r\n");
}

size_t scan_name_length(const struct scanner *scanner)
{
    const unsigned char *rest = (const unsigned char *)scan_rest(scanner);
    size_t length = 0;
    while (isalpha(rest[length]) || rest[length] == '_' || (length > 0 && isdigit(rest[length])))
        length++;
    return length;
}

bool scan_symbol(struct scanner *scanner, const char *symbol)
{
    if (strncasecmp(scan_rest(scanner), symbol, strlen(symbol)) != 0)
        return false;
    scan_advance(scanner, strlen(symbol));
    return true;
}

bool scan_word(struct scanner *scanner, const char *word)
{
    return scan_name_length(scanner) == strlen(word) && scan_symbol(scanner, word);
}

bool scan_count(struct scanner *scanner, uint32_t *count)
{
    const char *rest = scan_rest(scanner);
    if (!isdigit((unsigned char)*rest))
        return false;
    char *end = NULL;
    *count = (uint32_t)smaller(strtoull(rest, &end, 10), UINT32_MAX);
    scan_advance(scanner, (size_t)(end - rest));
    return true;
}

void scan_error(const struct scanner *scanner, struct error *error, const char *format, ...)
{
    char cause[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (*scan_rest(scanner) == '\0')
        error_set(error, EXIT_USAGE, "--%s: at the end of '%s': %s", scanner->option, scanner->text,
                  cause);
    else
        error_set(error, EXIT_USAGE, "--%s: at character %zu of '%s': %s", scanner->option,
                  scanner->at + 1, scanner->text, cause);
}
