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
    int (*setup)(void **state), (*teardown)(void **state); /* either may be NULL */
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

static inline int plain_call(int (*fixture)(void **state), void **state)
{
    return fixture ? fixture(state) : 0;
}

static inline int plain_run(const struct CMUnitTest *tests, size_t count,
                            int (*setup)(void **state), int (*teardown)(void **state))
{
    void *shared = NULL;
    if (plain_call(setup, &shared) != 0)
        return 1;
    for (size_t i = 0; i < count; i++) {
        void *state = shared;
        (void)fprintf(stderr, "%s\n", tests[i].name);
        if (plain_call(tests[i].setup, &state) != 0)
            return 1;
        tests[i].run(&state);
        if (plain_call(tests[i].teardown, &state) != 0)
            return 1;
    }
    return plain_call(teardown, &shared);
}

#define cmocka_unit_test(run) ((struct CMUnitTest){#run, run, NULL, NULL})
#define cmocka_unit_test_setup_teardown(run, setup, teardown)                                      \
    ((struct CMUnitTest){#run, run, setup, teardown})
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    plain_run(tests, sizeof tests / sizeof *tests, setup, teardown)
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
