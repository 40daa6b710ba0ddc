#include "render/person.h"

#include "person.glb.h"

#include <math.h>

/* In metres a second: where it starts to step and to run, and a fall that is more than a stair. */
#define STEPPING_SPEED 0.2
#define RUNNING_SPEED 2.8
#define FALLING_SPEED 1.0

typedef struct motion {
    const char *animation;
    double rate;
} motion;

fw_figure_file *person_load(fw_error *error)
{
    fw_figure_file *file;
    fw_figure_file_read("person.glb", person_glb, sizeof person_glb - 1, NULL, &file, error);
    return file;
}

/* Each rate keeps the feet or the hands from sliding. A sprint takes longer steps than a run. */
static motion motion_of(const fw_mover *mover)
{
    const double speed = hypot(mover->velocity.x, mover->velocity.z);
    if (mover->stance == FW_STANCE_SWIMMING)
        return (motion){"swim", 0.5 + speed / 4};
    if (mover->stance == FW_STANCE_CLIMBING)
        return (motion){"climb", mover->velocity.y / 2};
    if (mover->stance == FW_STANCE_FLYING || mover->stance == FW_STANCE_SLIDING ||
        (mover->stance == FW_STANCE_AIRBORNE && fabs(mover->velocity.y) > FALLING_SPEED))
        return (motion){"fall", 1};
    if (speed < STEPPING_SPEED)
        return (motion){mover->crouching ? "crouch" : "idle", 1};
    if (mover->crouching)
        return (motion){"sneak", speed / 1.2};
    return speed < RUNNING_SPEED ? (motion){"walk", speed / 1.6}
                                 : (motion){"run", sqrt(speed / 4.5)};
}

void person_animate(const fw_figure *person, const fw_mover *mover, double seconds, fw_pose *pose)
{
    const motion now = motion_of(mover);
    uint32_t animation;
    fw_figure_find_animation(person, now.animation, &animation);
    fw_pose_play(pose, animation, now.rate, false, seconds);
}
