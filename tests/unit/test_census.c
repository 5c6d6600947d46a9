/* Which other processes worked, on a made-up /proc. */
#include "support.h"

#include "board/sysfs.h"
#include "monitor/census.h"

#include <glib/gstdio.h>
#include <unistd.h>

enum {
    SHELL = 5000001,
    BUILD = 5000002,
    COMPILER = 5000003
};

static char *root;

static char *stat_path(pid_t pid)
{
    return g_strdup_printf("%s/proc/%d/stat", root, (int)pid);
}

static void put_process(pid_t pid, pid_t parent, long own_s, long children_s)
{
    long ticks_per_s = sysconf(_SC_CLK_TCK);
    g_autofree char *path = stat_path(pid);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *text =
        g_strdup_printf("%d (made up) S %d 0 0 0 0 0 0 0 0 0 %ld 0 %ld 0 0 0 0 0 7\n", (int)pid, (int)parent,
                        own_s * ticks_per_s, children_s * ticks_per_s);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void end_process(pid_t pid)
{
    g_autofree char *path = stat_path(pid);
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_unlink(path), 0);
    assert_int_equal(g_rmdir(folder), 0);
}

static guint worker_count_since(const struct census *census)
{
    g_autoptr(GArray) workers = census_workers_since(census, NULL);
    return workers->len;
}

TEST(what_an_ended_child_did_before_is_not_its_parents_work_now)
{
    root = g_dir_make_tmp("jetmark-census-XXXXXX", NULL);
    assert_true(sysfs_set_root(root, NULL));
    put_process(SHELL, 1, 1, 0);
    put_process(BUILD, SHELL, 2, 10);
    put_process(COMPILER, BUILD, 30, 0);
    g_autoptr(Census) census = census_take();
    end_process(BUILD);
    end_process(COMPILER);
    put_process(SHELL, 1, 1, 42);
    assert_int_equal(worker_count_since(census), 0);
    put_process(SHELL, 1, 1, 43);
    assert_int_equal(worker_count_since(census), 1);

    end_process(SHELL);
    g_autofree char *proc = g_build_filename(root, "proc", NULL);
    g_rmdir(proc);
    g_rmdir(root);
}

RUN_TESTS(CASE(what_an_ended_child_did_before_is_not_its_parents_work_now))
