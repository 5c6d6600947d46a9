/*
 * How a benchmark's figures are shown and judged. benchmarks/NAME/view.c defines `const struct view
 * NAME_view`, and every field may be left out. A benchmark with no view gets a plain table and a chart.
 *
 * `rows` is always a comma-separated list of CASE:METRIC:TIMER patterns, as result_select() takes. Every list
 * of structs ends with an empty entry.
 */
#pragma once

#include "store/lookup.h"
#include "view/judging.h"

/* One value of an axis: its part of a case's name, and the reader's word for it if that is another. */
struct axis_value {
    const char *name;
    const char *label;
};

/* The figures that `jetmark health` judges. */
enum vital {
    VITAL_NONE,
    VITAL_BANDWIDTH,
    VITAL_FP32,
    VITAL_TENSOR,
    VITAL_LAUNCH,
    VITAL_COUNT
};

/* A figure for the top of a report, the table of settings, a comparison and the list of baselines. */
struct headline {
    const char *label;
    const char *rows;  /* the first pattern that picks a row counts */
    uint64_t bytes;    /* the size to take if it was measured; otherwise the largest */
    bool beyond_cache; /* it means nothing at a size that fits in the L2 */
    const char *work;  /* under this name, advice ranks settings by it */
    enum vital vital;
    bool each; /* every row that is picked, and is no detail, is a figure under its own name */
};

struct grid_column {
    const char *heading;
    const char *rows; /* with {} for the line's name */
    bool worst;       /* the highest repeat, not the median */
};

/* A table with a line for each value of an axis. Lines and columns with no figure are left out. */
struct grid {
    const char *title;
    const struct axis_value *lines;
    const struct grid_column *columns;
    uint64_t bytes; /* as for a headline */
};

enum chart_kind {
    CHART_BARS,        /* a bar for each row */
    CHART_CURVES,      /* a curve against size for each variant */
    CHART_DISTRIBUTION /* a curve for each row, of the samples that its metric keeps */
};

struct chart {
    enum chart_kind kind;
    const char *name; /* of its files */
    const char *title;
    const char *rows;
    const char *quantity; /* for the axis, without the unit */
    bool log_y;
};

enum resource {
    MEMORY_CLOCK = 1 << 0,
    GPU_CLOCK = 1 << 1,
    CPU_CLOCK = 1 << 2,
    MULTIPROCESSORS = 1 << 3,
    CPU_CORES = 1 << 4,
    DLA_CLOCK = 1 << 5
};

struct dependence {
    const char *rows;
    unsigned resources;
};

struct advice;
struct document;
struct gallery;

struct view {
    const char *question;             /* the heading of its section */
    const char *subject;              /* what it measures, to begin a chart's title: "Copies" */
    const char *lead;                 /* rows: the first that a case has stands for it */
    const char *ungated;              /* rows that gate only if a config names their metric */
    const char *deadline;             /* rows: the first that a run has is what a deadline is held to */
    const struct dependence *depends; /* what a change may be blamed on; the first entry that fits counts */
    const struct axis_value *labels;  /* for charts; each name is a pattern, and the first that fits counts */
    const struct axis_value *metric_labels; /* likewise, where a case's metrics are shown side by side */
    const struct headline *headlines;
    const struct grid *grids;
    const struct chart *charts;
    int open_pictures; /* that a page shows before it folds the rest away; 1 unless given */
    /* A workload's view says these too; see view/workload.h. */
    const char *speeds;           /* rows that rank a whole setting, ahead of any headline */
    const char *costs;            /* rows for the tiles that are left over after the headlines */
    const char *operation;        /* what one operation is called; "operation" unless given */
    const char *energy;           /* the metric of the joules that a goal goes by; "energy" unless given */
    bool comes_first;             /* in every summary, also in that of a sweep */
    bool cases_are_named_by_user; /* and so are its metrics: the names mean nothing to jetmark, and may be
                                     private */
    bool cases_vary;              /* from one run to the next, so one that is gone is not lost */
    const struct judging *judging;
    char *(*name)(const struct series *series);               /* what a verdict calls its case */
    const char *(*metric_label)(const struct series *series); /* ahead of metric_labels; may return NULL */
    char *(*remark)(const struct series *series);             /* for its line in a check; may return NULL */

    /* For what cannot be declared. Each adds nothing if the result lacks the figures. */
    void (*summarise)(struct document *document, const struct result *result);
    void (*draw)(struct gallery *gallery, const struct result *result);
    void (*advise)(struct advice *advice, const struct result *result);
};

/* An empty view for a benchmark that has none. */
const struct view *view_of(const char *benchmark);

/* The headline that stands for it. */
const struct headline *view_vital(enum vital vital);
/* The views that declare `speeds`, and then NULL. */
const struct view *const *view_workloads(void);

/* The interned names of the result's benchmarks: the user's program, then as in benchmarks/table.h, then any
 * others. */
GPtrArray *view_benchmarks(const struct result *result);

/* Whether one of the patterns picks the series. Takes NULL for none. */
bool view_picks(const char *rows, const struct series *series);

/* The reader's word for a series among its benchmark's. */
const char *view_label(const struct series *series);

const char *view_metric_label(const struct series *series);
/* Its metric in words, to begin an axis's label: "Round trip". Interned. */
const char *view_quantity(const struct series *series);
/* "Copies: to the device, pinned, 64MiB", or the case's name if its view has no words for it. */
char *view_title(const struct series *series, bool with_size);

/* A set of enum resource. */
unsigned view_resources(const struct series *series);
