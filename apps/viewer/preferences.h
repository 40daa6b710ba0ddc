/* The user's settings, which are kept in viewer.ini in the user's config folder. */
#ifndef PREFERENCES_H
#define PREFERENCES_H

#include <farwood/base.h>

#include <SDL.h>

typedef enum action {
    ACTION_AHEAD,
    ACTION_BACK,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_RISE,
    ACTION_SINK,
    ACTION_HURRY,
    ACTION_LOOK_UP,
    ACTION_LOOK_DOWN,
    ACTION_LOOK_LEFT,
    ACTION_LOOK_RIGHT,
    ACTION_WALK,
    ACTION_FOLLOW,
    ACTION_TAKE,
    ACTION_ADD,
    ACTION_PICK,
    ACTION_NEXT,
    ACTION_SMALLER,
    ACTION_LARGER,
    ACTION_UNDO,
    ACTION_REDO,
    ACTION_HELP,
    ACTION_PANEL,
    ACTION_WIREFRAME,
    ACTION_FREEZE,
    ACTION_NEXT_SEED,
    ACTION_FULL_SCREEN,
    ACTION_SCREENSHOT,
    ACTIONS /* the count, and also "no action" */
} action;

typedef struct action_info {
    const char *name, *meaning;
    SDL_Scancode key;
    SDL_GameControllerButton button;
} action_info;

extern const action_info action_infos[ACTIONS];

typedef struct preferences {
    SDL_Scancode keys[ACTIONS];
    double fov, sensitivity, width, height;
    double frame_rate; /* that automatic quality holds */
    bool invert_y, full_screen;
    bool panel, map, profiler; /* whether each of these is open */
} preferences;

/* Warns of each line that it cannot use, and takes the default for that setting. */
void preferences_load(preferences *p, const fw_logger *logger);
bool preferences_save(const preferences *p, fw_error *error);

/*
 * Binds a key. An action that had that key gets this action's old one. False for Escape, or for a
 * key with no name.
 */
bool preferences_bind(preferences *p, action which, SDL_Scancode key);

#endif
