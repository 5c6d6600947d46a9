#include "cli/commands.h"

#define WITH_PROGRAM "run ab tune"

const struct option_spec OPTIONS[OPTION_COUNT] = {
    [OPTION_OUTPUT] =
        {"output", 'o', "DIR", "run health ab tune report compare check advise trend export publish capture",
         "Write here. The default is a new folder under ./results, or for one run's report the "
         "run itself; compare and check write a page only with this. For capture it names the file."},
    [OPTION_ONLY] = {"only", 0, "GLOB", "run list compare",
                     "Only the cases that match, such as 'memcpy/h2d-*/64MiB'. May be given several times.",
                     true},
    [OPTION_REPEATS] = {"repeats", 0, "N", "run health tune", "Measure every case in N fresh processes."},
    [OPTION_TIMER] = {"timer", 0, "auto|cupti|events", "run health",
                      "How to time the device. auto takes CUPTI, or CUDA events where that is refused."},
    [OPTION_MODES] = {"modes", 0, "all|NAME,...", WITH_PROGRAM " health",
                      "Go through these power modes, by name or id. Needs root."},
    [OPTION_CLOCKS] = {"clocks", 0, "LIST", "run ab health",
                       "Go through these clocks in each mode: dynamic, max, found, or MHz for any of gpu, "
                       "emc and cpu, as in gpu612+emc2133, gpu-scan or gpu-scan+emc-max. Needs root."},
    [OPTION_DRY_RUN] = {"dry-run", 0, NULL, WITH_PROGRAM,
                        "Print the steps, reboots, time and disk use, and change nothing."},
    [OPTION_ALLOW_REBOOT] = {"allow-reboot", 0, NULL, "run restore",
                             "Reboot where a mode needs it, and carry on after the boot."},
    [OPTION_ALLOW_BUSY] = {"allow-busy", 0, NULL, WITH_PROGRAM " health",
                           "Change modes and clocks although other programs load the board."},
    [OPTION_RESUME] = {"resume", 0, "DIR", "run tune", "Go on with a run that was paused or interrupted."},
    [OPTION_LIKE] = {"like", 0, "DIR", "run",
                     "Measure what this baseline measured, and list the conditions that differ."},
    [OPTION_THRESHOLD] = {"threshold", 0, "PERCENT", "compare check ab trend",
                          "The smallest change that counts, for every row. Otherwise 5%, for check the "
                          "config's, for trend 2%."},
    [OPTION_CONFIG] = {"config", 0, "CONFIG", "check trend",
                       "Take the [check] section from here, not from the baseline."},
    [OPTION_ROUNDS] = {"rounds", 0, "N", "ab", "Stop after this many rounds at the latest; 30 if not given."},
    [OPTION_TO] = {"to", 0, "csv|bencher|github|prometheus", "export", "The format to write."},
    [OPTION_JUNIT] = {"junit", 0, "FILE", "check ab", "Also write the verdicts as JUnit XML."},
    [OPTION_STRICT] = {"strict", 0, NULL, "check ab compare",
                       "Exit 4 if a row is inconclusive. For compare, take the runs for a rack whatever "
                       "their settings, and exit 1 if a board stands out."},
    [OPTION_ALL] = {"all", 0, NULL, "check ab",
                    "List the rows that did not change, too; of a rack, each board's own check."},
    [OPTION_MAX_WATTS] = {"max-watts", 0, "W", "advise tune compare",
                          "Take only settings whose mean power stays under this."},
    [OPTION_MIN_RATE] = {"min-rate", 0, "RATE", "advise tune",
                         "Take only settings that keep up this many frames a second. With --deadline alone, "
                         "the floor is the program's own pace, or one frame a deadline."},
    [OPTION_BY] = {"by", 0, "METRIC", "advise tune",
                   "The figure to choose by, as METRIC or CASE:METRIC. Otherwise the frames' p99, or the "
                   "program's own latency."},
    [OPTION_BUDGET] = {"budget", 0, "SETTINGS", "tune",
                       "Try at most this many settings, beside the mode's own; 15 if not given."},
    [OPTION_AMBIENT] = {"ambient", 0, "CELSIUS", "run report advise",
                        "The temperature of the room. For run and report it is the room that the board was "
                        "in, and for advise the one to answer for."},
    [OPTION_PRECISION] =
        {"precision", 0, "PERCENT", "run",
         "Go on repeating each case until its 95% interval is within this, up to most_repeats (60)."},
    [OPTION_NAME] = {"name", 0, "NAME", WITH_PROGRAM,
                     "Call the case program/NAME, and not after PROGRAM's file."},
    [OPTION_FRAME] = {"frame", 0, "GLOB", WITH_PROGRAM,
                      "Each NVTX range of this name is a frame. It must include the wait for the GPU."},
    [OPTION_FRAME_LINE] = {"frame-line", 0, "REGEX", WITH_PROGRAM,
                           "Each line that PROGRAM prints and that matches is the end of a frame."},
    [OPTION_FIND_FRAMES] =
        {"find-frames", 0, NULL, WITH_PROGRAM,
         "Find PROGRAM's frames: from GStreamer if it uses that, and else from its waits for the GPU."},
    [OPTION_STAGE] =
        {"stage", 0, "GLOB", WITH_PROGRAM,
         "The NVTX ranges of this name are a stage of a pipeline. Give it once for each stage, in order.",
         true},
    [OPTION_SERVICE] = {"service", 0, "NAME", WITH_PROGRAM,
                        "A systemd unit or a process that works for PROGRAM, and counts as its own. jetmark "
                        "never starts or stops it. May be given several times.",
                        true},
    [OPTION_METRIC] = {"metric", 0, "NAME:UNIT[:median|max|sum|last]=REGEX", WITH_PROGRAM,
                       "A figure that PROGRAM prints, such as 'speed:fps=([0-9.]+) FPS'. Of its matches the "
                       "median counts, or of a count the highest. May be given several times.",
                       true},
    [OPTION_DEADLINE] = {"deadline", 0, "TIME", WITH_PROGRAM " advise",
                         "The time that a frame may take, such as 33ms. Longer frames count as missed, and a "
                         "setting must meet it at the 99th percentile."},
    [OPTION_READY] = {"ready", 0, "REGEX", WITH_PROGRAM,
                      "Start measuring once PROGRAM prints a line that matches."},
    [OPTION_SKIP] = {"skip", 0, "TIME", WITH_PROGRAM,
                     "Start measuring this long after PROGRAM starts, or after --ready."},
    [OPTION_DURATION] = {"duration", 0, "TIME", WITH_PROGRAM,
                         "Measure for this long, then stop PROGRAM as Ctrl-C would."},
    [OPTION_MAX_PAUSE] = {"max-pause", 0, "TIME", WITH_PROGRAM,
                          "The longest that PROGRAM may go without a frame or a figure, if its pauses are "
                          "long and irregular. A longer silence is a stall."},
    [OPTION_TIMEOUT] =
        {"timeout", 0, "TIME", WITH_PROGRAM,
         "End an execution of PROGRAM after this long, beyond --skip and --duration; 600 s if not given."},
    [OPTION_TRACE_AS_ROOT] =
        {"trace-as-root", 0, NULL, WITH_PROGRAM,
         "Under sudo, do PROGRAM's traced execution as root, which JetPack 4 to 6 need for its kernels."},
    [OPTION_PLOT] = {"plot", 0, "GLOB[:METRIC]", "report compare",
                     "Draw these figures across the settings. May be given several times.", true},
    [OPTION_PNG] = {"png", 0, NULL, "run health tune report compare check ab trend",
                    "Also write each plot as a PNG, for a slide or a post."},
    [OPTION_SYSROOT] =
        {"sysroot", 0, "DIR", NULL,
         "Take DIR for / for all of the board's files and programs, and touch nothing of the real board."},
    [OPTION_LABEL] = {"label", 0, "TEXT", WITH_PROGRAM " health",
                      "Store a remark with the run, such as a commit."},
    [OPTION_FORMAT] = {"format", 0, "text|csv|markdown|json",
                       "run health tune list info doctor report compare check ab trend advise",
                       "How to print tables."},
    [OPTION_HELP] = {"help", 'h', NULL, NULL, "Show help."},
    [OPTION_VERSION] = {"version", 0, NULL, NULL, "Show the version."},
};

const struct command COMMANDS[] = {
    {"run", "[CONFIG] [-- PROGRAM ARGS...]", 0, 1, command_run, "Measure, and write CSVs, plots and a report",
     "CONFIG is the path of your own, or one of quick, default, full, host, power-modes, clock-scan, "
     "regression, realtime, sharing, soak and capacity. Without one it is default, or power-modes with "
     "--modes or "
     "--clocks. An "
     "existing run is never overwritten, and the board is left as it was found."},
    {"health", "[RUN]", 0, 1, command_health, "Say whether this board is as fast as it should be",
     "Measures bandwidth, FP32, tensor rate and launch cost in a few seconds, or takes them from RUN, and "
     "compares each with what the observed clocks should give. Names what holds the board back. It also "
     "judges a run of llama-bench. Exits 1 if a "
     "figure is low."},
    {"tune", "[CONFIG] -- PROGRAM ARGS...", 0, 1, command_tune,
     "Search the clocks for the setting to ship in",
     "With --deadline or --min-rate it seeks the least energy for a frame that meets it, and with "
     "--max-watts alone the "
     "fastest. It writes a script and a systemd unit that apply the setting, and leaves the board as it was "
     "found. Needs root. Exits 1 if no setting meets the goal."},
    {"restore", "", 0, 0, command_restore, "Put the board back after a kill or a power cut",
     "Goes back to the mode and clocks that the journal of an unfinished sweep holds."},
    {"list", "[CONFIG]", 0, 1, command_list, "List the cases",
     "Lists every case at its usual sizes, or those that CONFIG would measure."},
    {"info", "", 0, 0, command_info, "Describe this machine: board, modes, clocks, GPU, CPU and software",
     "Prints the facts that a run would store in run.csv. Changes nothing."},
    {"doctor", "", 0, 0, command_doctor, "Check for the usual problems, and say how to fix them",
     "Exits 3 if a check fails. Changes nothing, and names no user or host, so its output can be posted."},
    {"capture", "", 0, 0, command_capture, "Pack what jetmark reads of this board, for a bug report",
     "Writes board.tar.gz, or the file named with -o: the board's files, its programs' answers, doctor's "
     "findings and the last sweep's log, without serial numbers or names. Changes nothing. Unpacked, it "
     "serves as --sysroot for info, doctor and --dry-run."},
    {"report", "RUN...", 1, G_MAXUINT, command_report, "Draw a stored run again, or several in one page",
     "Makes summary.csv, the plots and report.html from run.csv and repeats.csv. With several runs it is "
     "compare, with a page. RUN may be a log of tegrastats, of which it makes a run in -o DIR. Needs no "
     "GPU."},
    {"compare", "[NAME=]RUN[:SETTING]...", 1, G_MAXUINT, command_compare,
     "Compare runs, or the settings of one",
     "Gives each one's speed relative to the first, and what differs in their conditions. Of a run with "
     "several settings it takes those that SETTING matches (* for all), or else the fastest, within "
     "--max-watts if that is given. RUN may be a folder of runs, and among three or more boards of a kind "
     "one that is slow is named first. With -o it also writes a page."},
    {"advise", "RUN", 1, 1, command_advise, "Say what to choose, from a run's figures",
     "Which memory, how to launch, and with several settings which mode and clocks. For a program it gives "
     "where a frame's time goes, the cures, and where the temperature is going. With --deadline, "
     "--min-rate or "
     "--max-watts it recommends one setting and writes a script that applies it; it exits 1 if none meets "
     "the goal. Needs no GPU."},
    {"check", "BEFORE AFTER", 2, 2, command_check, "Gate a run, or a rack of boards, against its baseline",
     "Exits 1 if a gated row regressed or has no figure, or the program went wrong; 2 if nothing can be "
     "compared; and 3 if both sides went wrong or AFTER is unfinished. BEFORE may be a folder of runs. For a "
     "rack, AFTER is a folder with a run for each board, and BEFORE has a run or a folder of runs under each "
     "of the same names. A board whose new run is missing, unfinished or not comparable is exit 3, and one "
     "with no baseline is skipped. With -o it also writes a page."},
    {"ab", "[CONFIG] -- OLD_PROGRAM ARGS... --vs NEW_PROGRAM ARGS...", 0, 1, command_ab,
     "Say whether a new build is slower than the old one",
     "The two take turns in random order until every gated row has a verdict. It needs no baseline, prints "
     "what check does with the same exit codes, and leaves the runs DIR/old and DIR/new beside a page."},
    {"export", "RUN...", 1, G_MAXUINT, command_export,
     "Write runs for pandas, Grafana, Bencher, GitHub or Prometheus",
     "Each RUN may be a folder of runs. csv is one table of them all, and the other formats hold the newest. "
     "It goes to standard output, or with -o into that folder. github makes two files, one for each "
     "direction."},
    {"trend", "RUN...", 1, G_MAXUINT, command_trend, "Find steps and drift in a history of runs",
     "Each RUN may be a folder of runs. Names each change point and what changed there, and writes a page of "
     "plots."},
    {"publish", "RUN", 1, 1, command_publish, "Turn a run into a baseline that can be shared",
     "Writes a copy without private names to ./results/baselines. In a folder named baselines it also "
     "redraws the list."},
    {0},
};
