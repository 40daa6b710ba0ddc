/*
 * A server's whole tick, with 256 players who walk over ENet and 10,000 movers that roam among
 * them.
 *
 * The baseline is what a game would write on the same server without entities.h: it steps an array
 * of movers, tests them all for each client, and sends each one in range in full.
 */
#include "bench.h"
#include "timings.h"

#include "base/hash.h"
#include "base/maths.h"
#include "common/clock.h"
#include "common/terminal.h"
#include "net/wire/game_message.h"

#include <farwood/client.h>
#include <farwood/server.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PLAYERS_ACROSS = 16,
    PLAYERS = PLAYERS_ACROSS * PLAYERS_ACROSS,
    ROAMERS = 10000,
    BOXES = 500,
    TURN_TICKS = 120,
    STATE_TICKS = 3,
    JOINING_TICKS = 3000
};

#define ENTITY_RANGE 128.0
#define CHECKED_RANGE 24.0

typedef struct bench_player {
    fw_enet *enet;
    fw_client *client;
    fw_client_input input;
} bench_player;

typedef struct side {
    timings ticks;
    double worst_kb, mean_kb; /* a second, for a client */
} side;

typedef struct scene {
    double half; /* of the square in which everyone stays */
    fw_world *world;
    fw_save *save; /* NULL unless the entities are saved */
    char folder[256], path[300];
    fw_collider *collider;
    fw_enet *enet;
    fw_server *server;
    bench_player players[PLAYERS];
    uint32_t tick;

    bool plain;
    fw_mover movers[ROAMERS]; /* the baseline's, which the entities then carry on from */
    fw_mover_input inputs[ROAMERS];
    fw_pusher pushers[ROAMERS];
    fw_entity_id ids[ROAMERS];
    side baseline, farwood;
    double drawn, speed, error; /* means, at the end */
} scene;

static bool place_player(void *user, fw_player *player)
{
    const scene *s = user;
    const uint32_t column = player->id % PLAYERS_ACROSS;
    const uint32_t row = player->id / PLAYERS_ACROSS % PLAYERS_ACROSS;
    const double x = ((column + 0.5) * 2 / PLAYERS_ACROSS - 1) * s->half;
    const double z = ((row + 0.5) * 2 / PLAYERS_ACROSS - 1) * s->half;
    player->mover.position = (fw_vec3){x, fw_world_height(s->world, x, z), z};
    return true;
}

/* Any heading, or back towards the middle from outside the square. */
static fw_mover_input next_leg(const scene *s, uint32_t who, fw_vec3 at)
{
    const double heading = 360.0 * fwi_die(fwi_hash(fwi_hash(3, who), s->tick), 0);
    const bool outside = fabs(at.x) > s->half || fabs(at.z) > s->half;
    return (fw_mover_input){.move = outside ? fwi_unit((fw_vec3){-at.x, 0, -at.z})
                                            : (fw_vec3){fwi_sin(heading), 0, fwi_cos(heading)}};
}

static const fw_mover_desc roamer_gait = {.swims = true};

static bool update_clients(scene *s, fw_error *error)
{
    for (uint32_t i = 0; i < PLAYERS; i++) {
        bench_player *p = &s->players[i];
        size_t count;
        const fw_player *self = fw_client_players(p->client, &count);
        if (count > 0 && (s->tick + i) % TURN_TICKS == 0)
            p->input.mover = next_leg(s, ROAMERS + i, self->mover.position);
        if (p->client && fw_client_update(p->client, &p->input, FRAME_SECONDS, error) != FW_OK)
            return false;
        while (fw_client_poll(p->client, &(fw_event){0}))
            continue;
    }
    return true;
}

typedef struct plain_pose {
    uint32_t id;
    float position[3], yaw;
} plain_pose;

static bool send_plainly(void *user, const fw_player *player)
{
    const scene *s = user;
    plain_pose poses[FWI_MAX_DATAGRAM_MESSAGE / sizeof(plain_pose)];
    fw_message message = {.bytes = poses, .unreliable = true};
    for (uint32_t i = 0; i < ROAMERS && (s->tick + player->id) % STATE_TICKS == 0; i++) {
        const fw_vec3 at = s->movers[i].position, way = s->inputs[i].move;
        const double x = at.x - player->mover.position.x, z = at.z - player->mover.position.z;
        if (x * x + z * z <= ENTITY_RANGE * ENTITY_RANGE) {
            poses[message.size / sizeof *poses] = (plain_pose){
                i, {(float)at.x, (float)at.y, (float)at.z}, atan2f((float)way.x, (float)-way.z)};
            message.size += sizeof *poses;
        }
        if (message.size == sizeof poses || (message.size > 0 && i == ROAMERS - 1)) {
            (void)fw_server_send(s->server, player->id, &message, NULL);
            message.size = 0;
        }
    }
    return true;
}

static bool move_plainly(scene *s, fw_error *error)
{
    for (uint32_t i = 0; i < ROAMERS; i++) {
        if ((s->tick + i) % TURN_TICKS == 0)
            s->inputs[i] = next_leg(s, i, s->movers[i].position);
        if (fw_mover_step(s->collider, &roamer_gait, &s->inputs[i], FRAME_SECONDS, &s->movers[i],
                          error))
            return false;
    }
    if (fw_movers_push(s->collider, s->pushers, ROAMERS, error) != FW_OK)
        return false;
    fw_server_players(s->server, send_plainly, s);
    return true;
}

static bool steer_entities(scene *s, fw_error *error)
{
    for (uint32_t i = TURN_TICKS - 1 - (s->tick + TURN_TICKS - 1) % TURN_TICKS; i < ROAMERS;
         i += TURN_TICKS) {
        fw_entity entity;
        (void)fw_server_entity(s->server, s->ids[i], &entity);
        const fw_mover_input input = next_leg(s, i, entity.position);
        if (fw_server_steer_entity(s->server, s->ids[i], &input, error) != FW_OK)
            return false;
    }
    return true;
}

/* The clients are not timed. `times` may be NULL. */
static bool run_tick(scene *s, timings *times, fw_error *error)
{
    if (!update_clients(s, error))
        return false;
    const double start = clock_ms();
    if (!(s->plain ? move_plainly(s, error) : steer_entities(s, error)))
        return false;
    (void)fw_server_update(s->server, FRAME_SECONDS);
    while (fw_server_poll(s->server, &(fw_event){0}))
        continue;
    if (times)
        timings_add(times, clock_ms() - start);
    s->tick++;
    const fw_server_stats stats = fw_server_statistics(s->server);
    return (stats.players == PLAYERS && (s->plain || stats.awake_entities == stats.entities)) ||
           REFUSE(error, "bench entities: a player has left, or an entity sleeps");
}

static double kilobytes_of(const bench_player *player)
{
    const fw_enet_stats stats = fw_enet_statistics(player->enet);
    return (double)(stats.bytes_sent + stats.bytes_received) / 1000;
}

static bool measure(scene *s, uint32_t ticks, side *out, fw_error *error)
{
    bool ok = true;
    for (int64_t n = 0; ok && n < warm_up_for(ticks); n++)
        ok = run_tick(s, NULL, error);
    double before[PLAYERS];
    for (uint32_t i = 0; i < PLAYERS; i++)
        before[i] = kilobytes_of(&s->players[i]);
    for (uint32_t n = 0; ok && n < ticks; n++) {
        show_progress(s->plain ? "baseline" : "entities", n / (double)ticks);
        ok = run_tick(s, &out->ticks, error);
    }
    show_progress("entities", 1);
    for (uint32_t i = 0; i < PLAYERS; i++) {
        const double rate = (kilobytes_of(&s->players[i]) - before[i]) / (ticks * FRAME_SECONDS);
        out->worst_kb = fwi_max(out->worst_kb, rate);
        out->mean_kb += rate / PLAYERS;
    }
    return ok;
}

static bool add_client(scene *s, uint32_t index, fw_error *error)
{
    bench_player *p = &s->players[index];
    const fw_enet_stats listening = fw_enet_statistics(s->enet);
    char name[16];
    (void)snprintf(name, sizeof name, "p%u", index);
    return !fw_enet_create(&(fw_enet_desc){.address = listening.address}, &p->enet, error) &&
           !fw_client_create(&(fw_client_desc){.transport = fw_enet_transport(p->enet),
                                               .name = name,
                                               .rejoin_seconds = FW_NONE},
                             &p->client, error);
}

/* A few join in each tick, since making their worlds would hold the others up until they time out.
 */
static bool start_server(scene *s, fw_error *error)
{
    if (fw_collider_create(s->world, &(fw_collider_desc){.memory_mb = 64}, &s->collider, error) ||
        fw_enet_create(&(fw_enet_desc){.address = ":0", .listen = true}, &s->enet, error) ||
        fw_server_create(
            s->world,
            &(fw_server_desc){.transport = fw_enet_transport(s->enet),
                              .mover = roamer_gait,
                              .storage = s->save ? fw_save_storage(s->save) : (fw_storage){0},
                              .hooks = {.admit = place_player, .user = s}},
            &s->server, error))
        return false;
    for (uint32_t added = 0, playing = 0; playing < PLAYERS; s->tick++) {
        show_progress("joining", playing / (double)PLAYERS);
        if (s->tick == JOINING_TICKS)
            return REFUSE(error, "bench entities: only %u players could join", playing);
        for (int n = 0; n < 4 && added < PLAYERS; n++)
            if (!add_client(s, added++, error))
                return false;
        if (!update_clients(s, error))
            return false;
        (void)fw_server_update(s->server, FRAME_SECONDS);
        playing = 0;
        for (uint32_t i = 0; i < added; i++)
            playing += fw_client_statistics(s->players[i].client).playing;
    }
    return true;
}

static fw_vec3 place_at_random(const scene *s, uint64_t dice)
{
    const double x = (2.0 * fwi_die(dice, 0) - 1) * s->half;
    const double z = (2.0 * fwi_die(dice, 1) - 1) * s->half;
    return (fw_vec3){x, fw_world_height(s->world, x, z), z};
}

static bool make_save(scene *s, fw_error *error)
{
    if (!bench_make_folder(s->folder, sizeof s->folder, error))
        return false;
    (void)snprintf(s->path, sizeof s->path, "%s/entities.farwood", s->folder);
    return fw_save_create(s->path, s->world, NULL, &s->save, error) == FW_OK;
}

static bool add_boxes(scene *s, fw_error *error)
{
    for (uint32_t i = 0; i < BOXES; i++) {
        const fw_entity_desc desc = {
            .entity = {.position = place_at_random(s, fwi_hash(2, i)), .yaw = i},
            .size = {2, 2, 2},
            .solid = true,
            .saved = true};
        if (fw_server_add_entity(s->server, &desc, NULL, error) != FW_OK)
            return false;
    }
    return true;
}

static void place_roamers(scene *s)
{
    for (uint32_t i = 0; i < ROAMERS; i++) {
        s->movers[i] = (fw_mover){.position = place_at_random(s, fwi_hash(1, i))};
        s->inputs[i] = next_leg(s, i, s->movers[i].position);
        s->pushers[i] = (fw_pusher){.mover = &s->movers[i], .desc = &roamer_gait};
    }
    s->plain = true;
}

static bool hand_over_roamers(scene *s, fw_error *error)
{
    s->plain = false;
    for (uint32_t i = 0; i < ROAMERS; i++) {
        const fw_entity_desc desc = {
            .entity = {.position = s->movers[i].position, .data = &i, .size = sizeof i},
            .motion = FW_ENTITY_MOVER,
            .mover = roamer_gait,
            .saved = s->save != NULL};
        if (fw_server_add_entity(s->server, &desc, &s->ids[i], error) ||
            fw_server_steer_entity(s->server, s->ids[i], &s->inputs[i], error))
            return false;
    }
    return true;
}

/* How far the near entities are drawn from where they are. The delay of drawing is part of it. */
static bool compare_pictures(scene *s, fw_error *error)
{
    double near = 0;
    for (const bench_player *p = s->players; p < s->players + PLAYERS; p++) {
        size_t count;
        const fw_vec3 eye = fw_client_players(p->client, &count)->mover.position;
        const fw_entity *drawn = fw_client_entities(p->client, &count);
        s->drawn += (double)count / PLAYERS;
        for (size_t i = 0; i < count; i++) {
            fw_entity truth;
            if (!fw_server_entity(s->server, drawn[i].id, &truth) || drawn[i].size != truth.size ||
                (truth.size && memcmp(drawn[i].data, truth.data, truth.size) != 0))
                return REFUSE(error,
                              "bench entities: a client draws what the server does not have");
            if (fwi_distance(truth.position, eye) > CHECKED_RANGE || truth.size == 0)
                continue;
            near++;
            s->error += fwi_distance(truth.position, drawn[i].position);
            s->speed += hypot(truth.velocity.x, truth.velocity.z);
        }
    }
    s->error /= fwi_max(near, 1);
    s->speed /= fwi_max(near, 1);
    return s->error < 2 ||
           REFUSE(error, "bench entities: near entities are drawn %g m off", s->error);
}

static void report_side(cJSON *results, const char *name, side *from)
{
    cJSON *result = cJSON_AddObjectToObject(results, name);
    report_figure(result, "p50_ms", timings_at(&from->ticks, 0.5));
    report_figure(result, "p99_ms", timings_at(&from->ticks, 0.99));
    report_figure(result, "mean_kb_per_s", from->mean_kb);
    report_figure(result, "most_kb_per_s", from->worst_kb);
}

static void report_case(scene *s, cJSON *to)
{
    report_figure(to, "mean_speed", s->speed);
    report_figure(to, "drawn_by_a_client", s->drawn);
    report_figure(to, "near_lag_metres", s->error);
    cJSON *results = cJSON_AddObjectToObject(to, "results");
    report_side(results, "farwood", &s->farwood);
    report_side(results, "send_all", &s->baseline);
    report_figure(cJSON_AddObjectToObject(to, "speedup"), "send_all",
                  timings_at(&s->baseline.ticks, 0.5) / timings_at(&s->farwood.ticks, 0.5));
}

static void free_scene(scene *s)
{
    for (bench_player *p = s->players; p < s->players + PLAYERS; p++) {
        fw_client_destroy(p->client);
        fw_enet_destroy(p->enet);
    }
    fw_server_destroy(s->server);
    fw_enet_destroy(s->enet);
    fw_collider_destroy(s->collider);
    if (s->save)
        fw_save_close(s->save);
    else
        fw_world_destroy(s->world);
    if (*s->path) {
        (void)remove(s->path);
        (void)remove(s->folder);
    }
    timings_free(&s->baseline.ticks);
    timings_free(&s->farwood.ticks);
    free(s);
}

bool bench_entities(const settings *options, uint32_t ticks, cJSON *report, fw_error *error)
{
    static const struct {
        const char *name, *preset;
        double side;
        bool is_game; /* with a save and with solid boxes */
    } cases[] = {{"highlands", "highlands", 1000, false},
                 {"blocks", "blocks", 1000, false},
                 {"crowd", "highlands", 400, false},
                 {"saved", "highlands", 1000, true}};
    cJSON_AddNumberToObject(report, "players", PLAYERS);
    cJSON_AddNumberToObject(report, "entities", ROAMERS);
    cJSON *reports = cJSON_AddObjectToObject(report, "cases");
    bool ok = true;
    for (size_t n = 0; ok && n < COUNT(cases); n++) {
        scene *s = must_allocate(sizeof *s);
        s->half = cases[n].side / 2;
        fw_view_desc view;
        ok = bench_open_world(options, cases[n].preset, &s->world, &view, error) &&
             (!cases[n].is_game || make_save(s, error)) && start_server(s, error) &&
             (!cases[n].is_game || add_boxes(s, error));
        if (ok)
            place_roamers(s);
        ok = ok && measure(s, ticks / 10 + 1, &s->baseline, error) && hand_over_roamers(s, error) &&
             measure(s, ticks, &s->farwood, error) && compare_pictures(s, error);
        if (ok)
            report_case(s, cJSON_AddObjectToObject(reports, cases[n].name));
        free_scene(s);
    }
    return ok;
}
