/* As much of cmocka as the core's tests use, for cross builds, where it is not at hand. */
#ifndef PLAIN_CMOCKA_H
#define PLAIN_CMOCKA_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

/* The first failure ends the program. */
static inline void plain_check(int holds, const char *what, const char *file, int line)
{
    if (!holds) {
        (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
        exit(1);
    }
}

static inline int plain_within(uintmax_t value, uintmax_t low, uintmax_t high)
{
    return low <= value && value <= high;
}

static inline int plain_run(const struct CMUnitTest *tests, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        void *state = NULL;
        (void)fprintf(stderr, "%s\n", tests[i].name);
        tests[i].run(&state);
    }
    return 0;
}

#define cmocka_unit_test(run) ((struct CMUnitTest){#run, run})
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    plain_run(tests, sizeof tests / sizeof *tests)
#define print_error(...) (void)fprintf(stderr, __VA_ARGS__)
#define print_message printf
#define test_malloc malloc
#define test_free free
#define fail() assert_true(0)

#define assert_true(c) plain_check(!!(c), #c, __FILE__, __LINE__)
#define assert_false(c) assert_true(!(c))
#define assert_null(p) assert_true((p) == NULL)
#define assert_non_null(p) assert_true((p) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b) assert_true((const void *)(a) != (const void *)(b))
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define assert_int_not_equal(a, b) assert_true((uintmax_t)(a) != (uintmax_t)(b))
#define assert_in_range(a, low, high) assert_true(plain_within(a, low, high))
#define assert_string_equal(a, b) assert_true(strcmp(a, b) == 0)
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)

#endif
