#include "analysis/rack_board.h"

#include "store/collection.h"
#include "store/rack_folders.h"
#include "store/same_run.h"
#include "util/error.h"
#include "util/folder.h"

struct rack_board *rack_board_of_check(const char *name, struct check *check)
{
    struct rack_board *board = g_new(struct rack_board, 1);
    *board = (struct rack_board){.name = g_strdup(name),
                                 .state = BOARD_CHECKED,
                                 .check = check,
                                 .baseline_owner = board,
                                 .own_changes = g_ptr_array_new()};
    return board;
}

static enum board_state load_run(struct rack_board *board, const char *after, GError **problem)
{
    g_autofree char *path = g_build_filename(after, board->name, NULL);
    enum rack_entry entry = rack_entry_at(after, board->name);
    if (entry == ENTRY_RUNS) {
        error_set(problem, EXIT_BAD_INPUT, "%s is a folder of runs; put the one to check in its place", path);
        return BOARD_UNCOMPARED;
    }
    if (entry != ENTRY_RUN) {
        error_set(problem, EXIT_INCOMPLETE,
                  "there is no run in %s; measure it, or remove the board from both folders", path);
        return BOARD_MISSING;
    }
    /* A run that was cut short may have no rows to load yet. */
    g_autoptr(Run) facts_alone = run_new(path, run_load_facts(path, problem));
    if (!facts_alone->facts)
        return BOARD_UNCOMPARED;
    if (run_is_unfinished(facts_alone)) {
        error_set(problem, EXIT_INCOMPLETE,
                  "%s is unfinished; on the board, 'jetmark run --resume' goes on with it", path);
        return BOARD_UNFINISHED;
    }
    board->run = run_load(path, problem);
    return board->run ? BOARD_CHECKED : BOARD_UNCOMPARED;
}

/* Among several baselines the run itself is left out, so only a lone one can be it. */
static bool require_other_run(const struct run *baseline, const struct run *run, GError **problem)
{
    return !folder_is_same(baseline->path, run->path) ||
           fail(problem, EXIT_BAD_INPUT,
                "%s is the same folder as its baseline %s; put a new run in its place", run->path,
                baseline->path);
}

static enum board_state check_run(struct rack_board *board, const char *before, struct gate_choice choice,
                                  GError **problem)
{
    g_autofree char *path = g_build_filename(before, board->name, NULL);
    if (rack_entry_at(before, board->name) == ENTRY_NONE) {
        error_set(problem, EXIT_DONE,
                  "it has no baseline yet; copy its run into the folder of baselines, under its name");
        return BOARD_NEW;
    }
    board->baselines = collection_load_baselines(path, board->run, problem);
    if (board->baselines && require_other_run(board->baselines->pdata[0], board->run, problem))
        board->gate = gate_for_check(choice, board->baselines, board->run, problem);
    if (board->gate)
        board->check = check_make(board->baselines, board->run, board->gate, problem);
    return board->check ? BOARD_CHECKED : BOARD_UNCOMPARED;
}

struct rack_board *rack_board_load(const char *name, const char *before, const char *after,
                                   struct gate_choice choice)
{
    struct rack_board *board = rack_board_of_check(name, NULL);
    g_autoptr(GError) problem = NULL;
    board->state = load_run(board, after, &problem);
    if (board->state == BOARD_CHECKED)
        board->state = check_run(board, before, choice, &problem);
    if (problem)
        board->problem = g_strdup(problem->message);
    return board;
}

/* NULL unless the board's run is also the other board's run, or one of its baselines. */
static char *problem_of_twins(const struct rack_board *board, const struct rack_board *other)
{
    if (other->run && run_is_copy_of(board->run, other->run))
        return g_strdup_printf(
            "its run and %s's are one measurement; put each board's own run under its name", other->name);
    /* Its own check has said so already, if all boards share that baseline. */
    if (!other->baselines || board->check->is_copy)
        return NULL;
    for (guint i = 0; i < other->baselines->len; i++)
        if (run_is_copy_of(board->run, other->baselines->pdata[i]))
            return g_strdup_printf("its run is a baseline of %s; measure it again", other->name);
    return NULL;
}

/* Which board was really measured is not known, so such a run passes for none. */
static void refuse_if_twin(struct rack_board *board, const GPtrArray *boards)
{
    for (guint b = 0; b < boards->len && !board->problem; b++)
        if (boards->pdata[b] != board)
            board->problem = problem_of_twins(board, boards->pdata[b]);
    if (!board->problem)
        return;
    board->state = BOARD_UNCOMPARED;
    g_clear_pointer(&board->check, check_free);
}

static const struct rack_board *first_with_baseline_of(const struct rack_board *board,
                                                       const GPtrArray *boards)
{
    for (guint b = 0; boards->pdata[b] != board; b++) {
        const struct rack_board *other = boards->pdata[b];
        if (other->check && run_is_copy_of(board->check->newest_baseline, other->check->newest_baseline))
            return other;
    }
    return board;
}

void rack_boards_find_copies(const GPtrArray *boards)
{
    for (guint b = 0; b < boards->len; b++) {
        struct rack_board *board = boards->pdata[b];
        if (board->check)
            refuse_if_twin(board, boards);
        if (board->check)
            board->baseline_owner = first_with_baseline_of(board, boards);
    }
}

void rack_board_free(gpointer data)
{
    struct rack_board *board = data;
    g_ptr_array_unref(board->own_changes);
    g_clear_pointer(&board->check, check_free);
    g_clear_pointer(&board->gate, gate_free);
    g_clear_pointer(&board->baselines, g_ptr_array_unref);
    run_free(board->run);
    g_free(board->problem);
    g_free(board->name);
    g_free(board);
}

enum check_outcome rack_board_outcome(const struct rack_board *board, bool strict)
{
    return board->check ? check_outcome(board->check, strict) : CHECK_HAS_NO_VERDICT;
}
