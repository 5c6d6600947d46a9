/*
 * Every flag, and what it means for each kind of verdict. This file is included with FLAG() defined, and both
 * `enum flag` and the table of meanings are made from it, so a flag with no line here does not exist.
 *
 *   FLAG(NAME, its word in the files, weight for the gate, for ranking, for a goal, for health,
 *        a few words for a table, what the subject did, what to do about it)
 *
 * flags.h explains the weights.
 */
// clang-format off

/* What kind of figure a row is. */
FLAG(PRINTED, "printed", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(PERIOD, "period", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(START_UP, "start-up", NO_BEARING, ON_REQUEST, ON_REQUEST, NO_BEARING, "", "", "")
FLAG(TAIL, "tail", ON_REQUEST, ON_REQUEST, NO_BEARING, NO_BEARING, "", "", "")
FLAG(ONE_OFF, "one-off", ON_REQUEST, ON_REQUEST, NO_BEARING, NO_BEARING, "", "", "")
FLAG(MINOR, "minor", NEGLIGIBLE, NEGLIGIBLE, NO_BEARING, NO_BEARING, "", "", "")
FLAG(DETAIL, "detail", ON_REQUEST, ON_REQUEST, ON_REQUEST, NO_BEARING, "", "", "")

/* How a figure was taken. */
FLAG(SEQUENTIAL, "sequential", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(TRACED, "traced", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(SCHED_FIFO, "sched-fifo", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(SCHED_INHERITED, "sched-inherited", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(CUT_SHORT, "cut-short", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(CLOCK_MOVED, "clock-moved", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(FITS_L2, "fits-l2", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(JIT, "jit", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(UNPINNED, "unpinned", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(FEW_FRAMES, "few-frames", NO_BEARING, NO_BEARING, RESERVATION, NO_BEARING,
     "its tail is from few frames", "gave too few frames for that percentile", "measure for longer")
FLAG(LONE_FIGURE, "lone-figure", NO_BEARING, NO_BEARING, RESERVATION, NO_BEARING,
     "it printed its figure only once", "printed its figure once and then nothing", "give a --duration of some seconds")
FLAG(BUFFERED, "buffered", RESERVATION, NO_BEARING, RESERVATION, NO_BEARING,
     "a stall would not show", "gave its lines in batches, so a stall would not show",
     "flush each line, or behind a pipe start it with 'stdbuf -oL'")
FLAG(UNFETCHED, "unfetched", RESERVATION, RESERVATION, RESERVATION, NO_BEARING,
     "its frames end at an appsink", "has frames that end at an appsink, so a slow or hung loop behind that would not show",
     "print a line for each frame in that loop, and give --frame-line")
FLAG(UNREAD, "unread", RESERVATION, RESERVATION, RESERVATION, NO_BEARING,
     "its time includes start-up", "looks like trtexec or llama-bench but gave no figure, so only its whole execution is timed",
     "see program.log; --metric reads any figure")
FLAG(PARTIAL, "partial", TOO_LOW, TOO_LOW, TOO_LOW, TOO_LOW,
     "incomplete trace", "has an incomplete trace", "the note of gpu_time in summary.csv says why")
FLAG(WORK_PENDING, "work-pending", TOO_LOW, TOO_LOW, TOO_LOW, TOO_LOW,
     "no latency", "ends its range before the GPU has done the work, so that time is no latency",
     "wait for the GPU inside the range, or go by the rate with --min-rate")

/* Why memory was not taken to the end. */
FLAG(AT_LEAST, "at-least", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(CONTAINER_LIMIT, "container-limit", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(MEMORY_PRESSURE, "memory-pressure", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")
FLAG(MEMORY_TAKEN, "memory-taken", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING, "", "", "")

/* What happened to the board. */
FLAG(SWAPPED, "swapped", NO_BEARING, NO_BEARING, NO_BEARING, NO_BEARING,
     "the board swapped", "ran while the board swapped", "take a smaller model, or stop what holds memory")
FLAG(BUSY, "busy", RESERVATION, DISQUALIFIES, DISQUALIFIES, RESERVATION,
     "other load", "shared the board with other programs",
     "stop what 'jetmark doctor' names, and measure again; if it works for your program, give --service")
FLAG(HOT, "hot", RESERVATION, RESERVATION, DISQUALIFIES, RESERVATION,
     "overheated", "overheated", "check the fan and the heat sink, let the board cool, and measure again")
FLAG(OVER_CURRENT, "over-current", RESERVATION, RESERVATION, DISQUALIFIES, RESERVATION,
     "over-current", "met the module's limit of current so often that it cost speed", "take a mode of fewer watts")
FLAG(UNDER_VOLTAGE, "under-voltage", RESERVATION, RESERVATION, DISQUALIFIES, RESERVATION,
     "under-voltage", "drew more than its supply gives", "use a stronger supply, or a shorter and thicker cable")
FLAG(SLOW_CPU, "slow-cpu", RESERVATION, RESERVATION, DISQUALIFIES, RESERVATION,
     "a slow CPU", "had a CPU that ran far below its clock", "check the supply and the cooling, and reboot")
FLAG(THROTTLED, "throttled", RESERVATION, RESERVATION, DISQUALIFIES, RESERVATION,
     "throttled", "was throttled", "'sudo jetmark doctor' checks for heat and over-current")
FLAG(POWER_LIMITED, "power-limited", NO_BEARING, NO_BEARING, RESERVATION, NO_BEARING,
     "the GPU was at its power limit", "held the GPU at its power limit, so another card may run it at another speed",
     "leave some headroom")

/* What went wrong with a user's program. Where several did, the first here is the one to name. */
FLAG(CRASHED, "crashed", DISQUALIFIES, DISQUALIFIES, DISQUALIFIES, NO_BEARING,
     "crashed", "crashed", "program.log has its last words")
FLAG(SHORT, "short", DISQUALIFIES, DISQUALIFIES, DISQUALIFIES, NO_BEARING,
     "ended early", "ended before the --duration was over",
     "program.log has its last words; if it is meant to end, leave out --duration")
FLAG(BACKGROUND, "background", DISQUALIFIES, DISQUALIFIES, DISQUALIFIES, NO_BEARING,
     "left work running", "left its work in the background", "end a launcher with 'wait', or give --duration")
FLAG(STALLED, "stalled", DISQUALIFIES, DISQUALIFIES, DISQUALIFIES, NO_BEARING,
     "frames stopped", "stalled",
     "see program.log; allow for a slow start with --skip, and for pauses that are meant with --max-pause")
FLAG(CPU_FALLBACK, "cpu-fallback", DISQUALIFIES, DISQUALIFIES, DISQUALIFIES, NO_BEARING,
     "fell back to the CPU", "fell back to the CPU, and gave the GPU no work",
     "see in program.log why it does not use CUDA")

/* These are found when a run is assessed, and are not stored. */
FLAG(NOT_HELD, "not-held", NO_BEARING, DISQUALIFIES, DISQUALIFIES, NO_BEARING,
     "did not hold", "did not hold", "its note in settings.csv says why")
FLAG(CUT_OFF, "cut-off", DISQUALIFIES, DISQUALIFIES, DISQUALIFIES, NO_BEARING,
     "ended early", "ended early, after under half the frames that it does elsewhere",
     "program.log has its last words; give each side the same work")
FLAG(MODEL_LOST, "model-lost", DISQUALIFIES, DISQUALIFIES, DISQUALIFIES, NO_BEARING,
     "a model is missing", "has no figure for one of the baseline's models",
     "give llama-bench the same models, or make a new baseline")
FLAG(NO_FIGURE, "no-figure", DISQUALIFIES, DISQUALIFIES, DISQUALIFIES, NO_BEARING,
     "no figure", "has no figure", "the notes in summary.csv say why")
FLAG(ZERO_RATE, "zero-rate", DISQUALIFIES, DISQUALIFIES, DISQUALIFIES, NO_BEARING,
     "a rate of 0", "has a rate of 0", "see program.log; give a figure that should be 0 the unit count")
FLAG(NO_WATTS, "no-watts", NO_BEARING, NO_BEARING, DISQUALIFIES, NO_BEARING,
     "no watts", "has no watts", "the note of its power in summary.csv says why")
FLAG(TAIL_UNKNOWN, "tail-unknown", NO_BEARING, NO_BEARING, RESERVATION, NO_BEARING,
     "the tail is unknown", "gives only averages, so single frames may be late",
     "mark the frames for --frame, or print the time of each")
FLAG(WAIT_UNCHECKED, "wait-unchecked", NO_BEARING, NO_BEARING, RESERVATION, NO_BEARING,
     "the wait for the GPU was not checked", "may end its range before the GPU's work, since no trace showed its launches",
     "see that it waits inside the range; a deadline on --frame is checked with sudo and --trace-as-root")
FLAG(DRIFTED, "drifted", NO_BEARING, RESERVATION, RESERVATION, NO_BEARING,
     "its speed drifted during the search", "changed its speed during the search",
     "let the board and the program settle, and tune again")
FLAG(FOREIGN, "foreign", NO_BEARING, RESERVATION, RESERVATION, NO_BEARING,
     "it has an unknown flag", "has a flag that this jetmark does not know", "summary.csv has it")
// clang-format on
