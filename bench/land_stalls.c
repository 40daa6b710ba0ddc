#include "land_stalls.h"

#include "timings.h"

#include "base/regions.h"
#include "common/clock.h"

#include <farwood/client.h>
#include <farwood/geography.h>
#include <farwood/server.h>

#define ROOT_SIDE 65536.0 /* of the coarsest pieces of a view of 32 km */
#define FLIGHT_METRES 10000.0
#define ALTITUDE 4500.0
#define VIEW_SECONDS (1.0 / 60)

enum { PAUSE_MS = 8, LONGEST_WAIT_MS = 30000, FOLLOWERS = 100, JOINING_TICKS = 300 };

/* The first place east of `from` whose continent is not solved. */
static fw_vec3 find_unready(const fw_world *world, fw_vec3 from)
{
    while (fw_world_is_ready(world, fwi_square_around(from, 0)) && from.x < FW_MAX_COORDINATE)
        from.x += 1000;
    return from;
}

static fw_vec3 find_teleport(const fw_world *world)
{
    return find_unready(world, (fw_vec3){-4e7, ALTITUDE, 3e7});
}

bool plan_view_course(const fw_world *world, uint32_t steps, stall_course *out, fw_error *error)
{
    /* The flight brings a column of roots into range, and one of them needs another continent. */
    for (int column = 100;; column++) {
        const double edge = column * ROOT_SIDE;
        bool is_new = false;
        for (int side = -1; side <= 1; side += 2) {
            const fw_vec3 behind = {edge - ROOT_SIDE / 2, 0, side * ROOT_SIDE / 2};
            if (fw_world_prepare(world, fwi_square_around(behind, 0.75 * ROOT_SIDE), error) !=
                FW_OK)
                return false;
        }
        for (int side = -1; side <= 1; side += 2) {
            const fw_vec3 ahead = {edge + ROOT_SIDE / 2, 0, side * ROOT_SIDE / 2};
            is_new |= !fw_world_is_ready(world, fwi_square_around(ahead, ROOT_SIDE / 2));
        }
        *out = (stall_course){{edge - 39000, ALTITUDE, 0}, find_teleport(world), steps};
        if (is_new)
            return true;
    }
}

stall_course plan_server_course(const fw_world *world, uint32_t steps)
{
    fw_vec3 start = {5e6, ALTITUDE, 0};
    while (!fw_world_is_ready(world, fwi_square_around(start, FLIGHT_METRES)))
        start.z += FLIGHT_METRES;
    start.x = find_unready(world, start).x - 0.9 * FLIGHT_METRES;
    return (stall_course){start, find_teleport(world), steps};
}

static fw_vec3 place_in_flight(const stall_course *course, uint32_t step)
{
    return fwi_along(course->start, (fw_vec3){1, 0, 0}, FLIGHT_METRES * step / course->steps);
}

/* Notes when the land at the teleport is first ready, and tells whether the run must go on. */
static bool goes_on(const fw_world *world, const stall_course *course, double began,
                    uint32_t *steps, stalls *out)
{
    if (fw_world_is_ready(world, fwi_square_around(course->teleport, 2000)))
        return (*steps)++ < course->steps;
    out->wait = clock_ms() - began;
    return out->wait < LONGEST_WAIT_MS;
}

static fw_camera camera_over(fw_vec3 place)
{
    fw_camera camera = {.position = place, .width = FRAME_WIDTH, .height = FRAME_HEIGHT};
    fw_camera_look(&camera, 90, -20);
    return camera;
}

static bool time_frame(fw_view *view, fw_vec3 place, double *worst, fw_error *error)
{
    const fw_camera camera = camera_over(place);
    const fw_changes *changes;
    const fw_frame *frame;
    const double start = clock_ms();
    const bool ok = fw_view_update(view, &camera, VIEW_SECONDS, &changes, error) == FW_OK &&
                    fw_view_cull(view, &camera, NULL, &frame, error) == FW_OK;
    *worst = fmax(*worst, clock_ms() - start);
    sleep_ms(PAUSE_MS);
    return ok;
}

bool measure_view_stalls(const fw_world *world, const fw_view_desc *desc,
                         const stall_course *course, stalls *out, fw_error *error)
{
    *out = (stalls){0};
    fw_view *view;
    const fw_changes *changes;
    const fw_camera first = camera_over(course->start);
    bool ok = fw_view_create(world, desc, &view, error) == FW_OK &&
              fw_view_load(view, &first, &changes, error) == FW_OK &&
              time_frame(view, course->start, &(double){0}, error); /* it frees the load's meshes */
    for (uint32_t step = 1; ok && step <= course->steps; step++)
        ok = time_frame(view, place_in_flight(course, step), &out->flight, error);
    const double began = clock_ms();
    for (uint32_t steps = 0; ok && goes_on(world, course, began, &steps, out);)
        ok = time_frame(view, course->teleport, &out->teleport, error);
    fw_view_destroy(view);
    return ok;
}

typedef struct hosted_game {
    fw_server *server;
    fw_client *client;
} hosted_game;

static bool time_tick(const hosted_game *game, double *worst, double *worst_client, fw_error *error)
{
    const double start = clock_ms();
    fw_server_update(game->server, 1.0 / FW_TICK_RATE);
    const double middle = clock_ms();
    const bool ok = fw_client_update(game->client, &(fw_client_input){.mover.move.x = 1},
                                     1.0 / FW_TICK_RATE, error) == FW_OK;
    *worst = fmax(*worst, middle - start);
    *worst_client = fmax(*worst_client, clock_ms() - middle);
    sleep_ms(PAUSE_MS);
    return ok;
}

static bool move_player(const hosted_game *game, fw_vec3 place, fw_error *error)
{
    const uint32_t id = fw_client_players(game->client, &(size_t){0})->id;
    return fw_server_move(game->server, id, &(fw_mover){.position = place}, error) == FW_OK;
}

static bool add_followers(const hosted_game *game, fw_vec3 place, fw_error *error)
{
    bool ok = true;
    for (int n = 1; ok && n <= FOLLOWERS; n++) {
        const fw_entity_desc desc = {.entity.position = {place.x, place.y, place.z + n},
                                     .motion = FW_ENTITY_MOVER};
        ok = fw_server_add_entity(game->server, &desc, &(fw_entity_id){0}, error) == FW_OK;
    }
    return ok;
}

bool measure_server_stalls(fw_world *world, const stall_course *course, stalls *out,
                           fw_error *error)
{
    *out = (stalls){0};
    hosted_game game = {0};
    bool ok = fw_server_create(world, NULL, &game.server, error) == FW_OK &&
              fw_client_create(&(fw_client_desc){.name = "scout", .local_server = game.server},
                               &game.client, error) == FW_OK;
    for (int n = 0; ok && !fw_client_statistics(game.client).playing; n++)
        ok = n < JOINING_TICKS ? time_tick(&game, &(double){0}, &(double){0}, error)
                               : REFUSE(error, "bench land: the client did not join");
    for (uint32_t step = 0; ok && step <= course->steps; step++)
        ok = move_player(&game, place_in_flight(course, step), error) &&
             time_tick(&game, &out->flight, &out->client, error);
    ok = ok && move_player(&game, course->teleport, error) &&
         add_followers(&game, course->teleport, error);
    const double began = clock_ms();
    for (uint32_t steps = 0; ok && goes_on(world, course, began, &steps, out);)
        ok = time_tick(&game, &out->teleport, &out->client, error);
    fw_client_destroy(game.client);
    fw_server_destroy(game.server);
    return ok;
}
