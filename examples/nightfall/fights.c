#include "fights.h"

enum { ATTACK_BEATS = 2, ENERGY_PER_BEAT = 2, HEALING_LIGHT = 6, SAFE_BEATS = 15 * BEAT_RATE };

static vitals vitals_of(const host *h, uint32_t id)
{
    vitals v = {.health = (uint8_t)h->level.fighters->health, .energy = FULL_ENERGY};
    fw_server_value(h->server, id, "vitals", &v, sizeof v);
    return v;
}

/* A badly wounded player cannot sprint. */
static void set_vitals(host *h, uint32_t id, vitals v)
{
    fw_mover_desc gait = gait_of(h->level.fighters);
    gait.sprint_speed = 4 * v.health < h->level.fighters->health ? FW_NONE : 0;
    fw_server_set_gait(h->server, id, &gait, NULL);
    fw_server_set_value(h->server, id, "vitals", &v, sizeof v, FW_FOR_ALL, NULL);
}

void fights_welcome(host *h, uint32_t id)
{
    set_vitals(h, id, vitals_of(h, id));
}

static uint8_t less(uint8_t points, int loss)
{
    return (uint8_t)(points > loss ? points - loss : 0);
}

/* A player who falls keeps its pack, and starts again at the spawn with time to flee. */
static void hurt_player(host *h, uint32_t id, int damage)
{
    fw_player player;
    vitals v = vitals_of(h, id);
    v.health = less(v.health, damage);
    if (v.health == 0 && fw_server_player(h->server, id, &player)) {
        const fw_vec3 spawn = fw_world_spawn(h->world).position;
        fw_mover_place(h->collider, NULL, spawn.x + 2 * (id % MOST_PLAYERS), spawn.z, &player.mover,
                       NULL);
        fw_server_move(h->server, id, &player.mover, NULL);
        host_find_seat(h, id)->safe_until = h->beats + SAFE_BEATS;
        host_say(h, 0, "%s has fallen", player.name);
        v.health = (uint8_t)h->level.fighters->health;
    }
    set_vitals(h, id, v);
}

static void hurt_enemy(host *h, fw_entity_id id, int damage, fw_vec3 push)
{
    fw_entity enemy;
    if (!fw_server_entity(h->server, id, &enemy) || enemy.kind >= FIRST_SHOT)
        return;
    vitals v = vitals_of_enemy(&enemy);
    v.health = less(v.health, damage);
    enemy.data = &v;
    enemy.velocity = (fw_vec3){5 * push.x, 3, 5 * push.z};
    fw_server_set_entity(h->server, &enemy, NULL);
}

/* Players hurt only enemies, and enemies only players. */
static void hurt(host *h, const fw_hit *hit, bool by_player, int damage)
{
    if (hit->kind == FW_HIT_ENTITY && by_player)
        hurt_enemy(h, hit->entity, damage, (fw_vec3){-hit->normal.x, 0, -hit->normal.z});
    if (hit->kind == FW_HIT_PLAYER && !by_player)
        hurt_player(h, hit->player, damage);
}

void fights_strike(host *h, const fighter_kind *kind, fw_shooter who, fw_ray sight)
{
    fw_hit hit;
    sight.max_distance = BLOW_REACH;
    sight.radius = 0.1;
    if (fw_server_ray(h->server, &sight, &who, &hit, NULL) == FW_OK)
        hurt(h, &hit, who.player != 0, kind->blow);
}

void fights_shoot(host *h, const fighter_kind *kind, fw_shooter who, fw_ray sight)
{
    const shot_kind *shot = &h->level.shots[kind->shot];
    const fw_vec3 aim = sight.direction;
    const double scale = shot->speed / distance_between(aim, (fw_vec3){0});
    const bool by_player = who.player != 0;
    const fw_entity_desc desc = {
        .entity = {.kind = (uint16_t)(FIRST_SHOT + kind->shot),
                   .position = sight.origin,
                   .velocity = {aim.x * scale, aim.y * scale, aim.z * scale},
                   .private_data = &by_player,
                   .private_size = sizeof by_player},
        .motion = FW_ENTITY_BODY,
        .body = {.radius = 0.1, .gravity = shot->gravity},
        .shooter = who,
        .lifetime = 1.5 * shot->range / shot->speed};
    fw_server_add_entity(h->server, &desc, NULL, NULL);
}

void fights_land_shot(host *h, const fw_entity *shot, const fw_hit *hit)
{
    const bool by_player = *(const bool *)shot->private_data;
    if (fw_server_remove_entity(h->server, shot->id)) /* it may touch two things in one tick */
        hurt(h, hit, by_player, h->level.shots[shot->kind - FIRST_SHOT].damage);
}

void fights_attack(host *h, seat *attacker, fw_ray sight, double seen_at, bool shooting)
{
    const fighter_kind *kind = h->level.fighters;
    vitals v = vitals_of(h, attacker->id);
    shooting &= kind->shot != NONE;
    const int energy = shooting ? h->level.shots[kind->shot].energy : 0;
    if (h->beats < attacker->ready_at || v.energy < energy)
        return;
    attacker->ready_at = h->beats + ATTACK_BEATS;
    v.energy = less(v.energy, energy);
    v.attacks++;
    set_vitals(h, attacker->id, v);
    (shooting ? fights_shoot : fights_strike)(
        h, kind, (fw_shooter){.player = attacker->id, .seen_at = seen_at}, sight);
}

static bool is_in_light(const host *h, fw_vec3 feet)
{
    const fw_block_place head = {(int32_t)floor(feet.x), (int32_t)floor(feet.y + 1),
                                 (int32_t)floor(feet.z)};
    const fw_light light = fw_world_light(h->world, head);
    return light.color[0] >= HEALING_LIGHT ||
           (light.sky >= HEALING_LIGHT && !is_night(fw_server_clock(h->server).hour));
}

void fights_recover(host *h)
{
    fw_player player;
    for (const seat *s = h->seats; s < h->seats + MOST_PLAYERS; s++) {
        if (!fw_server_player(h->server, s->id, &player))
            continue;
        vitals v = vitals_of(h, s->id);
        v.energy = (uint8_t)fmin(v.energy + ENERGY_PER_BEAT, FULL_ENERGY);
        if (h->beats % 2 == 0 && v.health < h->level.fighters->health &&
            is_in_light(h, player.mover.position))
            v.health++;
        set_vitals(h, s->id, v);
    }
}
