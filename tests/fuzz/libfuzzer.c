/* libFuzzer's entry. FUZZ_TARGET names the target, and its seeds go to the folder FUZZ_CORPUS. */
#include "fuzz.h"

#include <stdio.h>

static const fuzz_target *target;
static const char *corpus;

static void write_seed(const void *bytes, size_t size)
{
    static unsigned count;
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/seed-%u", corpus, count++);
    write_bytes(path, bytes, size);
}

static void clean_up(void)
{
    remove_temporary_folder(NULL);
}

int LLVMFuzzerInitialize(const int *count, char ***words)
{
    (void)count, (void)words;
    const char *name = getenv("FUZZ_TARGET");
    corpus = getenv("FUZZ_CORPUS");
    for (const fuzz_target *const *at = fuzz_targets; *at && name; at++)
        target = strcmp((*at)->name, name) == 0 ? *at : target;
    if (!target || !corpus || enter_temporary_folder(NULL) || atexit(clean_up))
        FAIL("set FUZZ_TARGET to a target, and FUZZ_CORPUS to a folder");
    target->seed(write_seed);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_run(target, bytes, size);
    return 0;
}
