#include "frame_crowd.h"

#include "flight.h"

#include "base/maths.h"
#include "render/person.h"

#define WALKING_SPEED 1.4 /* metres a second */
#define NEAREST 3.0       /* metres ahead */
#define FARTHEST 100.0
#define HALF_HEIGHT 0.57 /* of the picture, for each metre ahead: a little under tan 30 degrees */

enum { MOST_TRIES = 30 };

/* Asking for the ground under everyone would take many times as long as the frame. */
enum { STEPS_PER_HEIGHT = 8 };

static double random_share(frame_crowd *crowd)
{
    crowd->seed = crowd->seed * 6364136223846793005u + 1442695040888963407u;
    return (double)(crowd->seed >> 11) * 0x1p-53;
}

bool frame_crowd_open(frame_crowd *crowd, fw_gl *gl, fw_error *error)
{
    fw_figure_file *person = person_load(error);
    fw_gl_figure figure;
    const bool ok = person && fw_gl_add_figure(gl, &person->figure, &figure, error) == FW_OK;
    crowd->seed = 1;
    crowd->steps = 0;
    for (uint32_t i = 0; ok && i < CROWD_SIZE; i++) {
        fw_gl_instance *one = &crowd->instances[i];
        *one = (fw_gl_instance){figure, .position.y = NAN, .yaw = 360 * random_share(crowd)};
        for (uint32_t n = 0; n <= i % FW_MAX_BLEND; n++)
            one->pose.blends[n] = (fw_blend){(i + n) % person->figure.animation_count, .weight = 1,
                                             .seconds = random_share(crowd)};
    }
    fw_figure_file_destroy(person);
    return ok;
}

static fw_vec3 on_the_ground(const fw_world *world, fw_vec3 place)
{
    place.y = fw_world_height(world, place.x, place.z);
    place.y = fwi_max(place.y, water_over(world, place) - 1);
    return place;
}

static bool is_in_view(const fw_camera *camera, fw_vec3 place)
{
    const fw_vec3 away = fwi_along(place, camera->position, -1);
    const double ahead = fwi_dot(away, camera->forward), half = HALF_HEIGHT * ahead;
    return ahead > NEAREST && fabs(fwi_dot(away, camera->up)) < half &&
           fabs(fwi_dot(away, fwi_cross(camera->forward, camera->up))) * camera->height <
               half * camera->width;
}

static fw_vec3 random_place(frame_crowd *crowd, const fw_camera *camera)
{
    const double ahead = NEAREST + (FARTHEST - NEAREST) * sqrt(random_share(crowd));
    const double right =
        (2 * random_share(crowd) - 1) * HALF_HEIGHT * ahead * camera->width / camera->height;
    return fwi_along(fwi_along(camera->position, camera->forward, ahead),
                     fwi_cross(camera->forward, camera->up), right);
}

void frame_crowd_step(frame_crowd *crowd, const fw_world *world, const fw_camera *camera,
                      double seconds)
{
    crowd->steps++;
    for (fw_gl_instance *one = crowd->instances; one < crowd->instances + CROWD_SIZE; one++) {
        for (int n = 0; n < FW_MAX_BLEND; n++)
            one->pose.blends[n].seconds += seconds;
        const fw_vec3 heading = {fwi_sin(one->yaw), 0, -fwi_cos(one->yaw)};
        one->position = fwi_along(one->position, heading, WALKING_SPEED * seconds);
        if ((one - crowd->instances + crowd->steps) % STEPS_PER_HEIGHT == 0 &&
            !isnan(one->position.y))
            one->position = on_the_ground(world, one->position);

        /* Where the camera sees no ground, they float. */
        for (int tries = 1; !is_in_view(camera, one->position); tries++) {
            const fw_vec3 place = random_place(crowd, camera);
            one->position = tries < MOST_TRIES ? on_the_ground(world, place) : place;
        }
    }
}
