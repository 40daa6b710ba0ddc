#include "enemies.h"

#include "fights.h"

#include <inttypes.h>
#include <stdio.h>

/* A camp must be within the range in which entities are awake, which is 128 m. */
#define CAMP_RANGE 90.0

enum { MARCH_BEATS = 4 * BEAT_RATE, ATTACK_BEATS = 7, CORPSE_BEATS = 3 * BEAT_RATE };

/* An enemy's private data. */
typedef struct mind {
    uint8_t pause, dead; /* beats until its next attack, and since its death */
} mind;

/* The save keeps this for each camp, so a restart brings no second wave in a night. */
typedef struct camp {
    uint32_t night;
    int32_t sent;
} camp;

static void add_enemy(host *h, int fighter, fw_vec3 near)
{
    const fighter_kind *kind = &h->level.fighters[fighter];
    const vitals v = {.health = (uint8_t)kind->health};
    fw_entity_desc desc = {.entity = {.kind = (uint16_t)(FIRST_ENEMY + fighter),
                                      .data = &v,
                                      .size = sizeof v,
                                      .private_data = &(mind){0},
                                      .private_size = sizeof(mind)},
                           .motion = FW_ENTITY_MOVER,
                           .mover = gait_of(kind),
                           .saved = true};
    fw_mover placed;
    if (fw_mover_place(h->collider, &desc.mover, near.x + 2, near.z, &placed, NULL) != FW_OK)
        return;
    desc.entity.position = placed.position;
    fw_server_add_entity(h->server, &desc, NULL, NULL);
}

/* Sends out the next of a camp's enemies, if it has any left tonight. */
static bool march(void *user, const fw_site *site)
{
    host *h = user;
    const fw_clock now = fw_server_clock(h->server);
    const uint32_t night = now.day + (now.hour > 12 ? 1 : 0);
    char key[32];
    (void)snprintf(key, sizeof key, "camp.%" PRIx64, site->id);
    camp c;
    if (fw_save_get(h->save, key, &c, sizeof c, &(size_t){0}, NULL) != FW_OK || c.night != night)
        c = (camp){night, 0};

    int ahead = c.sent;
    const level *l = &h->level;
    for (const garrison *g = l->garrisons; g < l->garrisons + l->garrison_count; g++) {
        ahead -= strcmp(g->site, site->kind) == 0 ? g->count : 0;
        if (ahead < 0) {
            add_enemy(h, g->fighter, site->position);
            c.sent++;
            fw_save_put(h->save, key, &c, sizeof c, NULL);
            break;
        }
    }
    return true;
}

static bool find_prey(const host *h, fw_vec3 place, fw_player *out)
{
    double nearest = INFINITY;
    fw_player player;
    for (const seat *s = h->seats; s < h->seats + MOST_PLAYERS; s++) {
        if (h->beats >= s->safe_until && fw_server_player(h->server, s->id, &player) &&
            distance_between(place, player.mover.position) < nearest) {
            nearest = distance_between(place, player.mover.position);
            *out = player;
        }
    }
    return nearest < INFINITY;
}

/* Walks to the nearest player until nothing is in the way of an attack. True if it attacked. */
static bool hunt(host *h, fw_entity *enemy, bool ready)
{
    const fighter_kind *kind = &h->level.fighters[enemy->kind - FIRST_ENEMY];
    fw_player prey;
    if (!find_prey(h, enemy->position, &prey))
        return false;
    const fw_vec3 eyes = eyes_of(kind, &(fw_mover){.position = enemy->position});
    const fw_vec3 chest = raised(prey.mover.position, 1);
    const shot_kind *shot = kind->shot == NONE ? NULL : &h->level.shots[kind->shot];
    fw_ray sight = {.origin = eyes,
                    .direction = {chest.x - eyes.x, chest.y - eyes.y, chest.z - eyes.z},
                    .max_distance = shot ? shot->range : BLOW_REACH - 1};
    const fw_shooter who = {.entity = enemy->id};
    fw_hit hit;
    if (fw_server_ray(h->server, &sight, &who, &hit, NULL) != FW_OK || hit.kind != FW_HIT_PLAYER) {
        fw_server_send_entity(h->server, enemy->id, prey.mover.position, NULL);
        return false;
    }
    fw_server_steer_entity(h->server, enemy->id, NULL, NULL);
    enemy->yaw = atan2(sight.direction.x, -sight.direction.z) * DEGREES;
    if (ready && shot) {
        sight.direction.y += shot->gravity * pow(hit.distance / shot->speed, 2) / 2;
        fights_shoot(h, kind, who, sight);
    } else if (ready) {
        fights_strike(h, kind, who, sight);
    }
    return ready;
}

static bool act(void *user, const fw_entity *entity)
{
    host *h = user;
    if (entity->kind >= FIRST_SHOT)
        return true;
    fw_entity enemy = *entity;
    vitals v = vitals_of_enemy(&enemy);
    mind m;
    memcpy(&m, enemy.private_data, sizeof m);
    if (v.health == 0 || !is_night(fw_server_clock(h->server).hour) ||
        enemy.kind >= FIRST_ENEMY + h->level.fighter_count) {
        v.health = 0;
        m.dead++;
        fw_server_steer_entity(h->server, enemy.id, NULL, NULL);
    } else if (hunt(h, &enemy, m.pause == 0)) {
        v.attacks++;
        m.pause = ATTACK_BEATS;
    } else if (m.pause > 0) {
        m.pause--;
    }
    enemy.data = &v;
    enemy.private_data = &m;
    fw_server_set_entity(h->server, &enemy, NULL);
    if (m.dead > CORPSE_BEATS)
        fw_server_remove_entity(h->server, enemy.id);
    return true;
}

void enemies_act(host *h)
{
    fw_server_entities(h->server, act, h);
    if (h->beats % MARCH_BEATS != 0 || !is_night(fw_server_clock(h->server).hour))
        return;
    fw_player player;
    for (const seat *s = h->seats; s < h->seats + MOST_PLAYERS; s++) {
        if (!fw_server_player(h->server, s->id, &player))
            continue;
        const fw_vec3 p = player.mover.position;
        const fw_region around = {p.x - CAMP_RANGE, p.z - CAMP_RANGE, p.x + CAMP_RANGE,
                                  p.z + CAMP_RANGE};
        fw_world_sites(h->world, around, march, h, NULL);
    }
}
