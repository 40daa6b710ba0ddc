#include "viewer/preferences.h"

#include "common/support.h"

#include <ctype.h>
#include <stddef.h>
#include <stdio.h>
#include <strings.h>

#define KEY(key) SDL_SCANCODE_##key
#define PAD(button) SDL_CONTROLLER_BUTTON_##button

const action_info action_infos[ACTIONS] = {
    {"ahead", "Move ahead", KEY(W), PAD(INVALID)},
    {"back", "Move back", KEY(S), PAD(INVALID)},
    {"left", "Move left", KEY(A), PAD(INVALID)},
    {"right", "Move right", KEY(D), PAD(INVALID)},
    {"rise", "Rise or jump", KEY(SPACE), PAD(A)},
    {"sink", "Sink", KEY(C), PAD(B)},
    {"hurry", "Hurry", KEY(LSHIFT), PAD(LEFTSTICK)},
    {"look_up", "Look up", KEY(UP), PAD(INVALID)},
    {"look_down", "Look down", KEY(DOWN), PAD(INVALID)},
    {"look_left", "Look left", KEY(LEFT), PAD(INVALID)},
    {"look_right", "Look right", KEY(RIGHT), PAD(INVALID)},
    {"walk", "Walk or fly", KEY(F), PAD(Y)},
    {"follow", "Follow camera", KEY(V), PAD(RIGHTSTICK)},
    {"take", "Break, lower or fell", KEY(Q), PAD(LEFTSHOULDER)},
    {"add", "Place, raise or plant", KEY(E), PAD(RIGHTSHOULDER)},
    {"pick", "Take the block in sight", KEY(R), PAD(INVALID)},
    {"next", "Next block or tool", KEY(TAB), PAD(X)},
    {"smaller", "Smaller brush", KEY(LEFTBRACKET), PAD(DPAD_DOWN)},
    {"larger", "Larger brush", KEY(RIGHTBRACKET), PAD(DPAD_UP)},
    {"undo", "Undo", KEY(Z), PAD(DPAD_LEFT)},
    {"redo", "Redo", KEY(Y), PAD(DPAD_RIGHT)},
    {"help", "Help", KEY(F1), PAD(BACK)},
    {"panel", "Panel", KEY(F2), PAD(START)},
    {"wireframe", "Wireframe", KEY(F3), PAD(INVALID)},
    {"freeze", "Freeze the frustum", KEY(F4), PAD(INVALID)},
    {"next_seed", "Next seed", KEY(F5), PAD(INVALID)},
    {"full_screen", "Full screen", KEY(F11), PAD(INVALID)},
    {"screenshot", "Screenshot", KEY(F12), PAD(INVALID)}};

#define FIELD(name) #name, offsetof(preferences, name)

/* With no range it is a flag. */
static const struct field {
    const char *name;
    size_t offset;
    double min, max;
} fields[] = {{FIELD(fov), 20, 120},      {FIELD(sensitivity), 0.1, 5}, {FIELD(width), 64, 16384},
              {FIELD(height), 64, 16384}, {FIELD(invert_y), 0, 0},      {FIELD(full_screen), 0, 0},
              {FIELD(panel), 0, 0},       {FIELD(map), 0, 0},           {FIELD(profiler), 0, 0}};

enum { PATH_BYTES = 4096 };

static bool find_path(char *out)
{
    char folder[PATH_BYTES - 16];
    if (!user_folder("XDG_CONFIG_HOME", ".config", folder, sizeof folder))
        return false;
    return snprintf(out, PATH_BYTES, "%s/viewer.ini", folder) > 0;
}

bool preferences_bind(preferences *p, action which, SDL_Scancode key)
{
    if (key == KEY(ESCAPE) || !*SDL_GetScancodeName(key))
        return false;
    for (action other = 0; other < ACTIONS; other++)
        if (other != which && p->keys[other] == key)
            p->keys[other] = p->keys[which];
    p->keys[which] = key;
    return true;
}

static char *trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (size_t end = strlen(text); end > 0 && isspace((unsigned char)text[end - 1]);)
        text[--end] = '\0';
    return text;
}

static bool take(preferences *p, const char *name, const char *value)
{
    for (action which = 0; strncasecmp(name, "key.", 4) == 0 && which < ACTIONS; which++)
        if (strcasecmp(name + 4, action_infos[which].name) == 0)
            return preferences_bind(p, which, SDL_GetScancodeFromName(value));
    for (const struct field *f = fields; f < fields + COUNT(fields); f++) {
        if (strcasecmp(name, f->name) != 0)
            continue;
        char *end;
        const double number = strtod(value, &end);
        const bool yes = strcasecmp(value, "true") == 0,
                   flag = yes || strcasecmp(value, "false") == 0;
        if (f->max == 0 && flag)
            memcpy((char *)p + f->offset, &yes, sizeof yes);
        else if (f->max > 0 && !*end && number >= f->min && number <= f->max)
            memcpy((char *)p + f->offset, &number, sizeof number);
        else
            return false;
        return true;
    }
    return false;
}

void preferences_load(preferences *p, const fw_logger *logger)
{
    *p = (preferences){.fov = 60, .sensitivity = 1, .width = 1280, .height = 720, .panel = true};
    for (action which = 0; which < ACTIONS; which++)
        p->keys[which] = action_infos[which].key;
    char path[PATH_BYTES], text[256];
    FILE *file = find_path(path) ? fopen(path, "r") : NULL;
    for (int number = 1; file && fgets(text, sizeof text, file); number++) {
        char *line = trim(text + (strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3)),
             *equals = strchr(line, '=');
        if (equals)
            *equals = '\0';
        if (!*line || *line == ';' || *line == '#' ||
            (equals && take(p, trim(line), trim(equals + 1))))
            continue;
        fw_error note;
        explain(&note, "%.900s:%d: this setting or its value is unknown, and is ignored", path,
                number);
        if (logger->warn)
            logger->warn(logger->user, note.message);
    }
    if (file)
        (void)fclose(file);
}

bool preferences_save(const preferences *p, fw_error *error)
{
    char path[PATH_BYTES];
    draft d;
    if (!find_path(path))
        return REFUSE(error, "there is no home folder to keep the settings in");
    make_folders_for(path);
    if (!draft_open(&d, path, error))
        return false;
    for (const struct field *f = fields; f < fields + COUNT(fields); f++) {
        const void *value = (const char *)p + f->offset;
        if (f->max > 0)
            (void)fprintf(d.file, "%s = %g\n", f->name, *(const double *)value);
        else
            (void)fprintf(d.file, "%s = %s\n", f->name, *(const bool *)value ? "true" : "false");
    }
    for (action which = 0; which < ACTIONS; which++)
        (void)fprintf(d.file, "key.%s = %s\n", action_infos[which].name,
                      SDL_GetScancodeName(p->keys[which]));
    return draft_finish(&d, error);
}
