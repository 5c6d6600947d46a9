/*
 * The only names of benchmarks that the harness knows: the cases that it runs as probes, and the four that
 * stand for a user's program. All else about a benchmark is in its own folder.
 */
#pragma once

/* Each is a benchmark and a variant. The first three load the board while its clocks are read. */
#define PROBE_GPU_LOAD "launch", "spin-100us"
#define PROBE_MEMORY_LOAD "memcpy", "d2d"
#define PROBE_CPU_LOAD "host", "copy"
/* With this, doctor proves that kernels run and are timed. */
#define PROBE_KERNEL "launch", "null-kernel"

/* These give the prices for a frame's cures. Each is a benchmark, a variant and a metric. */
#define PROBE_ROUND_TRIP "launch", "null-kernel", "round_trip"
#define PROBE_GRAPH_NODE "launch", "graph-100", "per_launch"
#define PROBE_PINNED_UPLOAD "memcpy", "h2d-pinned", "round_trip"
#define PROBE_PINNED_DOWNLOAD "memcpy", "d2h-pinned", "round_trip"

#define PROGRAM_BENCHMARK "program"
#define KERNEL_BENCHMARK "kernel"
#define STAGE_BENCHMARK "stage"
#define FRAME_BENCHMARK "frame"

/* The timer of whatever the CPU's clock measures. */
#define TIMER_HOST "host"
/* That of what the kernel counts for a program's processes. */
#define TIMER_PROC "proc"
