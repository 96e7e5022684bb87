#include "analysis/judge/profile.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "analysis/judge/csv_line.h"
#include "analysis/judge/numeral.h"
#include "base/arithmetic.h"
#include "base/array.h"
#include "base/text.h"

#define DELIMITERS ",;\t"

enum column { KERNEL, LAUNCH, PROCESS, GRID, BLOCK, COUNTER, UNIT, VALUE, COLUMN_COUNT };

static const struct dialect {
    const char *source;
    const char *headings[COLUMN_COUNT];
} ncu = {"ncu",
         {"Kernel Name", "ID", "Process ID", "Grid Size", "Block Size", "Metric Name",
          "Metric Unit", "Metric Value"}},
  rocprof = {"rocprofv3",
             {"Kernel_Name", "Dispatch_Id", "Process_Id", "Grid_Size", NULL, "Counter_Name", NULL,
              "Counter_Value"}};

/* What ncu has said since the last heading. */
struct ncu_log {
    bool has_lines, leaves_caches, replays_application;
};

struct reader {
    const char *path;
    struct profile *profile;
    struct error *error;
    size_t line, table;
    const struct dialect *dialect; /* NULL above the first heading, and for perf */
    struct ncu_log log;
    enum cache_state caches; /* of the present table */
    char delimiter;
    size_t columns[COLUMN_COUNT];
    struct csv_line heading, units, row;
    struct dictionary perf_parts; /* the events seen so far, each with its interval and CPU */
};

static bool refuse(const struct reader *reader, const char *text, const char *problem)
{
    return FAIL(reader->error, EXIT_USAGE, "%s: line %zu: '%.64s' %s", reader->path, reader->line,
                text, problem);
}

static const char *field(const struct reader *reader, enum column column)
{
    return csv_line_field(&reader->row, reader->columns[column]);
}

static enum lone_mark lone_mark_of(const struct reader *reader, bool is_count)
{
    if (is_count)
        return LONE_MARK_GROUPS;
    return reader->delimiter == ',' ? LONE_MARK_AS_ENGLISH : LONE_MARK_UNKNOWN;
}

/* The factor of "Gbyte", "MiB" or "usecond". Times count in nanoseconds, as CUPTI's do. */
static double scale_of(const char *unit, size_t length)
{
    static const struct {
        const char *name;
        double scale;
    } units[] = {{"KiB", 0x1p10},  {"MiB", 0x1p20},  {"GiB", 0x1p30}, {"us", 1e3},
                 {"usecond", 1e3}, {"msecond", 1e6}, {"ms", 1e6},     {"msec", 1e6},
                 {"second", 1e9},  {"s", 1e9}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strlen(units[i].name) == length && strncmp(unit, units[i].name, length) == 0)
            return units[i].scale;
    static const char prefixes[] = "KMGTP";
    const char *prefix = length > 1 && (islower((unsigned char)unit[1]) || unit[1] == 'B')
                             ? strchr(prefixes, unit[0])
                             : NULL;
    return prefix ? pow(1000, (double)(prefix - prefixes + 1)) : 1;
}

static double unit_scale(const char *unit)
{
    const size_t length = strcspn(unit, "/");
    const char *per = unit + length + (unit[length] == '/');
    /* A rate is per second in every base unit. */
    const bool per_time = per[0] != '\0' && (strstr(per, "second") || strcmp(per + 1, "s") == 0 ||
                                             strcmp(per, "s") == 0);
    return scale_of(unit, length) / scale_of(per, strlen(per)) * (per_time ? 1e9 : 1);
}

static bool add_cell(struct reader *reader, const struct profile_cell *cell)
{
    struct profile_cell *added = APPEND(reader->profile->cells, reader->profile->count);
    if (added)
        *added = *cell;
    return added || FAIL_NO_MEMORY(reader->error);
}

static bool is_blank_value(const char *text)
{
    return text[0] == '\0' || text[0] == '<' || strcasecmp(text, "n/a") == 0 ||
           strcasecmp(text, "nan") == 0 || strcasecmp(text, "no data") == 0;
}

static bool add_reading(struct reader *reader, struct profile_cell cell, const char *name,
                        const char *unit, const char *text)
{
    const struct word *counter = dictionary_find(reader->profile->counters, name);
    if (!counter)
        return true;
    cell.counter = counter->number;
    if (!dictionary_add(reader->profile->collected, name, reader->error))
        return false;
    if (is_blank_value(text))
        return true;
    const double scale = unit_scale(unit);
    const char *suffix = strrchr(name, '.');
    const bool is_count =
        reader->dialect == &ncu && scale == 1 && suffix && strcmp(suffix, ".sum") == 0;
    struct numeral numeral;
    const char *problem = numeral_read(text, lone_mark_of(reader, is_count), &numeral);
    if (problem)
        return refuse(reader, text, problem);
    if (is_count && numeral.value != floor(numeral.value))
        return refuse(reader, text,
                      "is a fraction of a count: its unit is lost, or a spreadsheet took a "
                      "separator for a decimal mark; use the profiler's own file");
    cell.value = numeral.value * scale;
    /* A scaled value has two decimals or more, even if a spreadsheet has dropped the zeroes.
     * Only zero is written as "0.00000000e+00", as rocprofv3 does. */
    if (numeral.scientific ? numeral.value != 0 : scale != 1)
        cell.rounding = scale / 2 * fmin(numeral.last_digit, numeral.scientific ? INFINITY : 0.01);
    return add_cell(reader, &cell);
}

/* The product of a size such as "(256, 1, 1)", or a plain count. NAN for anything else. */
static double product_of(const char *text)
{
    struct numeral numeral;
    if (text[0] != '(')
        return numeral_read(text, LONE_MARK_GROUPS, &numeral) || numeral.scientific ? NAN
                                                                                    : numeral.value;
    double product = 1;
    for (char *end = NULL; text[0] == '(' || text[0] == ','; text = end)
        product *= (double)strtoull(text + 1, &end, 10);
    return text[0] == ')' && product > 0 ? product : NAN;
}

/* Profilers add the arguments, or ".kd" for AMD's descriptor. */
static const struct word *find_kernel(const struct reader *reader)
{
    const char *text = field(reader, KERNEL);
    char name[128];
    TEXT_SET(name, "%.*s", (int)strcspn(text, "(. "), text);
    return dictionary_find(reader->profile->kernels, name);
}

static bool is_raw_page(const struct reader *reader)
{
    return reader->columns[COUNTER] == SIZE_MAX;
}

static bool read_row(struct reader *reader, bool is_last)
{
    const struct csv_line *row = &reader->row;
    struct profile_cell cell = {.table = reader->table,
                                .counter = NO_COUNTER,
                                .caches = reader->caches,
                                .line = reader->line};
    if (is_raw_page(reader) && reader->units.count == 0 && row->count == reader->heading.count &&
        field(reader, LAUNCH)[0] == '\0' && field(reader, KERNEL)[0] == '\0') {
        for (size_t i = 0; i < row->count; i++)
            if (row->fields[i][0] != '\0') {
                reader->units = reader->row;
                reader->row = (struct csv_line){0};
                break;
            }
        return true;
    }
    const struct word *ours = find_kernel(reader);
    const size_t needed = is_raw_page(reader) ? reader->heading.count : reader->columns[VALUE] + 1;
    if ((ours || (is_last && row->count > 1)) && (row->malformed || row->count < needed))
        return FAIL(reader->error, EXIT_USAGE,
                    "%s: line %zu is truncated, or its quotes are broken", reader->path,
                    reader->line);
    if (!ours)
        return true;
    if (csv_line_field(row, reader->heading.count)[0] != '\0')
        return FAIL(reader->error, EXIT_USAGE,
                    "%s: line %zu has more fields than the heading; a value has lost its quotes",
                    reader->path, reader->line);
    cell.kernel = ours->number;
    cell.launch = product_of(field(reader, LAUNCH));
    if (isnan(cell.launch))
        return refuse(reader, field(reader, LAUNCH), "is not the number of a launch");
    cell.process = fmax(product_of(field(reader, PROCESS)), 0);
    cell.threads = product_of(field(reader, GRID));
    if (reader->dialect == &ncu)
        cell.threads *= product_of(field(reader, BLOCK));
    cell.is_part = reader->dialect == &rocprof;
    bool done = add_cell(reader, &cell);
    if (!is_raw_page(reader))
        return done && add_reading(reader, cell, field(reader, COUNTER), field(reader, UNIT),
                                   field(reader, VALUE));
    for (size_t i = 0; done && i < reader->heading.count; i++)
        done = add_reading(reader, cell, reader->heading.fields[i],
                           csv_line_field(&reader->units, i), row->fields[i]);
    return done;
}

static bool has_words(const char *text, size_t length, const char *words)
{
    return memmem(text, length, words, strlen(words)) != NULL;
}

static void read_log(struct ncu_log *log, const char *text, size_t length)
{
    log->has_lines |= has_words(text, length, "==PROF==");
    log->leaves_caches |= has_words(text, length, "uncontrolled GPU caches");
    log->replays_application |= has_words(text, length, "application replay");
}

static enum cache_state caches_of(const struct ncu_log *log)
{
    if (!log->has_lines)
        return CACHES_UNTOLD;
    return log->leaves_caches && log->replays_application ? CACHES_KEPT : CACHES_DISTURBED;
}

static bool start_table(struct reader *reader, const struct dialect *dialect, char delimiter)
{
    csv_line_free(&reader->heading);
    csv_line_free(&reader->units);
    reader->heading = reader->row;
    reader->row = (struct csv_line){0};
    /* What looked like perf above the first heading was the program's own output. */
    if (!reader->dialect)
        reader->profile->count = 0;
    reader->dialect = dialect;
    reader->delimiter = delimiter;
    reader->profile->source = dialect->source;
    reader->table++;
    reader->caches = dialect == &ncu ? caches_of(&reader->log) : CACHES_KEPT;
    reader->log = (struct ncu_log){.has_lines = false};
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        reader->columns[i] = dialect->headings[i]
                                 ? csv_line_column(&reader->heading, dialect->headings[i])
                                 : SIZE_MAX;
    const bool raw = dialect == &ncu && is_raw_page(reader) && reader->columns[VALUE] == SIZE_MAX;
    static const enum column required[] = {LAUNCH, COUNTER, VALUE, UNIT};
    for (size_t i = 0; i < (raw ? 1 : COUNT_OF(required)); i++)
        if (dialect->headings[required[i]] && reader->columns[required[i]] == SIZE_MAX)
            return refuse(reader, dialect->headings[required[i]],
                          "is not among the columns; judge needs the counters of each launch");
    return true;
}

/* Sets `found` if the line is a table's heading. The heading also shows the delimiter. */
static bool read_heading(struct reader *reader, const char *text, size_t length, bool *found)
{
    static const struct dialect *const dialects[] = {&ncu, &rocprof};
    if (!has_words(text, length, "ernel") && !has_words(text, length, "ERNEL"))
        return true;
    for (const char *delimiter = DELIMITERS; *delimiter != '\0'; delimiter++) {
        if (!csv_line_split(text, length, *delimiter, &reader->row, reader->error))
            return false;
        for (size_t i = 0; i < COUNT_OF(dialects); i++) {
            *found = csv_line_column(&reader->row, dialects[i]->headings[KERNEL]) != SIZE_MAX;
            if (*found)
                return start_table(reader, dialects[i], *delimiter);
        }
    }
    return true;
}

/* "pmu/event/u" and "event:u" both name "event". */
static void strip_event(const char *event, char name[128])
{
    const char *slash = strchr(event, '/');
    event = slash ? slash + 1 : event;
    text_format(name, 128, "%.*s", (int)strcspn(event, "/:"), event);
}

static bool is_digits(const char *text)
{
    return text[0] != '\0' && text[strspn(text, "0123456789")] == '\0';
}

/* Where the locale's decimal mark is a comma, `perf stat -x,` splits "16384,00" into two fields.
 * The only other whole number before a value is how many CPUs a socket or node has: "S0,4". */
static bool is_split_value(const struct reader *reader, size_t last)
{
    char *const *fields = reader->row.fields;
    if (reader->delimiter != ',' || last == 0 || !is_digits(fields[last - 1]))
        return false;
    const char *place = last >= 2 ? fields[last - 2] : "";
    const bool counts_cpus =
        (place[0] == 'S' || place[0] == 'N') && isdigit((unsigned char)place[1]);
    return !counts_cpus;
}

static void start_perf_run(struct reader *reader)
{
    reader->table++;
    dictionary_free(&reader->perf_parts);
    reader->perf_parts = (struct dictionary){0};
}

/* The event may be followed by a cgroup and by a variation such as "0.52%", which a decimal comma
 * splits. Then come the running time and its share in percent. `at` is the event's field. */
static bool ran_part_time(const struct csv_line *row, size_t at)
{
    at +=
        is_digits(csv_line_field(row, at + 1)) || strchr(csv_line_field(row, at + 1), '%') ? 1 : 2;
    if (strchr(csv_line_field(row, at), '%'))
        at += 1;
    else if (strchr(csv_line_field(row, at + 1), '%'))
        at += 2;
    const char *share = csv_line_field(row, at + 1);
    return isdigit((unsigned char)share[0]) && strtoul(share, NULL, 10) < 100;
}

/* perf writes no heading to standard error, so only an event that comes again for the same
 * interval and CPU shows that another run has started. `value` is the value's first field. */
static bool notice_next_run(struct reader *reader, size_t value, const char *event)
{
    char part[MESSAGE_SIZE];
    TEXT_SET(part, "%s", event);
    for (size_t i = 0; i < value; i++)
        TEXT_APPEND(part, KEY_GAP "%s", reader->row.fields[i]);
    if (dictionary_find(&reader->perf_parts, part))
        start_perf_run(reader);
    return dictionary_add(&reader->perf_parts, part, reader->error) != NULL;
}

/* `at` is the field that ends the value. */
static bool add_perf_reading(struct reader *reader, size_t at)
{
    char *const *fields = reader->row.fields;
    char name[128];
    strip_event(fields[at + 2], name);
    if (!dictionary_find(reader->profile->counters, name))
        return true;
    if (ran_part_time(&reader->row, at + 2) && strcmp(fields[at], "<not supported>") != 0)
        return refuse(reader, name,
                      "was counted for only a part of the time, so perf has estimated it; count "
                      "fewer events in each run, and give judge the files of all runs");
    char value[128];
    TEXT_SET(value, "%s", fields[at]);
    const bool is_split = is_split_value(reader, at);
    if (!notice_next_run(reader, at - is_split, fields[at + 2]))
        return false;
    if (is_split) {
        TEXT_SET(value, "%s,%s", fields[at - 1], fields[at]);
        if (strlen(fields[at]) != 2)
            return refuse(reader, value, "may be one number or two; run perf stat with -x';'");
    }
    const struct profile_cell cell = {.table = reader->table,
                                      .kernel = ANY_KERNEL,
                                      .threads = NAN,
                                      .is_part = true,
                                      .line = reader->line};
    return add_reading(reader, cell, name, fields[at + 1], value);
}

/* perf has no heading. A value, its unit and the event come after up to three fields for the
 * interval and the CPU, and before the running time and its share. */
static bool read_perf(struct reader *reader, const char *text, size_t length)
{
    if (strncmp(text, "# started on", strlen("# started on")) == 0)
        start_perf_run(reader);
    for (const char *delimiter = ";\t,"; *delimiter != '\0'; delimiter++) {
        if (!csv_line_split(text, length, *delimiter, &reader->row, reader->error))
            return false;
        reader->delimiter = *delimiter;
        char *const *fields = reader->row.fields;
        for (size_t i = 0; i < 5 && i + 4 < reader->row.count; i++) {
            const bool is_value = fields[i][0] != '\0' && strchr("0123456789<", fields[i][0]);
            const bool has_unit = !strpbrk(fields[i + 1], "0123456789<");
            const bool has_share = strspn(fields[i + 4], "0123456789") > 0;
            if (!is_value || !has_unit || !has_share ||
                strspn(fields[i + 2], "0123456789.") == strlen(fields[i + 2]))
                continue;
            reader->profile->source = "perf";
            return strcmp(fields[0], "summary") == 0 || add_perf_reading(reader, i);
        }
    }
    return true;
}

static bool read_line(struct reader *reader, const char *text, size_t length)
{
    read_log(&reader->log, text, length);
    bool is_heading = false;
    if (!read_heading(reader, text, length, &is_heading))
        return false;
    if (is_heading)
        return true;
    if (!reader->dialect)
        return read_perf(reader, text, length);
    return csv_line_split(text, length, reader->delimiter, &reader->row, reader->error) &&
           read_row(reader, text[length] == '\0');
}

static bool refuse_foreign(const struct input *input, struct error *error)
{
    const char *complaint = strstr(input->text, "==ERROR==");
    if (!complaint)
        complaint = strstr(input->text, "==WARNING== No kernels");
    if (complaint)
        return FAIL(error, EXIT_USAGE, "%s: holds no counters; ncu said: %.*s", input->path,
                    (int)strcspn(complaint, "\r\n"), complaint);
    return FAIL(error, EXIT_USAGE,
                "%s: is not the output of ncu --csv, rocprofv3 --output-format csv or perf stat -x",
                input->path);
}

bool profile_supported(struct error *error)
{
    (void)error;
    return true;
}

bool profile_parse(const struct input *input, struct profile *profile, struct error *error)
{
    struct reader reader = {.path = input->path, .profile = profile, .error = error};
    bool done = true;
    for (const char *text = input->text; done && *text != '\0';) {
        const size_t length = strcspn(text, "\r\n");
        reader.line++;
        done = length == 0 || read_line(&reader, text, length);
        text += length;
        text += text[0] == '\r';
        text += text[0] == '\n';
    }
    csv_line_free(&reader.heading);
    csv_line_free(&reader.units);
    csv_line_free(&reader.row);
    dictionary_free(&reader.perf_parts);
    return done && (profile->source || refuse_foreign(input, error));
}
