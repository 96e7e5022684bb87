/* The commands of `gpugauge`. Each prints its own errors and returns the exit status. argv[0] is
 * the command's name as --help shows it. */
#ifndef GPUGAUGE_CLI_COMMANDS_H
#define GPUGAUGE_CLI_COMMANDS_H

#include "plan/benchmark.h"

enum exit_status command_run(int argc, char **argv);
enum exit_status command_check(int argc, char **argv);
enum exit_status command_devices(int argc, char **argv);
enum exit_status command_list(int argc, char **argv);
enum exit_status command_validate(int argc, char **argv);
enum exit_status command_judge(int argc, char **argv);
enum exit_status command_compare(int argc, char **argv);
enum exit_status command_fleet(int argc, char **argv);
enum exit_status command_report(int argc, char **argv);
enum exit_status command_export(int argc, char **argv);

/* The whole of a `bench-NAME` program. */
enum exit_status command_bench(const struct benchmark *benchmark, int argc, char **argv);

/* What main returns: checks standard output, and ends by the signal that interrupted a run. */
int program_finish(enum exit_status status);

#endif
