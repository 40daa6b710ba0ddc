/* Figures: the models of a game's characters and things, with their skeletons and animations.
 *
 * A figure is in metres. It stands on the origin with +Y up and faces +Z, as in glTF. Threads: any.
 * docs/reference/figures.md has the rules. */
#ifndef FARWOOD_FIGURE_H
#define FARWOOD_FIGURE_H

#include <farwood/model.h>

#define FW_MAX_JOINTS 256
#define FW_MAX_ANIMATIONS 256
/** The most that a figure's joints, times the frames of all its animations, may come to. */
#define FW_MAX_FIGURE_TRANSFORMS 1048576
/** The most animations that one pose blends. */
#define FW_MAX_BLEND 4

/** Scales, then rotates, then translates. */
typedef struct fw_transform {
    float translation[3];
    float rotation[4]; /**< A quaternion of length 1: x, y, z and w. */
    float scale[3];
} fw_transform;

/** An affine map. A point's new x is `rows[0]` times (x, y, z, 1). */
typedef struct fw_matrix {
    float rows[3][4];
} fw_matrix;

typedef struct fw_joint {
    const char *name;  /**< May be NULL. */
    int32_t parent;    /**< An earlier joint, or -1. */
    fw_transform rest; /**< Within its parent, where no animation moves it. */
    fw_matrix unbind;  /**< From the space of the vertices to the joint's: glTF's inverse bind. */
} fw_joint;

/** The joints that move one vertex. The weights add up to 255. */
typedef struct fw_vertex_joints {
    uint8_t joints[4], weights[4];
} fw_vertex_joints;

/** Evenly spaced frames, from 0 to `seconds`. Poses between them are interpolated. */
typedef struct fw_animation {
    const char *name; /**< May be NULL. */
    double seconds;
    uint32_t frame_count;       /**< At least 1. */
    const fw_transform *frames; /**< For each frame, each joint within its parent. */
} fw_animation;

/** A figure with no joints is static, and needs only its model. */
typedef struct fw_figure {
    fw_model model;
    const fw_vertex_joints *vertex_joints; /**< One for each of the model's vertices. */
    const fw_joint *joints;
    uint32_t joint_count;
    const fw_animation *animations;
    uint32_t animation_count;
} fw_figure;

/** One animation's part in a pose. */
typedef struct fw_blend {
    uint32_t animation;
    float weight;   /**< Only ratios matter. With 0 the rest of this is ignored. */
    double seconds; /**< From its start. It repeats, unless `once` holds its last frame. */
    bool once;
} fw_blend;

/** With no weight at all, a figure is at rest. So is one that has no animations, in any pose. */
typedef struct fw_pose {
    fw_blend blends[FW_MAX_BLEND];
} fw_pose;

/** Fails, and names the fault, unless a figure keeps to this header's rules and limits. */
FW_API fw_result fw_figure_check(const fw_figure *figure, fw_error *error);

/** These look up a name. They return false, and give 0, if the figure lacks it. */
FW_API bool fw_figure_find_animation(const fw_figure *figure, const char *name,
                                     uint32_t *out_animation);
FW_API bool fw_figure_find_joint(const fw_figure *figure, const char *name, uint32_t *out_joint);

/**
 * Gives each joint's place in the figure, as for a tool in a hand. A vertex is moved by the joint's
 * `unbind`, and then by this. It fails for an animation that the figure lacks.
 */
FW_API fw_result fw_figure_pose(const fw_figure *figure, const fw_pose *pose, fw_matrix *out_joints,
                                fw_error *error);

/**
 * Moves a pose on by `seconds`, and fades it over to `animation` within a fifth of a second. Keep
 * one pose for each character, starting from {0}, and call this in each frame.
 *
 * An animation that was not playing starts from its beginning. `rate` is a factor on its speed.
 */
FW_API void fw_pose_play(fw_pose *pose, uint32_t animation, double rate, bool once, double seconds);

#endif
