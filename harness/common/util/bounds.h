/* Bounds on input, far above real use. docs/formats.md states them for users. */
#pragma once

#define LIMIT_CSV_BYTES (80 << 20)
#define LIMIT_CONFIG_BYTES (1 << 20)
#define LIMIT_LOG_BYTES (2ULL << 30)
#define LIMIT_LINE_BYTES 65536
#define LIMIT_CELL_BYTES 30000
#define LIMIT_LINES 500000
#define LIMIT_COLUMNS 100
#define LIMIT_REPEATS 1000
/* Of one row in one repeat, in samples.csv. */
#define LIMIT_KEPT_SAMPLES 500
/* Low enough that every run which can be planned can also be read back. */
#define LIMIT_PLAN_ROWS 300000
/* In one section of a config. */
#define LIMIT_SIZES 200
#define LIMIT_SIZE_BYTES (1ULL << 40)
/* Of a pipeline. */
#define LIMIT_STAGES 64
#define LIMIT_SETTINGS 1000
#define LIMIT_RUNS 20000
