#include "cli/file_command.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "base/input_file.h"
#include "cli/proving.h"
#include "cli/values.h"
#include "result/json.h"

struct parse {
    const struct file_command *command;
    struct file_options options;
};

static bool take_option(void *context, size_t option, const char *text, struct error *error)
{
    struct parse *parse = context;
    struct file_options *options = &parse->options;
    const struct option_spec *spec = &parse->command->options[option];
    if (spec->type == OPTION_FLAG) {
        *(strcmp(spec->name, "quiet") == 0 ? &options->quiet : &options->verbose) = true;
        return true;
    }
    if (spec->type == OPTION_CHOICE) {
        options->has_format = true;
        return parse_value(spec, text, &options->format, error);
    }
    if (strcmp(spec->name, "output") == 0) {
        options->output = text;
        return text[0] != '\0' || FAIL(error, EXIT_USAGE, "--output: the file name is empty");
    }
    if (strcmp(spec->name, "plots") == 0) {
        options->plots = text;
        return text[0] != '\0' || FAIL(error, EXIT_USAGE, "--plots: the folder name is empty");
    }
    if (strcmp(spec->name, "known-failure") == 0)
        return take_patterns(&options->known_failures, "--known-failure", text, error);
    return parse_percentage(spec->name, text, &options->threshold, error);
}

static bool take_path(void *context, const char *text, struct error *error)
{
    (void)error;
    struct file_options *options = &((struct parse *)context)->options;
    options->paths[options->path_count++] = text;
    return true;
}

static bool check_output(const struct file_options *options, struct error *error)
{
    for (size_t i = 0; i < options->path_count; i++)
        if (!output_spares_input(options->output, options->paths[i], error))
            return false;
    return output_file_check(options->output, error);
}

static bool prepare(struct parse *parse, int argc, char **argv, struct error *error)
{
    const struct file_command *command = parse->command;
    const struct file_options *options = &parse->options;
    const struct command_syntax syntax = {
        .operands = command->operands,
        .summary = command->summary,
        .groups = {{NULL, command->options, command->option_count, take_option}},
        .take_operand = take_path,
    };
    if (!arguments_parse(&syntax, argc, argv, parse, error) || !json_supported(error))
        return false;
    if (options->path_count < command->fewest_paths || options->path_count > command->most_paths)
        return FAIL(error, EXIT_USAGE, "too %s files; write '%s %s'",
                    options->path_count < command->fewest_paths ? "few" : "many", argv[0],
                    command->operands);
    return !options->output || check_output(options, error);
}

enum exit_status file_command_run(const struct file_command *command, int argc, char **argv)
{
    struct parse parse = {command, {calloc((size_t)argc, sizeof(char *)), .threshold = NAN}};
    struct error error;
    const bool ready =
        (parse.options.paths || FAIL_NO_MEMORY(&error)) && prepare(&parse, argc, argv, &error);
    const enum exit_status status = ready ? command->execute(&parse.options) : error_report(&error);
    free(parse.options.paths);
    return status;
}

/* Not by parsing it, so that a damaged file, or one of a later version, counts too. */
static bool holds_results(const char *path)
{
    struct input input = {.text = NULL};
    struct error ignored;
    regex_t mark;
    bool found = false;
    if (output_file_is_replaced(path) && input_read(path, &input, &ignored) &&
        regcomp(&mark, "\"format\"[[:space:]]*:[[:space:]]*\"gpugauge\"", REG_NOSUB) == 0) {
        found = regexec(&mark, input.text, 0, NULL, 0) == 0;
        regfree(&mark);
    }
    free(input.text);
    return found;
}

bool file_command_spare_result(const struct file_options *options, struct error *error)
{
    return !options->output || !holds_results(options->output) ||
           FAIL(
               error, EXIT_USAGE,
               "--output would replace the result file '%s'; name another file, or remove it first",
               options->output);
}

bool file_command_write(const struct file_options *options, content_writer *writer,
                        const void *content, struct error *error)
{
    if (!options->output)
        return writer(stdout, content, error);
    return file_command_spare_result(options, error) &&
           output_file_write(options->output, writer, content, error);
}
