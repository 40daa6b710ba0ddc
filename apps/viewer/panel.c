#include "viewer/panel.h"

#include "viewer/chunk_map.h"
#include "viewer/ui.h"

#include <farwood/materials.h>

#include <stddef.h>
#include <stdlib.h>

#define SLIDER(label, key) label, #key, offsetof(fw_world_desc, key)

enum { ANY, GENERATED, BLOCKS };

static const struct slider {
    const char *label, *key;
    size_t offset;
    double min, max;
    bool logarithmic;
    int needs;
    const char *format;
} sliders[] = {{SLIDER("Wavelength", terrain.wavelength), 50, 30000, true, GENERATED, "%.0f m"},
               {SLIDER("Amplitude", terrain.amplitude), 1, 8000, true, GENERATED, "%.0f m"},
               {SLIDER("Base", terrain.base), -500, 500, false, GENERATED, "%.0f m"},
               {SLIDER("Cliffs", terrain.cliffs), 0, 200, false, GENERATED, "%.0f m"},
               {SLIDER("Caves", blocks.caves), 0, 3, false, BLOCKS, "%.2f"},
               {SLIDER("Overhangs", blocks.overhangs), 0, 16, false, BLOCKS, "%.1f m"},
               {SLIDER("Tree density", trees.density), 0, 2, false, ANY, "%.2f"},
               {SLIDER("Tree spacing", trees.spacing), 3, 40, true, ANY, "%.1f m"},
               {SLIDER("Tree height", trees.height), 2, 40, true, ANY, "%.1f m"},
               {SLIDER("Size of woods", trees.patch_size), 20, 5000, true, ANY, "%.0f m"}};

_Static_assert(COUNT(sliders) <= MOST_SLIDERS, "each needs its place");

panel panel_open(scene *s, world_loader *loader, play *playing, preferences *own,
                 const profile *measured)
{
    panel p = {s,
               loader,
               playing,
               own,
               measured,
               .rebinding = ACTIONS,
               .open = {true, true, true, false, true},
               .file = "world.ini",
               .map_radius = {3000, 800}};
    panel_adopt(&p);
    return p;
}

void panel_adopt(panel *p)
{
    const fw_world_desc *desc = fw_world_description(p->play->world);
    if (p->world_loader->due)
        return;
    for (size_t i = 0; i < COUNT(sliders); i++)
        memcpy(&p->sliders[i], (const char *)desc + sliders[i].offset, sizeof *p->sliders);
    (void)snprintf(p->seed, sizeof p->seed, "%llu", (unsigned long long)desc->seed);
}

void panel_next_seed(panel *p)
{
    if (p->play->connection.address || p->play->from_save)
        return;
    (void)snprintf(p->seed, sizeof p->seed, "%llu", strtoull(p->seed, NULL, 10) + 1);
    world_loader_set(p->world_loader, true, "world.seed", "%s", p->seed);
}

bool panel_handle(panel *p, const SDL_Event *event)
{
    if (event->type == SDL_MOUSEBUTTONDOWN)
        p->rebinding = ACTIONS;
    if (p->rebinding == ACTIONS || event->type != SDL_KEYDOWN)
        return ui_handle(event);
    (void)preferences_bind(p->preferences, p->rebinding, event->key.keysym.scancode);
    p->rebinding = ACTIONS;
    return true;
}

static void choose_preset(world_loader *loader)
{
    const char *names[16];
    int count = 0, chosen = -1;
    for (; count < (int)COUNT(names) && fw_preset_name((uint32_t)count); count++) {
        names[count] = fw_preset_name((uint32_t)count);
        chosen = strcmp(names[count], loader->wanted.source) == 0 ? count : chosen;
    }
    if (ui_choice("Preset", &chosen, names, count))
        world_loader_request(loader, names[chosen]);
}

static void draw_world(panel *p)
{
    const fw_world_desc *desc = fw_world_description(p->play->world);
    world_loader *loader = p->world_loader;
    choose_preset(loader);
    if (p->play->from_save) {
        ui_text(UI_QUIET, "A save's world is fixed.");
        return;
    }
    if (ui_line("Seed", p->seed, sizeof p->seed))
        world_loader_set(loader, true, "world.seed", "%s", p->seed);
    ui_beside(0.78f);
    if (ui_button("Next"))
        panel_next_seed(p);
    for (size_t i = 0; i < COUNT(sliders); i++) {
        const struct slider *d = &sliders[i];
        const bool applies = d->needs == GENERATED
                                 ? !desc->heightmap.packed && desc->generator == 1
                                 : d->needs == ANY || desc->ground == FW_GROUND_BLOCKS;
        if (applies &&
            ui_slider(d->label, &p->sliders[i], d->min, d->max, d->logarithmic, d->format))
            world_loader_set(loader, true, d->key, "%g", p->sliders[i]);
    }
    bool write = ui_line("##file", p->file, sizeof p->file);
    ui_beside(0.6f);
    write |= ui_button("Write world file");
    if (write)
        (void)world_spec_write(&loader->shown, p->file, &p->news);
    ui_text(UI_WARNING, "%s", p->news.message);
}

static void choose_number(const char *label, uint32_t *number, const char *const *names,
                          uint32_t count)
{
    int chosen = (int)*number;
    if (ui_choice(label, &chosen, names, (int)count))
        *number = (uint32_t)chosen;
}

static void draw_tool(ground_tool *tool)
{
    const char *names[FW_MAX_WORLD_MATERIALS + FW_MAX_SPECIES];
    for (tool_kind kind = 0; kind < TOOL_KINDS; kind++)
        names[kind] = tool_infos[kind].name;
    int kind = (int)tool->kind;
    if (ui_choice("In hand", &kind, names, TOOL_KINDS))
        ground_tool_choose(tool, (tool_kind)kind);

    const tool_size size = tool_infos[tool->kind].size;
    if (size < TOOL_SIZES)
        ui_slider(tool_size_infos[size].name, &tool->sizes[size], tool_size_infos[size].least,
                  tool_size_infos[size].most, true, "%.2f m");
    double percent = 100 * tool->max_grade;
    if (tool->kind == TOOL_ROAD && ui_slider("Steepest", &percent, 1, 100, true, "%.0f%%"))
        tool->max_grade = percent / 100;
    if (tool->kind == TOOL_ROAD || tool->kind == TOOL_PAINT) {
        uint32_t count;
        const fw_material *materials = fw_world_materials(tool->world, &count);
        for (uint32_t i = 0; i < count; i++)
            names[i] = materials[i].name;
        choose_number("Material", tool->kind == TOOL_ROAD ? &tool->paving : &tool->paint, names,
                      count);
    } else if (tool->kind == TOOL_TREE) {
        const fw_trees_desc *trees = &fw_world_description(tool->world)->trees;
        for (uint32_t i = 0; i < trees->species_count; i++)
            names[i] = trees->species[i].name;
        choose_number("Species", &tool->species, names, trees->species_count);
    }
}

static void draw_view(panel *p)
{
    static const char *const qualities[] = {"auto", "low", "medium", "high"};
    scene *s = p->scene;
    double distance = s->view.distance > 0 ? s->view.distance : 32000;
    int quality = (int)s->view.quality;
    if (ui_slider("Distance", &distance, 50, FW_MAX_DISTANCE, true, "%.0f m")) {
        s->view.distance = distance;
        world_loader_set(p->world_loader, false, "view.distance", "%.0f", distance);
        p->restart = true;
    }
    if (ui_choice("Quality", &quality, qualities, COUNT(qualities))) {
        s->view.quality = (fw_quality)quality;
        world_loader_set(p->world_loader, false, "view.quality", "%s", qualities[quality]);
        p->before = p->profile->costs;
        p->restart = true;
    }
    if (s->auto_quality.frame_rate > 0) {
        char state[200];
        auto_quality_describe(&s->auto_quality, state, sizeof state);
        ui_slider("Frame rate", &p->preferences->frame_rate, 10, 500, true, "%.0f fps");
        ui_text(UI_QUIET, "%s", state);
    }
    ui_slider("Hour", &s->hour, 0, 24, false, "%.1f");
    ui_slider("Haze", &s->haze, 0.1, 10, true, "%.2f");
    ui_slider("Clouds", &s->clouds, 0, 1, false, "%.2f");
}

static void draw_costs(ui_tone tone, const char *name, costs c)
{
    if (c.ms == 0)
        ui_row(tone, "%s\t-\t-\t-", name);
    else
        ui_row(tone, "%s\t%.1f\t%s\t%s", name, c.ms, short_count(c.draws).text,
               short_count(c.triangles).text);
}

static void draw_switches(panel *p)
{
    static const char *const methods[CUBE_METHODS] = {"Farwood", "Static buffers", "Instancing",
                                                      "Naive"};
    switches *on = &p->scene->switches;
    const bool blocks = scene_has_blocks(p->scene), own = on->method == METHOD_FARWOOD;
    const bool rich = own && p->scene->pipeline.quality != FW_QUALITY_LOW;
    const struct {
        const char *name;
        bool *value, usable, restarts;
    } all[] = {{"Frustum culling", &on->frustum, own, false},
               {"Occlusion", &on->occlusion, own && on->frustum, false},
               {"Levels of detail", &on->lod, true, true},
               {"Billboards", &on->billboards, !blocks, false},
               {"Ambient occlusion", &on->ambient_occlusion, own && blocks, true},
               {"Threads", &on->threads, own, true},
               {"Shadows", &on->shadows, rich, false},
               {"Reflection", &on->reflection, rich, false},
               {"Freeze frustum", &on->frozen, own, false},
               {"Wireframe", &on->wireframe, true, false},
               {"Colour by level", &on->by_level, own, false},
               {"Foliage", &on->foliage, rich && !blocks, false}};
    for (size_t i = 0; i < COUNT(all); i++) {
        if (i % 2)
            ui_beside(0.6f);
        ui_begin_group(all[i].usable);
        if (ui_checkbox(all[i].name, all[i].value)) {
            p->before = p->profile->costs;
            p->restart |= all[i].restarts;
        }
        ui_end_group();
    }
    int method = (int)on->method;
    const bool comparable = scene_has_baselines(p->scene);
    if (comparable && ui_choice("Cubes", &method, methods, CUBE_METHODS)) {
        p->before = p->profile->costs;
        p->restart |= on->lod;
        on->method = (cube_method)method;
        on->lod &= method == METHOD_FARWOOD;
    }
    if (!on->lod)
        ui_text(UI_QUIET, "In full detail the view ends at %.0f m.",
                scene_plain_distance(p->scene));

    ui_row(UI_QUIET, "\tms\tdraws\ttriangles");
    draw_costs(UI_QUIET, "Before", p->before);
    draw_costs(UI_PLAIN, "Now", p->profile->costs);
    for (int i = 0; comparable && !on->lod && i < CUBE_METHODS; i++)
        draw_costs(UI_QUIET, methods[i], p->profile->methods[i]);
}

static void draw_controls(panel *p)
{
    preferences *own = p->preferences;
    ui_slider("Field of view", &own->fov, 20, 120, false, "%.0f°");
    ui_slider("Sensitivity", &own->sensitivity, 0.1, 5, true, "%.2f");
    ui_checkbox("Invert Y", &own->invert_y);
    for (action which = 0; which < ACTIONS; which++) {
        char label[96];
        (void)snprintf(label, sizeof label, "%s ###%s",
                       which == p->rebinding ? "Press a key"
                                             : SDL_GetScancodeName(own->keys[which]),
                       action_infos[which].name);
        ui_text(UI_PLAIN, "%s", action_infos[which].meaning);
        ui_beside(0.6f);
        if (ui_button(label))
            p->rebinding = which;
    }
}

void panel_draw(panel *p)
{
    ui_begin_pane(UI_BOTTOM_LEFT, 17);
    if (ui_section("Map", &p->preferences->map))
        chunk_map_draw(p->scene, &p->map_radius[scene_has_blocks(p->scene)]);
    if (ui_section("Profiler", &p->preferences->profiler))
        profile_draw(p->profile, p->scene);
    ui_end_pane();

    ui_begin_pane(UI_RIGHT, 20);
    if (ui_section("Switches", &p->open.switches))
        draw_switches(p);
    if (ui_section("View", &p->open.view))
        draw_view(p);
    if (!p->play->connection.address && ui_section("World", &p->open.world))
        draw_world(p);
    if (!play_has_blocks(p->play) && ui_section("Tool", &p->open.tool))
        draw_tool(&p->play->ground_tool);
    if (ui_section("Controls", &p->open.controls))
        draw_controls(p);
    ui_end_pane();
}
