/* Results, hooks and geometry, and the rules that hold in every header.
 *
 * - Space is in metres and right-handed: +Y is up, +X east and -Z north. Angles are in degrees.
 * - Descriptors start from {0}, or {} in C++, and each zero selects the default. No pointer
 *   argument may be NULL unless its function says so. An `_mb` counts millions of bytes.
 * - Functions that take a handle, such as a world or a view, also accept NULL for it. They then
 *   fail with FW_ERROR_INVALID_ARGUMENT, or return their value for "nothing".
 * - A program that follows the documentation keeps working in later releases, unless users gain by
 *   a break, whose upgrade step is then in the changelog. Compile it again for each release,
 *   since structs and enums grow. Every save opens in every later release.
 * - Names that start with fwi_ or FWI_ are private. */
#ifndef FARWOOD_BASE_H
#define FARWOOD_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define FWI_LINKAGE extern "C"
#else
#define FWI_LINKAGE extern
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define FW_API FWI_LINKAGE __attribute__((visibility("default")))
#else
#define FW_API FWI_LINKAGE
#endif

#define FW_VERSION "2.0.0"
#define FW_VERSION_MAJOR 2
#define FW_VERSION_MINOR 0
#define FW_VERSION_PATCH 0

/** Asks for an amount of zero, in a field where a plain 0 would select the default. */
#define FW_NONE 1e-20

/** No coordinate may be farther than this from the origin, in metres. */
#define FW_MAX_COORDINATE 1e9
/** The longest view and the longest ray, in metres. */
#define FW_MAX_DISTANCE 262144.0
/** The most pixels along one side of an image or a viewport. */
#define FW_MAX_IMAGE_SIDE 16384

/** Later releases may add values. Treat any that you do not recognise as a failure. */
typedef enum fw_result {
    FW_OK = 0,
    FW_ERROR_INVALID_ARGUMENT = 1,
    FW_ERROR_OUT_OF_MEMORY = 2,
    FW_ERROR_THREAD_START = 3,
    FW_ERROR_FILE = 4,   /**< A file could not be opened, read or written. */
    FW_ERROR_FORMAT = 5, /**< A file is damaged, or is not of a kind that Farwood reads. */
    FW_ERROR_LIMIT = 6,  /**< The input exceeds a documented limit. */
    FW_ERROR_GL = 7,
    FW_ERROR_NOT_FOUND = 8,
    FW_ERROR_BUSY = 9,      /**< Another writer has the save, or too much is under way. */
    FW_ERROR_MISMATCH = 10, /**< The data is of a newer format, or belongs to another world. */
    FW_ERROR_NETWORK = 11,  /**< A connection could not be made, or was lost. */
    FW_ERROR_REFUSED = 12,  /**< A rule forbids it, or the server ended the connection. */
    FW_ERROR_TERRAIN = 13   /**< The host's terrain callback failed. The call may be tried again. */
} fw_result;

/** The last argument of a call that can fail. It may be NULL, if you need no message. */
typedef struct fw_error {
    char message[1024]; /**< One line of UTF-8 that names the cause. Written only on failure. */
} fw_error;

/** Memory hooks, which worker threads also call. A zeroed allocator uses the C heap. */
typedef struct fw_allocator {
    void *(*allocate)(void *user, size_t size); /**< Aligned as by malloc; NULL on failure. */
    void (*release)(void *user, void *block);   /**< Never given NULL. */
    void *user;
} fw_allocator;

/** Receives warnings, which are not failures. A zeroed logger discards them. */
typedef struct fw_logger {
    void (*warn)(void *user, const char *message); /**< One line, valid during the call. */
    void *user;
} fw_logger;

/**
 * Checks that this build generates terrain and moves bodies to the same bits as every other build.
 * Some compiler flags spoil that, and the result is then FW_ERROR_MISMATCH.
 *
 * `allocator` may be NULL. Threads: any.
 */
FW_API fw_result fw_self_test(const fw_allocator *allocator, fw_error *error);

typedef struct fw_vec3 {
    double x, y, z;
} fw_vec3;

/** A rectangle of the map. It includes its north-west corner (x0, z0), but not (x1, z1). */
typedef struct fw_region {
    double x0, z0, x1, z1;
} fw_region;

/**
 * Evenly spaced coordinates. Number `i` is `origin + (double)(first + i) * step`.
 *
 * Counting from `first` lets overlapping grids agree on a coordinate to the last bit.
 */
typedef struct fw_axis {
    double origin;
    double step;
    int64_t first;
    uint32_t count;
} fw_axis;

/** Coordinate number `i` of `axis`. Threads: any. */
FW_API double fw_axis_at(const fw_axis *axis, uint32_t i);

#endif
