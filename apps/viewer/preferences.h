/* The user's settings, which are kept in viewer.ini in the user's config folder. */
#ifndef PREFERENCES_H
#define PREFERENCES_H

#include <farwood/blocks.h>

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
    ACTION_BUILD,
    ACTION_NEXT,
    ACTION_PICKER,
    ACTION_SMALLER,
    ACTION_LARGER,
    ACTION_UNDO,
    ACTION_REDO,
    ACTION_LANTERN,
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

enum { HOTBAR_SLOTS = 9 };

extern const char *const default_hotbar[HOTBAR_SLOTS];

typedef struct preferences {
    SDL_Scancode keys[ACTIONS];
    double fov, sensitivity, width, height;
    double frame_rate; /* that automatic quality holds */
    bool invert_y, full_screen;
    bool panel, map, profiler;                        /* whether each of these is open */
    char hotbar[HOTBAR_SLOTS][FW_MAX_BLOCK_NAME + 1]; /* by name, since ids differ between worlds */
    double slot;                                      /* the one in hand, from 1 */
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
