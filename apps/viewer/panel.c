#include "viewer/panel.h"

#include "viewer/ui.h"

#include <math.h>
#include <stddef.h>

#define DIAL(label, key) label, #key, offsetof(fw_world_desc, key)

enum { ANY = 0, GENERATED = 1, BLOCKS = 2 };

static const struct dial {
    const char *label, *key;
    size_t offset;
    double min, max;
    bool logarithmic;
    int needs;
} dials[] = {{DIAL("Wavelength, m", terrain.wavelength), 50, 30000, true, GENERATED},
             {DIAL("Height, m", terrain.amplitude), 1, 8000, true, GENERATED},
             {DIAL("Base, m", terrain.base), -500, 500, false, GENERATED},
             {DIAL("Cliffs, m", terrain.cliffs), 0, 200, false, GENERATED},
             {DIAL("Caves", blocks.caves), 0, 3, false, BLOCKS},
             {DIAL("Overhangs", blocks.overhangs), 0, 16, false, BLOCKS},
             {DIAL("Tree density", trees.density), 0, 2, false, ANY},
             {DIAL("Tree spacing, m", trees.spacing), 3, 40, true, ANY},
             {DIAL("Tree height, m", trees.height), 2, 40, true, ANY},
             {DIAL("Woods, m", trees.patch_size), 20, 5000, true, ANY}};

_Static_assert(COUNT(dials) <= MOST_DIALS, "each needs its place");

panel panel_open(scene *s, grower *g, preferences *p, const profile *measured)
{
    return (panel){
        s, g, p, measured, .rebinding = ACTIONS, .file = "world.ini", .map.radius = 1500};
}

void panel_adopt(panel *p, const fw_world *world)
{
    const fw_world_desc *desc = fw_world_description(world);
    if (p->grower->due)
        return;
    for (size_t i = 0; i < COUNT(dials); i++)
        memcpy(&p->dials[i], (const char *)desc + dials[i].offset, sizeof *p->dials);
    (void)snprintf(p->seed, sizeof p->seed, "%llu", (unsigned long long)desc->seed);
}

bool panel_handle(panel *p, const SDL_Event *event)
{
    if (p->rebinding == ACTIONS || event->type != SDL_KEYDOWN)
        return ui_handle(event);
    if (event->key.keysym.scancode != SDL_SCANCODE_ESCAPE)
        preferences_bind(p->preferences, p->rebinding, event->key.keysym.scancode);
    p->rebinding = ACTIONS;
    return true;
}

static void choose_preset(grower *g)
{
    const char *names[16];
    int count = 0, chosen = -1;
    for (; count < (int)COUNT(names) && fw_preset_name((uint32_t)count); count++) {
        names[count] = fw_preset_name((uint32_t)count);
        chosen = strcmp(names[count], g->wanted.source) == 0 ? count : chosen;
    }
    if (ui_choice("Preset", &chosen, names, count))
        grower_take(g, names[chosen]);
}

static void draw_world(panel *p, const fw_world *world, bool fixed)
{
    const fw_world_desc *desc = fw_world_description(world);
    grower *g = p->grower;
    choose_preset(g);
    if (fixed) {
        ui_text("A save's world is fixed.");
        return;
    }
    if (ui_line("Seed", p->seed, sizeof p->seed))
        grower_set(g, true, "world.seed", "%s", p->seed);
    for (size_t i = 0; i < COUNT(dials); i++) {
        const struct dial *d = &dials[i];
        const bool applies = d->needs == GENERATED
                                 ? !desc->heightmap.heights
                                 : d->needs == ANY || desc->ground == FW_GROUND_BLOCKS;
        if (applies && ui_slider(d->label, &p->dials[i], d->min, d->max, d->logarithmic))
            grower_set(g, true, d->key, "%g", p->dials[i]);
    }
    bool write = ui_line("##file", p->file, sizeof p->file);
    ui_same_line(0);
    write |= ui_button("Write world file");
    if (write && grower_write(g, p->file, &p->news))
        explain(&p->news, "Wrote %s.", p->file);
    if (*p->news.message)
        ui_warning(p->news.message);
}

static void draw_view(panel *p)
{
    static const char *const qualities[] = {"auto", "low", "medium", "high"};
    fw_view_desc *view = &p->scene->view;
    double distance = view->distance > 0 ? view->distance : 32000;
    int quality = (int)view->quality;
    if (ui_slider("Distance, m", &distance, 50, FW_MAX_DISTANCE, true)) {
        view->distance = distance;
        grower_set(p->grower, false, "view.distance", "%.0f", distance);
        p->restart = true;
    }
    if (ui_choice("Quality", &quality, qualities, COUNT(qualities))) {
        view->quality = (fw_quality)quality;
        grower_set(p->grower, false, "view.quality", "%s", qualities[quality]);
        p->restart = true;
    }
    ui_slider("Hour", &p->scene->switches.hour, 6.5, 17.5, false);
}

static void draw_switch(panel *p, const char *name, bool *value, bool restarts)
{
    if (!ui_checkbox(name, value))
        return;
    p->switched = name;
    p->before = p->profile->costs;
    p->restart |= restarts;
}

static void draw_costs(const char *when, costs c)
{
    char text[96];
    (void)snprintf(text, sizeof text, "%-7s%6.1f ms %5.0f draws %8.0f tris", when, c.ms, c.draws,
                   c.triangles);
    ui_text(text);
}

static void draw_switches(panel *p, bool blocks)
{
    switches *on = &p->scene->switches;
    draw_switch(p, "Frustum culling", &on->frustum, false);
    ui_same_line(24);
    draw_switch(p, "Threads", &on->threads, true);
    if (on->frustum)
        draw_switch(p, "Occlusion culling", &on->occlusion, false);
    else
        ui_text("No occlusion either");
    ui_same_line(24);
    draw_switch(p, "Wireframe", &on->wireframe, false);
    if (blocks) {
        draw_switch(p, "Ambient occlusion", &on->ambient_occlusion, true);
        ui_same_line(24);
        draw_switch(p, "Level of detail", &on->lod, true);
    } else {
        draw_switch(p, "Billboards", &on->billboards, false);
    }
    draw_switch(p, "Freeze the frustum", &on->frozen, false);
    if (p->switched)
        draw_costs("Before", p->before);
    draw_costs("Now", p->profile->costs);
}

static void draw_controls(panel *p)
{
    preferences *own = p->preferences;
    ui_slider("Field of view", &own->fov, 20, 120, false);
    ui_slider("Sensitivity", &own->sensitivity, 0.1, 5, true);
    ui_checkbox("Invert Y", &own->invert_y);
    for (action which = 0; which < ACTIONS; which++) {
        char label[96];
        (void)snprintf(label, sizeof label, "%s###%s",
                       which == p->rebinding ? "press a key"
                                             : SDL_GetScancodeName(own->keys[which]),
                       action_infos[which].name);
        ui_text(action_infos[which].meaning);
        ui_same_line(26);
        if (ui_button(label))
            p->rebinding = which;
    }
}

static void draw_help(const preferences *own)
{
    ui_begin_box("Help");
    for (action which = 0; which < ACTIONS; which++) {
        const char *button = SDL_GameControllerGetStringForButton(action_infos[which].button);
        ui_text(action_infos[which].meaning);
        ui_same_line(27);
        ui_text(SDL_GetScancodeName(own->keys[which]));
        ui_same_line(41);
        ui_text(button ? button : "");
    }
    ui_text("\nClick to look with the mouse; its buttons then edit.\n"
            "The wheel sets the speed, or the camera's distance.\n"
            "Escape frees the mouse, and then quits.\n"
            "Drop a world file, heightmap, save or tree model here.");
    ui_end();
}

void panel_draw(panel *p, const fw_world *world, bool fixed, bool remote)
{
    ui_begin_frame();
    if (p->helping)
        draw_help(p->preferences);
    if (p->preferences->panel) {
        ui_begin_column("Panel", 340);
        if (ui_section("Switches", true))
            draw_switches(p, fw_world_description(world)->ground == FW_GROUND_BLOCKS);
        if (ui_section("View", true))
            draw_view(p);
        if (!remote && ui_section("World", true))
            draw_world(p, world, fixed);
        if (ui_section("Map", false))
            chunk_map_draw(&p->map, p->scene);
        if (ui_section("Profiler", false))
            profile_draw(p->profile, p->scene);
        if (ui_section("Controls", false))
            draw_controls(p);
        ui_end();
    }
    ui_end_frame();
}
