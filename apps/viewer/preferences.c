#include "viewer/preferences.h"

#include "common/errors.h"
#include "common/files.h"
#include "io/text/ini_syntax.h"
#include "io/text/number.h"
#include "io/text/text.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#define KEY(key) SDL_SCANCODE_##key
#define PAD(button) SDL_CONTROLLER_BUTTON_##button

const action_info action_infos[ACTIONS] = {
    {"ahead", "Move ahead", KEY(W), PAD(INVALID)},
    {"back", "Move back", KEY(S), PAD(INVALID)},
    {"left", "Move left", KEY(A), PAD(INVALID)},
    {"right", "Move right", KEY(D), PAD(INVALID)},
    {"rise", "Rise or jump", KEY(SPACE), PAD(A)},
    {"sink", "Sink or crouch", KEY(C), PAD(B)},
    {"hurry", "Sprint, or fly faster", KEY(LSHIFT), PAD(LEFTSTICK)},
    {"look_up", "Look up", KEY(UP), PAD(INVALID)},
    {"look_down", "Look down", KEY(DOWN), PAD(INVALID)},
    {"look_left", "Look left", KEY(LEFT), PAD(INVALID)},
    {"look_right", "Look right", KEY(RIGHT), PAD(INVALID)},
    {"walk", "Walk or fly", KEY(F), PAD(Y)},
    {"follow", "Follow camera", KEY(V), PAD(RIGHTSTICK)},
    {"take", "Break, lower or fell", KEY(Q), PAD(LEFTSHOULDER)},
    {"add", "Place, open, or use the tool", KEY(E), PAD(RIGHTSHOULDER)},
    {"pick", "Take the block or material", KEY(R), PAD(INVALID)},
    {"build", "Build the road", KEY(RETURN), PAD(INVALID)},
    {"next", "Next block or tool", KEY(TAB), PAD(X)},
    {"picker", "Choose from all blocks", KEY(B), PAD(INVALID)},
    {"smaller", "Slot before, or smaller brush", KEY(LEFTBRACKET), PAD(DPAD_DOWN)},
    {"larger", "Slot after, or larger brush", KEY(RIGHTBRACKET), PAD(DPAD_UP)},
    {"undo", "Undo", KEY(Z), PAD(DPAD_LEFT)},
    {"redo", "Redo", KEY(Y), PAD(DPAD_RIGHT)},
    {"lantern", "Lantern", KEY(L), PAD(INVALID)},
    {"help", "Help", KEY(F1), PAD(BACK)},
    {"panel", "Panel", KEY(F2), PAD(START)},
    {"wireframe", "Wireframe", KEY(F3), PAD(INVALID)},
    {"freeze", "Freeze the frustum", KEY(F4), PAD(INVALID)},
    {"next_seed", "Next seed", KEY(F5), PAD(INVALID)},
    {"full_screen", "Full screen", KEY(F11), PAD(INVALID)},
    {"screenshot", "Screenshot", KEY(F12), PAD(INVALID)}};

const char *const default_hotbar[HOTBAR_SLOTS] = {"planks",        "cobblestone", "oak_log",
                                                  "planks_stairs", "planks_slab", "glass_pane",
                                                  "door",          "ladder",      "torch"};

#define FIELD(name) #name, offsetof(preferences, name)

/* A field with no range is a flag. */
static const struct field {
    const char *name;
    size_t offset;
    double min, max;
} fields[] = {{FIELD(fov), 20, 120},         {FIELD(sensitivity), 0.1, 5},
              {FIELD(width), 64, 16384},     {FIELD(height), 64, 16384},
              {FIELD(invert_y), 0, 0},       {FIELD(full_screen), 0, 0},
              {FIELD(panel), 0, 0},          {FIELD(map), 0, 0},
              {FIELD(profiler), 0, 0},       {FIELD(frame_rate), 10, 500},
              {FIELD(slot), 1, HOTBAR_SLOTS}};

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

static bool take_slot(preferences *p, fwi_span name, fwi_span value)
{
    for (int slot = 0; slot < HOTBAR_SLOTS; slot++) {
        char key[16];
        (void)snprintf(key, sizeof key, "hotbar.%d", slot + 1);
        if (fwi_span_is(name, key))
            return snprintf(p->hotbar[slot], sizeof *p->hotbar, "%.*s", FWI_SHOWN(value)) > 0;
    }
    return false;
}

/* Values are raw, since ";", "#" and "'" are names of keys. */
static bool take(preferences *p, fwi_span name, fwi_span value)
{
    const bool is_binding = fwi_span_is(fwi_span_before(name, 4), "key.");
    for (action which = 0; is_binding && which < ACTIONS; which++) {
        if (!fwi_span_is(fwi_span_from(name, 4), action_infos[which].name))
            continue;
        char key[64];
        (void)snprintf(key, sizeof key, "%.*s", FWI_SHOWN(value));
        return preferences_bind(p, which, SDL_GetScancodeFromName(key));
    }
    for (const struct field *f = fields; f < fields + COUNT(fields); f++) {
        if (!fwi_span_is(name, f->name))
            continue;
        double number;
        const bool yes = fwi_span_is(value, "true"), flag = yes || fwi_span_is(value, "false");
        if (f->max == 0 && flag)
            memcpy((char *)p + f->offset, &yes, sizeof yes);
        else if (f->max > 0 && fwi_number_parse(value, &number) && number >= f->min &&
                 number <= f->max)
            memcpy((char *)p + f->offset, &number, sizeof number);
        else
            return false;
        return true;
    }
    return take_slot(p, name, value);
}

static void tell(const fw_logger *logger, const fw_error *note)
{
    if (logger->warn)
        logger->warn(logger->user, note->message);
}

void preferences_load(preferences *p, const fw_logger *logger)
{
    *p = (preferences){
        .fov = 60, .sensitivity = 1, .width = 1280, .height = 720, .frame_rate = 60, .slot = 1};
    for (int slot = 0; slot < HOTBAR_SLOTS; slot++)
        (void)snprintf(p->hotbar[slot], sizeof *p->hotbar, "%s", default_hotbar[slot]);
    for (action which = 0; which < ACTIONS; which++)
        p->keys[which] = action_infos[which].key;
    char path[PATH_BYTES], *text;
    fw_error note;
    if (!find_path(path) || !fwi_path_exists(path))
        return;
    if (fwi_text_load(path, &(fw_allocator){0}, &text, &note) != FW_OK) {
        tell(logger, &note);
        return;
    }
    bool is_whole = false, has_slot = false;
    for (fwi_ini_line line = fwi_ini_begin(text); fwi_ini_next(&line);) {
        is_whole |= line.kind == FWI_INI_PAIR && fwi_span_is(line.key, "key.screenshot");
        has_slot |= line.kind == FWI_INI_PAIR && fwi_span_is(line.key, "slot");
        if (line.kind == FWI_INI_BLANK ||
            (line.kind == FWI_INI_PAIR && take(p, line.key, line.raw_value)))
            continue;
        explain(&note, "%.900s:%u: this setting or its value is unknown, and is ignored", path,
                line.number);
        tell(logger, &note);
    }
    free(text);

    /* Release 1 wrote every setting on quitting, with its panel open by default and no slot. */
    p->panel &= has_slot || !is_whole;
}

bool preferences_save(const preferences *p, fw_error *error)
{
    char path[PATH_BYTES];
    atomic_file d;
    if (!find_path(path))
        return REFUSE(error, "there is no home folder to keep the settings in");
    make_folders_for(path);
    if (!atomic_file_open(&d, path, error))
        return false;
    for (const struct field *f = fields; f < fields + COUNT(fields); f++) {
        const void *value = (const char *)p + f->offset;
        if (f->max > 0)
            (void)fprintf(d.file, "%s = %g\n", f->name, *(const double *)value);
        else
            (void)fprintf(d.file, "%s = %s\n", f->name, *(const bool *)value ? "true" : "false");
    }
    for (int slot = 0; slot < HOTBAR_SLOTS; slot++)
        (void)fprintf(d.file, "hotbar.%d = %s\n", slot + 1, p->hotbar[slot]);
    for (action which = 0; which < ACTIONS; which++)
        (void)fprintf(d.file, "key.%s = %s\n", action_infos[which].name,
                      SDL_GetScancodeName(p->keys[which]));
    return atomic_file_finish(&d, error);
}
