/* Failure messages. They are inline, so that the core need not export them to other libraries. */
#ifndef FWI_ERROR_H
#define FWI_ERROR_H

#include <farwood/world.h>

#include <stdarg.h>
#include <stdio.h>

#if defined(__MINGW_PRINTF_FORMAT) /* plain printf would mean that of the old msvcrt */
#define FWI_PRINTF(format_at, first_at)                                                            \
    __attribute__((format(__MINGW_PRINTF_FORMAT, format_at, first_at)))
#elif defined(__GNUC__)
#define FWI_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define FWI_PRINTF(format_at, first_at)
#endif

/* NOLINTNEXTLINE(cert-dcl50-cpp): this is C, which the glTF reader includes from C++. */
FWI_PRINTF(2, 3) static inline void fwi_explain(fw_error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);

    /* Paths, values and driver logs may hold line breaks; a message is one line. */
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
}

static inline void fwi_warn(const fw_logger *logger, const fw_error *warning)
{
    if (logger->warn)
        logger->warn(logger->user, warning->message);
}

/* Sets the message and yields `result`. A macro, so that analysers see which result it is. */
#define FWI_FAIL(error, result, ...) (fwi_explain(error, __VA_ARGS__), (fw_result)(result))

#define FWI_NO_MEMORY(error, what)                                                                 \
    FWI_FAIL(error, FW_ERROR_OUT_OF_MEMORY, "out of memory for %s", what)

#define FWI_NULL_HANDLE(error, what) FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "%s is NULL", what)

/* Only a host's callback can fail for a reason of its own. Any other generator lacked memory. */
static inline bool fwi_has_failing_source(const fw_world_desc *desc)
{
    return desc->source.try_heights || desc->blocks.source.try_blocks ||
           desc->blocks.decorator.decorate;
}

#define FWI_GENERATOR_FAILED(world, error)                                                         \
    (fwi_has_failing_source(fw_world_description(world))                                           \
         ? FWI_FAIL(error, FW_ERROR_TERRAIN, "the host's terrain callback failed")                 \
         : FWI_NO_MEMORY(error, "a continent"))

#endif
