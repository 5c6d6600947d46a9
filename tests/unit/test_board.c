/* The readers of nvpmodel's formats, the route through the modes, and watts above idle. */
#include "support.h"

#include "board/nvpmodel.h"
#include "plan/settings.h"
#include "run/energy.h"
#include "util/clock.h"

TEST(conf_takes_what_owners_write)
{
    g_autoptr(GPtrArray) modes =
        modes_parse("# < POWER_MODEL ID=9 NAME=EXAMPLE >\n"
                    "<PARAM TYPE=CLOCK NAME=EMC>\nMAX_FREQ /sys/a   b\n"
                    "<  POWER_MODEL   ID=17 NAME=5W>\nEMC\tMAX_FREQ  0\n"
                    "CPU_A MAX_FREQ 1200000\nCPU_B MAX_FREQ 900000\nGPU MAX_FREQ -1\n"
                    "< POWER_MODEL ID=3 NAME=5W >\nGPU MAX_FREQ 2147483647\n"
                    "< POWER_MODEL ID=4 NAME==my/mode,1 >\n< PM_CONFIG DEFAULT=17 >\n",
                    NULL);
    g_autofree char *list = modes_list(modes);
    assert_string_equal(list, "17 5W, 3 5W.3, 4 my-mode-1");
    assert_int_equal(mode_limit_hz(modes->pdata[0], DOMAIN_CPU, "MAX_FREQ"), 900000000);
    assert_int_equal(mode_limit_hz(modes->pdata[0], DOMAIN_EMC, "MAX_FREQ"), 0);
    assert_int_equal(mode_limit_hz(modes->pdata[0], DOMAIN_GPU, "MAX_FREQ"), 0);
    assert_int_equal(mode_limit_hz(modes->pdata[1], DOMAIN_GPU, "MAX_FREQ"), 0);
    assert_ptr_equal(modes_find(modes, "5w", NULL), modes->pdata[0]);
}

TEST(a_bad_cap_is_never_read_as_none)
{
    g_autoptr(GError) error = NULL;
    assert_null(modes_parse("< POWER_MODEL ID=0 NAME=A >\nGPU MAX_FREQ 612MHz\n", &error));
    assert_non_null(strstr(error->message, "nvpmodel.conf:2: '612MHz'"));
}

TEST(the_query_is_found_among_warnings)
{
    assert_int_equal(nvpmodel_parse_query("NV Fan Mode:cool\nNV Power Mode: 15W\n2\nNVPM ERROR: x\n"), 2);
    assert_int_equal(nvpmodel_parse_query("NVPM VERB: Current mode: NV Power Mode: MAXN\n0\n"), 0);
    assert_int_equal(nvpmodel_parse_query("NV Power Mode: MAXN\n"), -1);
    assert_int_equal(nvpmodel_parse_query(""), -1);
}

/* Each group other than the present one costs a reboot, and so does getting home unless it can come last. */
TEST(every_route_has_the_fewest_reboots)
{
    static struct mode modes[] = {{0, "a", "0"}, {1, "b", "0"}, {2, "c", "1"},
                                  {3, "d", "2"}, {4, "e", "2"}, {5, "f", "3"}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 2000; trial++) {
        const struct mode *here = &modes[g_rand_int_range(random, 0, 6)];
        const struct mode *home = &modes[g_rand_int_range(random, 0, 6)];
        g_autoptr(GArray) settings = g_array_new(FALSE, TRUE, sizeof(struct setting));
        unsigned groups = 0;
        int count = g_rand_int_range(random, 0, 9);
        for (int i = 0; i < count; i++) {
            struct setting setting = {.mode = &modes[g_rand_int_range(random, 0, 6)]};
            g_array_append_val(settings, setting);
            groups |= 1U << (*setting.mode->gating - '0');
        }
        int elsewhere =
            __builtin_popcount(groups & ~(1U << (*here->gating - '0')) & ~(1U << (*home->gating - '0')));
        int fewest = elsewhere + (elsewhere || *here->gating != *home->gating);
        assert_int_equal(settings_route(settings, here, home), fewest);
        assert_int_equal(settings->len, count);
        int taken = 0;
        for (int i = 0; i <= count; i++) {
            const struct mode *next = i < count ? g_array_index(settings, struct setting, i).mode : home;
            taken += mode_needs_reboot(here, next);
            here = next;
        }
        assert_int_equal(taken, fewest);
    }
}

TEST(a_load_well_below_idle_gets_no_figure_above_idle)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    struct task task = {.rows = rows, .end_ns = NS_PER_S, .operation_count = 4};
    energy_add_rows(&task, row_key_make("s", "b", "v", 0, "m", "host"), 1, ENERGY_WATTS_AND_JOULES);
    energy_fill(&task, &(struct window){.mean_w = 108, .power_readings = 9}, 120, "total");
    const struct row *row = &g_array_index(rows, struct row, 0);
    assert_near(row[0].median, 108.0, 1e-9);
    assert_near(row[2].median, 27.0, 1e-9);
    assert_true(row[1].status == STATUS_SKIPPED && row[3].status == STATUS_SKIPPED);
}

RUN_TESTS(CASE(a_load_well_below_idle_gets_no_figure_above_idle), CASE(conf_takes_what_owners_write),
          CASE(a_bad_cap_is_never_read_as_none), CASE(the_query_is_found_among_warnings),
          CASE(every_route_has_the_fewest_reboots))
