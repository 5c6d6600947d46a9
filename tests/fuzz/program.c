/* A libFuzzer entry for `make fuzz`. Put what it finds in tests/fuzz/kept, which `make test` replays. */
#include "program.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
    feed_program(data, size_bytes);
    return 0;
}
