/* cmocka, with the headers it needs first, and what every test file shares. */
#ifndef TEST_H
#define TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <farwood/base.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define THREADED_TEST(name) static void name(__attribute__((unused)) void **state)

/* ThreadSanitizer is some 40 times slower, so it runs only the tests of threads, shortened. */
#ifdef __SANITIZE_THREAD__
#define RACE_CHECKING 1
#define TEST(name)                                                                                 \
    THREADED_TEST(name)                                                                            \
    {                                                                                              \
        skip();                                                                                    \
    }                                                                                              \
    __attribute__((unused)) static void name##_body(void)
#else
#define TEST(name) THREADED_TEST(name)
#define RACE_CHECKING 0
#endif

/* Fails the test. The abort is never reached; it tells analysers that cmocka does not return. */
#define FAIL(...) (print_error(__VA_ARGS__), print_error("\n"), fail(), abort())

#define assert_ok(call) ((call) == FW_OK ? (void)0 : FAIL("%s failed", #call))

#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, #actual, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *what,
                              int line)
{
    if (!(fabs(actual - expected) <= tolerance))
        FAIL("line %d: %s is %.9g, not %.9g within %g", line, what, actual, expected, tolerance);
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        FAIL("\"%s\" does not contain \"%s\"", text, part);
}

/* Seeded, so that a failure repeats. */
static inline double random_between(uint64_t *state, double low, double high)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (double)(*state >> 11) * 0x1p-53;
}

static inline size_t random_below(uint64_t *state, size_t count)
{
    return (size_t)random_between(state, 0, (double)count);
}

#endif
