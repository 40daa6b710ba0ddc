/* A level's data file: its world, and its kinds of shot, fighter and camp. */
#ifndef SKIRMISH_LEVEL_H
#define SKIRMISH_LEVEL_H

#include <farwood/base.h>

enum { MOST_KINDS = 16, NAME_SIZE = 64, PLAYERS_SHOTS = 3 };

typedef struct shot_kind {
    char name[NAME_SIZE];
    double speed, radius, gravity, bounce;
    double seconds, pause; /* the shot's lifetime, and the wait before the next shot */
    double energy, damage;
    double blast; /* the radius in which its burst hurts and fells trees; 0 for a direct hit only */
    uint32_t color;
} shot_kind;

typedef struct fighter_kind {
    char name[NAME_SIZE];
    double health, speed, sight;
    size_t shot;
    uint32_t color;
} fighter_kind;

typedef struct garrison {
    char site[NAME_SIZE];
    size_t fighter;
    int count;
} garrison;

typedef struct level {
    char world[1024];
    shot_kind shots[MOST_KINDS];
    fighter_kind fighters[MOST_KINDS];
    garrison garrisons[MOST_KINDS];
    size_t shot_count, fighter_count, garrison_count;
} level;

bool level_read(const char *path, level *out, fw_error *error);

#endif
