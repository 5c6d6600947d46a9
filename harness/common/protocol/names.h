/*
 * The only names of benchmarks that the harness knows: the cases that it runs as probes, and the three that
 * stand for a user's program. All else about a benchmark is in its own folder.
 */
#pragma once

/* Each is a benchmark and a variant. The first three load the board while its clocks are read. */
#define PROBE_GPU_LOAD "launch", "spin-100us"
#define PROBE_MEMORY_LOAD "memcpy", "d2d"
#define PROBE_CPU_LOAD "host", "copy"
/* With this, doctor proves that kernels run and are timed. */
#define PROBE_KERNEL "launch", "null-kernel"

#define PROGRAM_BENCHMARK "program"
#define KERNEL_BENCHMARK "kernel"
#define STAGE_BENCHMARK "stage"

/* The timer of whatever the CPU's clock measures. */
#define TIMER_HOST "host"
/* That of what the kernel counts for a program's processes. */
#define TIMER_PROC "proc"
