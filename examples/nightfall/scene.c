#include "scene.h"

#include <stdio.h>

#define LATITUDE 40

bool scene_open(scene *sc, const char *folder, fw_error *error)
{
    static const char *const names[FIGURES] = {"person", "ghoul", "bolt"};
    bool ok = fw_gl_create(NULL, &sc->gl, error) == FW_OK;
    for (int i = 0; ok && i < FIGURES; i++) {
        char path[1024];
        (void)snprintf(path, sizeof path, "%s/%s.glb", folder, names[i]);
        ok = fw_figure_file_load(path, NULL, &sc->files[i], error) == FW_OK &&
             fw_gl_add_figure(sc->gl, &sc->files[i]->figure, &sc->figures[i], error) == FW_OK;
    }
    return ok;
}

void scene_close(scene *sc)
{
    fw_view_destroy(sc->view);
    fw_gl_destroy(sc->gl);
    for (int i = 0; i < FIGURES; i++)
        fw_figure_file_destroy(sc->files[i]);
}

static void add(scene *sc, fw_gl_instance instance, uint32_t color)
{
    for (int i = 0; i < 3; i++)
        instance.dye[i] = (uint8_t)(color >> (16 - 8 * i));
    instance.dye[3] = 255;
    if (sc->look.instance_count < MOST_INSTANCES)
        sc->instances[sc->look.instance_count++] = instance;
}

static void animate(const fw_figure *figure, actor *a, const fw_mover *mover, double seconds)
{
    const double speed = hypot(mover->velocity.x, mover->velocity.z);
    const bool once = a->shown.health == 0 || a->swing > 0;
    const char *name = speed > 0.3 ? "run" : "idle";
    if (once)
        name = a->shown.health == 0 ? "collapse" : "strike";
    else if (mover->stance == FW_STANCE_SWIMMING)
        name = "swim";
    else if (mover->stance == FW_STANCE_CLIMBING)
        name = "climb";
    else if (mover->crouching)
        name = speed > 0.3 ? "sneak" : "crouch";
    else if (mover->stance == FW_STANCE_AIRBORNE)
        name = "fall";
    uint32_t animation; /* the first, if the figure lacks that one */
    fw_figure_find_animation(figure, name, &animation);
    fw_pose_play(&a->pose, animation, strcmp(name, "run") ? 1 : sqrt(speed / 4), once, seconds);
}

static fw_gl_instance act(scene *sc, int figure, actor *a, vitals now, const fw_mover *mover,
                          double seconds)
{
    const bool is_new = a->shown.health == 0;
    a->swing = now.attacks != a->shown.attacks && !is_new ? 0.45 : a->swing - seconds;
    a->flash = now.health < a->shown.health ? 0.25 : a->flash - seconds;
    a->shown = now;
    animate(&sc->files[figure]->figure, a, mover, seconds);
    return (fw_gl_instance){.figure = sc->figures[figure],
                            .position = mover->position,
                            .pose = a->pose,
                            .tint = {255, 40, 20, a->flash > 0 ? 160 : 0},
                            .glow = a->flash > 0 ? 0.4f : 0};
}

static void add_players(scene *sc, const settler *s, double seconds)
{
    static const uint32_t shirts[] = {0xe0583c, 0x58b860, 0xe8c040, 0xa868d0};
    size_t count;
    const fw_player *players = fw_client_players(s->client, &count);
    for (const fw_player *p = players; p < players + count; p++) {
        vitals v = {.health = 1};
        fw_client_value(s->client, p->id, "vitals", &v, sizeof v);
        fw_gl_instance instance = act(sc, PERSON, p->attachment, v, &p->mover, seconds);
        instance.yaw = p->yaw;
        instance.scale = s->level.fighters->size;
        instance.only_shadow = p == s->self;
        add(sc, instance, p->id == 1 ? s->level.fighters->color : shirts[p->id % 4]);
    }
}

static void add_shot(scene *sc, const fw_entity *e, uint32_t color)
{
    const fw_vec3 v = e->velocity;
    const fw_gl_instance instance = {.figure = sc->figures[BOLT],
                                     .position = e->position,
                                     .yaw = atan2(v.x, -v.z) * DEGREES,
                                     .pitch = atan2(v.y, hypot(v.x, v.z)) * DEGREES,
                                     .scale = 0.08,
                                     .glow = 1,
                                     .no_shadow = true};
    add(sc, instance, color);
    if (sc->look.light_count == FW_GL_MAX_LIGHTS)
        return;
    fw_gl_moving_light *light = &sc->lights[sc->look.light_count++];
    light->position = e->position;
    for (int i = 0; i < 3; i++)
        light->light[i] = (float)(color >> (16 - 8 * i) & 255) / 22;
}

static void add_entities(scene *sc, const settler *s, double seconds)
{
    size_t count;
    const fw_entity *entities = fw_client_entities(s->client, &count);
    for (size_t i = 0; i < count; i++) {
        const fw_entity *e = &entities[i];
        if (e->kind >= FIRST_SHOT) {
            add_shot(sc, e, s->level.shots[e->kind % MOST_KINDS].color);
            continue;
        }
        const fighter_kind *kind = &s->level.fighters[e->kind - FIRST_ENEMY];
        const fw_mover mover = {e->position, e->velocity, e->stance, e->crouching};
        fw_gl_instance instance =
            act(sc, GHOUL, e->attachment, vitals_of_enemy(e), &mover, seconds);
        instance.yaw = e->yaw;
        instance.scale = kind->size;
        add(sc, instance, kind->color);
    }
}

bool scene_draw(scene *sc, const settler *s, double seconds, fw_error *error)
{
    if (!sc->view) {
        fw_view_desc desc = *fw_client_view_description(s->client);
        desc.quality = fw_gl_quality(sc->gl);
        if (fw_view_create(s->world, &desc, &sc->view, error) != FW_OK)
            return false;
    }
    fw_clock now = {.hour = 12};
    fw_client_clock(s->client, &now);
    sc->look = (fw_gl_draw_desc){
        .sun = fw_sun_at(now.hour, LATITUDE), .lights = sc->lights, .instances = sc->instances};
    add_players(sc, s, seconds);
    add_entities(sc, s, seconds);
    sc->camera.position = eyes_of(s->level.fighters, &s->self->mover);
    sc->camera.near_plane = 0.15;
    sc->camera.fov = 70;
    fw_camera_look(&sc->camera, s->input.yaw, s->input.pitch);

    const fw_changes *changes;
    const fw_frame *frame;
    return fw_view_update(sc->view, &sc->camera, seconds, &changes, error) == FW_OK &&
           fw_gl_apply(sc->gl, changes, error) == FW_OK &&
           fw_gl_prepare(sc->gl, sc->view, &sc->camera, &sc->look, error) == FW_OK &&
           fw_view_cull(sc->view, &sc->camera, NULL, &frame, error) == FW_OK &&
           fw_gl_draw(sc->gl, frame, &sc->look, error) == FW_OK;
}
