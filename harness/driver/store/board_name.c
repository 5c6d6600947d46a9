#include "store/board_name.h"
#include "board/reference.h"

const char *board_name(const struct facts *facts)
{
    const char *known = reference_module(facts_get(facts, FACT_BOARD))->name;
    if (*known)
        return known;
    return facts_get(facts, facts_has(facts, FACT_MODEL) ? FACT_MODEL : FACT_BOARD);
}
