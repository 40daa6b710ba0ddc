/* What the viewer remembers of its user, in viewer.ini in the user's config folder. */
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
    ACTIONS /* also none */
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
    bool invert_y, full_screen;
    bool panel, map, profiler; /* are open */
} preferences;

/* It tells of each line that it cannot use, and takes the default there. */
void preferences_load(preferences *p, const fw_logger *logger);
bool preferences_save(const preferences *p, fw_error *error);

/* Whatever had that key gets the action's old one. False for Escape, or a key with no name. */
bool preferences_bind(preferences *p, action which, SDL_Scancode key);

#endif
