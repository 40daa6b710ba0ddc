/* A governor watches frame times, and advises what to give up to reach a target.
 *
 * It only advises, and knows nothing of views or renderers, so it serves any renderer.
 * docs/guide/your-game.md shows the loop. */
#ifndef FARWOOD_GOVERNOR_H
#define FARWOOD_GOVERNOR_H

#include <farwood/base.h>

/** Use a governor from one thread at a time. */
typedef struct fw_governor fw_governor;

/**
 * A dial is something that can be turned down in steps to save time. This one is the view's detail.
 * The others, up to the count below, mean whatever the host likes: shadows, say, or resolution.
 */
#define FW_DIAL_DETAIL 0
#define FW_MAX_DIALS 8
#define FW_MAX_CUTS 32

typedef struct fw_governor_desc {
    double
        target_ms; /**< The time that a frame may take, up to 1000. 0 selects a 60th of a second. */
    /**
     * The dials to turn down, one step for each entry, starting with what is missed least. A dial
     * may occur many times. With no entries, there are five steps of FW_DIAL_DETAIL.
     */
    const uint8_t *cuts;
    uint32_t cut_count;
    fw_allocator allocator;
} fw_governor_desc;

/**
 * Creates a governor with every dial at its best. Release it with fw_governor_destroy().
 *
 * `desc` and its cuts are copied; NULL selects every default. On failure `*out_governor` is NULL.
 * Threads: any.
 */
FW_API fw_result fw_governor_create(const fw_governor_desc *desc, fw_governor **out_governor,
                                    fw_error *error);

/** Accepts NULL. */
FW_API void fw_governor_destroy(fw_governor *governor);

typedef enum fw_governor_state {
    FW_GOVERNOR_STEADY = 0,
    FW_GOVERNOR_CUTTING = 1,   /**< Frames are too slow, and it is turning dials down. */
    FW_GOVERNOR_RESTORING = 2, /**< It is trying whether a step can be given back. */
    FW_GOVERNOR_SHORT = 3      /**< Frames are too slow, but no other cut is worth its loss. */
} fw_governor_state;

typedef struct fw_governor_advice {
    double detail;               /**< For fw_view_set_detail(): 0.8 for each step of its dial. */
    uint8_t steps[FW_MAX_DIALS]; /**< How far each dial is turned down. */
    fw_governor_state state;
    double frame_ms; /**< As last measured, without hitches. 0 until then. */
} fw_governor_advice;

/**
 * Call it once a frame, and draw the next frame as it advises. The advice changes seldom.
 *
 * `frame_ms` is the whole time of the last frame, with any wait for the display. Pass 0 for a frame
 * that says nothing about speed, as when the game is paused or hidden. Set `loading` while the view
 * has many jobs; the governor then waits up to 3 s before it measures.
 *
 * It reads no clock, so the same calls give the same advice. NULL advises full quality.
 */
FW_API fw_governor_advice fw_governor_update(fw_governor *governor, double frame_ms, bool loading);

#endif
