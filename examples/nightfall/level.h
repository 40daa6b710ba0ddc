/* A level: the world, and the numbers of the game's rules. nightfall.level explains the format. */
#ifndef NIGHTFALL_LEVEL_H
#define NIGHTFALL_LEVEL_H

#include <farwood/world.h>

enum { MOST_ITEMS = 9, MOST_KINDS = 16, NAME_SIZE = 64, MOST_LEVEL_BYTES = 16384, NONE = -1 };

typedef struct item_kind {
    char name[NAME_SIZE]; /* of its block */
    int at_start;
    int made, material, cost; /* its recipe, if `made` is not 0 */
} item_kind;

typedef struct drop {
    char block[NAME_SIZE];
    int item, count;
} drop;

typedef struct shot_kind {
    char name[NAME_SIZE];
    double speed, gravity, range;
    int energy, damage;
    uint32_t color;
} shot_kind;

typedef struct fighter_kind {
    char name[NAME_SIZE];
    int health;
    double speed, size;
    int blow, shot; /* the damage of a blow, and its kind of shot or NONE */
    uint32_t color;
} fighter_kind;

typedef struct garrison {
    char site[NAME_SIZE];
    int fighter, count;
} garrison;

typedef struct level {
    char world[NAME_SIZE];
    double day_seconds;
    item_kind items[MOST_ITEMS];
    drop drops[MOST_KINDS];
    shot_kind shots[MOST_KINDS];
    fighter_kind fighters[MOST_KINDS];
    garrison garrisons[MOST_KINDS];
    int item_count, drop_count, shot_count, fighter_count, garrison_count;
} level;

/* `name` is only for errors. */
bool level_parse(const char *name, const char *text, size_t size, level *out, fw_error *error);

/* Fails if the level names a block or a site that the world lacks. */
bool level_suits(const char *name, const level *l, const fw_world *world, fw_error *error);

#endif
