#include "game.h"

#include <farwood/io.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PLAYERS_SIDE = 1, FOES_SIDE = 2, KEY_SIZE = 32 };

static fw_vec3 along(fw_vec3 from, fw_vec3 way, double times)
{
    return (fw_vec3){from.x + way.x * times, from.y + way.y * times, from.z + way.z * times};
}

static double length(fw_vec3 a)
{
    return sqrt(a.x * a.x + a.y * a.y + a.z * a.z);
}

static fw_vec3 above(const fighter *f, double metres)
{
    return along(f->mover.position, (fw_vec3){0, 1, 0}, metres);
}

static const char *key_of(const fw_site *site, char out[KEY_SIZE])
{
    (void)snprintf(out, KEY_SIZE, "cleared.%016" PRIx64, site->id);
    return out;
}

/* A body's `user` is its fighter's index, or MOST_FIGHTERS plus its shot's index. */
static fw_body target_of(const game *g, const fighter *f)
{
    return (fw_body){above(f, 1), .radius = 0.7, .mass = 1e9,
                     .group = f->camp ? FOES_SIDE : PLAYERS_SIDE,
                     .user = (uint64_t)(f - g->fighters)};
}

static bool enlist(game *g, const fighter_kind *kind, camp *home, double x, double z)
{
    fighter *f = &g->fighters[g->fighter_count++];
    *f = (fighter){kind, home, .aim = {0, 0, -1}, .health = kind->health, .energy = FULL_ENERGY};
    if (fw_mover_place(g->collider, NULL, x, z, &f->mover, &g->error) != FW_OK)
        return false;
    const fw_body target = target_of(g, f);
    return fw_bodies_add(g->bodies, &target, &f->target, &g->error) == FW_OK;
}

static bool note_camp(void *user, const fw_site *site)
{
    game *g = user;
    if (hypot(site->position.x, site->position.z) > 50) /* no camp near the start */
        g->camps[g->camp_count++].site = *site;
    return g->camp_count < MOST_CAMPS;
}

static bool man(game *g, camp *c)
{
    char key[KEY_SIZE];
    size_t size;
    const fw_result cleared =
        fw_save_get(g->save, key_of(&c->site, key), NULL, 0, &size, &g->error);
    if (cleared != FW_ERROR_NOT_FOUND)
        return cleared == FW_OK;
    const level *l = &g->level;
    for (const garrison *of = l->garrisons; of < l->garrisons + l->garrison_count; of++) {
        const int count = strcmp(of->site, c->site.kind) == 0 ? of->count : 0;
        for (int n = 0; n < count && g->fighter_count < MOST_FIGHTERS; n++, c->foes++)
            if (!enlist(g, &l->fighters[of->fighter], c,
                        c->site.position.x + 3 * cos(2.4 * c->foes),
                        c->site.position.z + 3 * sin(2.4 * c->foes)))
                return false;
    }
    return true;
}

static fw_result open_save(game *g, const char *path)
{
    fw_result result = fw_save_open(path, NULL, &g->save, &g->error);
    if (result != FW_ERROR_NOT_FOUND)
        return result;
    fw_world_file *file;
    fw_world *world = NULL;
    result = fw_world_file_load(g->level.world, NULL, &file, &g->error);
    if (result == FW_OK)
        result = fw_world_create(&file->world, &world, &g->error);
    if (result == FW_OK)
        result =
            fw_save_create(path, world, &(fw_save_desc){.view = &file->view}, &g->save, &g->error);
    if (result != FW_OK)
        fw_world_destroy(world);
    fw_world_file_destroy(file);
    return result;
}

static bool has_sites(game *g, const char *level_path)
{
    const fw_trees_desc *trees = &fw_world_description(g->world)->trees;
    for (size_t i = 0; i < g->level.garrison_count; i++) {
        const char *site = g->level.garrisons[i].site;
        bool known = false;
        for (uint32_t n = 0; n < trees->site_count; n++)
            known |= strcmp(trees->sites[n].name, site) == 0;
        if (!known) {
            (void)snprintf(g->error.message, sizeof g->error.message,
                           "%s: the world has no [site.%s]", level_path, site);
            return false;
        }
    }
    return true;
}

bool game_open(game *g, const char *level_path, const char *save_path)
{
    memset(g, 0, sizeof *g);
    if (!level_read(level_path, &g->level, &g->error) || open_save(g, save_path) != FW_OK)
        return false;
    g->world = fw_save_world(g->save);

    /* Text means the same on every machine, as a struct's bytes may not. */
    char text[128] = "", *next = text;
    size_t size;
    const fw_result found = fw_save_get(g->save, "player", text, sizeof text - 1, &size, &g->error);
    const double x = strtod(next, &next), z = strtod(next, &next), health = strtod(next, NULL);

    bool ok = (found == FW_OK || found == FW_ERROR_NOT_FOUND) && has_sites(g, level_path) &&
              fw_collider_create(g->world, NULL, &g->collider, &g->error) == FW_OK &&
              fw_bodies_create(g->collider, NULL, &g->bodies, &g->error) == FW_OK &&
              enlist(g, g->level.fighters, NULL, x, z) &&
              fw_world_sites(g->world, (fw_region){-500, -500, 500, 500}, note_camp, g,
                             &g->error) == FW_OK;
    if (health > 0)
        g->fighters->health = health;
    for (size_t i = 0; ok && i < g->camp_count; i++)
        ok = man(g, &g->camps[i]);
    return ok;
}

bool game_save(game *g)
{
    const fighter *player = g->fighters;
    char text[128];
    (void)snprintf(text, sizeof text, "%.2f %.2f %g", player->mover.position.x,
                   player->mover.position.z, player->health);
    return fw_save_put(g->save, "player", text, strlen(text), &g->error) == FW_OK &&
           fw_save_commit(g->save, NULL, &g->error) == FW_OK;
}

void game_close(game *g)
{
    fw_bodies_destroy(g->bodies);
    fw_collider_destroy(g->collider);
    fw_save_close(g->save);
}

/* A foe that sees the player closes in, circles and shoots. Otherwise it goes home. */
static bool think(game *g, const fighter *f, orders *out)
{
    const fw_vec3 eye = above(f, EYE_HEIGHT), to = along(above(g->fighters, 1), eye, -1);
    const double distance = fmax(length(to), 0.01);
    const double sight = f->kind->sight * (f->health < f->kind->health ? 2 : 1);
    fw_hit hit = {.kind = FW_HIT_GROUND};
    if (distance < sight &&
        fw_world_ray(g->world, &(fw_ray){eye, to, .max_distance = distance}, &hit, &g->error))
        return false;

    *out = (orders){.aim = f->aim, .shot = f->kind->shot, .fire = hit.kind == FW_HIT_NONE};
    if (out->fire) {
        const shot_kind *s = &g->level.shots[out->shot];
        const double flight = distance / s->speed, circling = (f - g->fighters) % 2 ? 0.6 : -0.6;
        const fw_vec3 way = along((fw_vec3){0}, to, 1 / distance);
        const fw_vec3 lob = {to.x, to.y + s->gravity * flight * flight / 2, to.z};
        out->aim = along((fw_vec3){0}, lob, 1 / fmax(length(lob), 0.01));
        out->walk.move = along((fw_vec3){-way.z * circling, 0, way.x * circling}, way,
                               fmin((distance - 12) / 4, 1));
    } else {
        const fw_vec3 home = along(f->camp->site.position, f->mover.position, -1);
        out->walk.move = length(home) > 4 ? home : (fw_vec3){0};
    }
    return true;
}

static bool shoot(game *g, fighter *f, const shot_kind *kind)
{
    shot *s = g->shots;
    while (s < g->shots + MOST_SHOTS && s->kind)
        s++;
    if (f->wait > 0 || f->energy < kind->energy || s == g->shots + MOST_SHOTS)
        return true;
    f->wait = kind->pause;
    f->energy -= kind->energy;
    *s = (shot){kind, .seconds = kind->seconds};
    const fw_body body = {.position = above(f, EYE_HEIGHT - 0.2),
                          .velocity = along((fw_vec3){0}, f->aim, kind->speed),
                          .radius = kind->radius,
                          .gravity = kind->gravity,
                          .bounce = kind->bounce,
                          .friction = 0.7,
                          .group = target_of(g, f).group,
                          .user = MOST_FIGHTERS + (uint64_t)(s - g->shots)};
    return fw_bodies_add(g->bodies, &body, &s->body, &g->error) == FW_OK;
}

static bool obey(game *g, fighter *f, const orders *given)
{
    f->aim = given->aim;
    f->wait -= TICK;
    f->flinch -= TICK;
    f->energy = fmin(f->energy + 18 * TICK, FULL_ENERGY);
    const fw_mover_desc gait = {.speed = fmax(f->kind->speed, FW_NONE)};
    if (fw_mover_step(g->collider, &gait, &given->walk, TICK, &f->mover, &g->error) != FW_OK)
        return false;
    const fw_body target = target_of(g, f);
    return fw_bodies_set(g->bodies, f->target, &target, &g->error) == FW_OK &&
           (!given->fire || shoot(g, f, &g->level.shots[given->shot]));
}

static void hurt(fighter *f, double damage)
{
    f->health -= damage;
    f->flinch = 0.15;
}

static void strike(game *g, uint64_t user, const fw_contact *contact)
{
    if (user < MOST_FIGHTERS)
        return;
    shot *s = &g->shots[user - MOST_FIGHTERS];
    const uint64_t other = user == contact->user ? contact->other_user : contact->user;
    const bool hit =
        contact->other && other < MOST_FIGHTERS && s->seconds > 0 && contact->speed > 3;
    if (hit && s->kind->blast == 0)
        hurt(&g->fighters[other], s->kind->damage);
    if (hit || s->kind->bounce == 0)
        s->seconds = 0;
}

typedef struct clearing {
    fw_vec3 middle;
    double radius;
    fw_edit edits[64];
    uint32_t count;
} clearing;

static bool note_tree(void *user, const fw_tree *tree)
{
    clearing *c = user;
    if (!tree->fixture && length(along(tree->position, c->middle, -1)) < c->radius)
        c->edits[c->count++] = (fw_edit){FW_EDIT_FELL, .fell = {tree->id}};
    return c->count < sizeof c->edits / sizeof *c->edits;
}

static bool burst(game *g, const shot *s)
{
    const fw_vec3 at = s->position;
    const double r = s->kind->blast;
    const fw_body_id *ids;
    size_t count;
    if (fw_bodies_near(g->bodies, at, r, &ids, &count, &g->error) != FW_OK)
        return false;
    fw_body body;
    for (size_t i = 0; i < count; i++)
        if (fw_bodies_get(g->bodies, ids[i], &body) && body.user < MOST_FIGHTERS)
            hurt(&g->fighters[body.user],
                 s->kind->damage *
                     (1 - 0.5 * length(along(body.position, at, -1)) / (r + body.radius)));

    clearing c = {.middle = at, .radius = r};
    return fw_world_trees(g->world, (fw_region){at.x - r, at.z - r, at.x + r, at.z + r}, note_tree,
                          &c, &g->error) == FW_OK &&
           fw_world_edit(g->world, c.edits, c.count, &g->error) == FW_OK;
}

static bool age(game *g, shot *s)
{
    fw_body body;
    if (fw_bodies_get(g->bodies, s->body, &body))
        s->position = body.position;
    if ((s->seconds -= TICK) > 0)
        return true;
    const bool bursts = fw_bodies_remove(g->bodies, s->body) && s->kind->blast > 0;
    *s = (shot){bursts ? s->kind : NULL, 0, s->position, 0.2}; /* the flash */
    return !bursts || burst(g, s);
}

/* A dead player respawns at the start. Clearing a camp heals, and is saved at once. */
static bool fall(game *g, fighter *f)
{
    if (!f->camp) {
        f->health = f->kind->health;
        return fw_mover_place(g->collider, NULL, 0, 0, &f->mover, &g->error) == FW_OK;
    }
    fw_bodies_remove(g->bodies, f->target);
    f->target = 0;
    if (--f->camp->foes > 0)
        return true;
    char key[KEY_SIZE];
    g->fighters->health = g->fighters->kind->health;
    return fw_save_put(g->save, key_of(&f->camp->site, key), "1", 1, &g->error) == FW_OK &&
           game_save(g);
}

bool game_tick(game *g, const orders *player)
{
    fighter *const end = g->fighters + g->fighter_count;
    bool ok = obey(g, g->fighters, player);
    orders own;
    for (fighter *f = g->fighters + 1; ok && f < end; f++)
        ok = !f->target || (think(g, f, &own) && obey(g, f, &own));

    const fw_contact *contacts = NULL;
    size_t count = 0;
    ok = ok && fw_bodies_step(g->bodies, TICK, &contacts, &count, &g->error) == FW_OK;
    for (size_t i = 0; i < count; i++) {
        strike(g, contacts[i].user, &contacts[i]);
        strike(g, contacts[i].other_user, &contacts[i]);
    }
    for (shot *s = g->shots; ok && s < g->shots + MOST_SHOTS; s++)
        ok = !s->kind || age(g, s);
    for (fighter *f = g->fighters; ok && f < end; f++)
        ok = !f->target || f->health > 0 || fall(g, f);

    fw_save_status status;
    return ok && (++g->ticks % 600 != 0 || game_save(g)) &&
           fw_save_poll(g->save, &status, &g->error) == FW_OK;
}
