/* The rules of Skirmish, and its progress in a save. There is no window and no GL here. */
#ifndef SKIRMISH_GAME_H
#define SKIRMISH_GAME_H

#include "level.h"

#include <farwood/farwood.h>
#include <farwood/save.h>

#define TICK (1.0 / 60)
#define FULL_ENERGY 100.0
#define EYE_HEIGHT 1.6

enum { MOST_CAMPS = 64, MOST_FIGHTERS = 512, MOST_SHOTS = 512 };

typedef struct camp {
    fw_site site;
    int foes; /* remaining */
} camp;

typedef struct fighter {
    const fighter_kind *kind;
    camp *camp; /* NULL for the player */
    fw_mover mover;
    fw_vec3 aim;
    fw_body_id target; /* the body that shots hit */
    double health, energy;
    double wait, flinch; /* seconds until it can shoot, and until a hit stops showing */
} fighter;

typedef struct shot {
    const shot_kind *kind; /* NULL if this slot is free */
    fw_body_id body;       /* 0 once it has burst */
    fw_vec3 position;
    double seconds; /* remaining */
} shot;

typedef struct game {
    level level;
    fw_save *save;
    fw_world *world;
    fw_collider *collider;
    fw_bodies *bodies;
    camp camps[MOST_CAMPS];
    fighter fighters[MOST_FIGHTERS]; /* the player first */
    shot shots[MOST_SHOTS];
    size_t camp_count, fighter_count;
    uint64_t ticks;
    fw_error error; /* why a call returned false */
} game;

typedef struct orders {
    fw_mover_input walk;
    fw_vec3 aim; /* of length 1 */
    size_t shot;
    bool fire;
} orders;

/* Continues the save, or makes it. Call game_close() even on failure. */
bool game_open(game *g, const char *level_path, const char *save_path);
bool game_tick(game *g, const orders *player);

/* Starts a commit. */
bool game_save(game *g);
void game_close(game *g);

#endif
