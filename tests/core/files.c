/* A result file is replaced whole or not at all. */
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/output_file.h"
#include "base/text.h"
#include "cli/output_name.h"
#include "planning.h"
#include "suite.h"

static char folder[PATH_MAX];
static struct error error;

static void enter_folder(void)
{
    const char *parent = getenv("TMPDIR");
    TEXT_SET(folder, "%s/gpugauge-XXXXXX", parent ? parent : "/tmp");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    ck_assert(chdir("/") == 0 && nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
}

static size_t files_here(void)
{
    glob_t found;
    ck_assert_int_eq(glob("*", GLOB_PERIOD, NULL, &found), 0);
    const size_t count = found.gl_pathc - 2;
    globfree(&found);
    return count;
}

static void assert_reads(int descriptor, const char *expected)
{
    char content[16] = "";
    ck_assert(read(descriptor, content, sizeof content - 1) >= 0 && close(descriptor) == 0);
    ck_assert_str_eq(content, expected);
}

static bool write_text(FILE *stream, const void *text, struct error *unused)
{
    (void)unused;
    fputs(text, stream);
    return true;
}

static bool give_up_halfway(FILE *stream, const void *text, struct error *cause)
{
    return write_text(stream, text, cause) && FAIL(cause, EXIT_CANNOT_RUN, "gave up");
}

static bool write_a_megabyte(FILE *stream, const void *text, struct error *unused)
{
    (void)unused;
    fprintf(stream, "%*s", (int)MIB, (const char *)text);
    return true;
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    ck_assert_int_eq(lstat(path, &status), 0);
    return status.st_mode;
}

START_TEST(a_check_leaves_nothing_and_touches_nothing)
{
    ck_assert(output_file_check("result", &error));
    ck_assert_uint_eq(files_here(), 0);
    ck_assert(output_file_write("result", write_text, "old", &error));
    ck_assert(output_file_check("result", &error));
    assert_reads(open("result", O_RDONLY), "old");
}
END_TEST

START_TEST(a_bad_place_is_named_with_the_cause)
{
    static const char *const places[][2] = {
        {"missing/result", "No such file"}, {".", "Is a directory"}, {"loop", "symbolic link"}};
    ck_assert_int_eq(symlink("loop", "loop"), 0);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        ck_assert(!output_file_check(places[i][0], &error) && error.status == EXIT_CANNOT_RUN);
        assert_holds(error.message, places[i][0]);
        assert_holds(error.message, places[i][1]);
    }
}
END_TEST

START_TEST(a_reader_keeps_the_old_file_and_the_new_keeps_its_mode)
{
    umask(027);
    ck_assert(output_file_write("result", write_text, "old", &error));
    ck_assert_uint_eq(mode_of("result") & 0777, 0640);
    const int reader = open("result", O_RDONLY);
    ck_assert(chmod("result", 0604) == 0 && output_file_write("result", write_text, "new", &error));
    assert_reads(reader, "old");
    assert_reads(open("result", O_RDONLY), "new");
    ck_assert_uint_eq(mode_of("result") & 0777, 0604);
    ck_assert_uint_eq(files_here(), 1);
}
END_TEST

START_TEST(a_failed_write_keeps_the_old_file)
{
    ck_assert(output_file_write("result", write_text, "old", &error));
    ck_assert(!output_file_write("result", give_up_halfway, "new", &error));
    ck_assert_str_eq(error.message, "gave up");

    /* As on a full disk. */
    struct rlimit limit;
    ck_assert(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &limit) == 0);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){MIB / 2, limit.rlim_max}), 0);
    ck_assert(!output_file_write("result", write_a_megabyte, "new", &error));
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_holds(error.message, "too large");
    assert_reads(open("result", O_RDONLY), "old");
    ck_assert_uint_eq(files_here(), 1);
}
END_TEST

START_TEST(a_link_stays_a_link_even_to_nothing_yet)
{
    ck_assert(mkdir("runs", 0700) == 0 && symlink("../target", "runs/latest") == 0);
    ck_assert(output_file_write("runs/latest", write_text, "new", &error));
    ck_assert(S_ISLNK(mode_of("runs/latest")));
    assert_reads(open("target", O_RDONLY), "new");
}
END_TEST

START_TEST(a_pipe_is_written_into)
{
    ck_assert(mkfifo("pipe", 0600) == 0 && output_file_check("pipe", &error));
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    ck_assert(output_file_write("pipe", write_text, "new", &error));
    assert_reads(reader, "new");
    ck_assert(S_ISFIFO(mode_of("pipe")));
}
END_TEST

START_TEST(runs_that_start_at_the_same_time_get_files_of_their_own)
{
    static const char *const patterns[] = {"%t.csv", "%d-%t.csv"};
    struct result results[] = {{.device.uuid = "a", .verified = true},
                               {.device.uuid = "b", .verified = true}};
    const struct report whole = {.results = results, .count = 2};
    const struct report half = {.results = results, .count = 1};
    const size_t each = _i == 0 ? 1 : 2;
    for (size_t run = 1; run <= 4; run++) {
        struct output_files files = {.pattern = {.text = patterns[_i]}};
        if (run == 2)
            output_save_so_far(&files, &half);
        if (run == 3)
            output_save_draft(&files, &whole);
        ck_assert(output_save(&files, &whole, &error));
        ck_assert_uint_eq(files_here(), run * each);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, remove_folder);
    tcase_add_test(tests, a_check_leaves_nothing_and_touches_nothing);
    tcase_add_test(tests, a_bad_place_is_named_with_the_cause);
    tcase_add_test(tests, a_reader_keeps_the_old_file_and_the_new_keeps_its_mode);
    tcase_add_test(tests, a_failed_write_keeps_the_old_file);
    tcase_add_test(tests, a_link_stays_a_link_even_to_nothing_yet);
    tcase_add_test(tests, a_pipe_is_written_into);
    tcase_add_loop_test(tests, runs_that_start_at_the_same_time_get_files_of_their_own, 0, 2);
}
