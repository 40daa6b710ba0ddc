#include "view/layers/inland_water.h"

#include "world/ground/water.h"

#define MIRROR_SECONDS 0.25 /* between two choices */
#define LEAST_MIRROR 0.0005 /* steradians; less water than this is not worth a reflection */
#define OPEN_SIGHT 150.0    /* metres at which water counts for half */
#define SAME_MIRROR 1.0     /* metres between levels that one reflection serves */
#define MIRROR_LOYALTY 1.5  /* favours the last choice, so that it does not flicker */

enum { MOST_MIRRORS = 16 };

/* Sums the solid angle of the water at each level, over the tiles in front of the camera. */
typedef struct mirror_survey {
    const fw_camera *camera;
    float sea;
    double sea_angle;
    struct {
        double level, angle;
    } mirrors[MOST_MIRRORS];
    uint32_t count;
} mirror_survey;

static double solid_angle_of(const mirror_survey *s, fw_region r, double level, double share)
{
    const fw_vec3 eye = s->camera->position;
    const fw_vec3 away = {(r.x0 + r.x1) / 2 - eye.x, level - eye.y, (r.z0 + r.z1) / 2 - eye.z};
    const double area = (r.x1 - r.x0) * (r.z1 - r.z0);
    const double distance = sqrt(fwi_dot(away, away) + area / 4);
    const double ahead = fwi_clamp(0.3 + fwi_dot(away, s->camera->forward) / distance, 0, 1);

    /* Water reflects most at a low angle, but the farther it is, the more likely it is hidden. */
    const double sine = fwi_max(-away.y / distance, 0);
    return share * ahead * area * sqrt(sine) / (distance * distance * (1 + distance / OPEN_SIGHT));
}

static void add_mirror(mirror_survey *s, double level, double angle)
{
    uint32_t n = 0;
    while (n < s->count && fabs(s->mirrors[n].level - level) > SAME_MIRROR)
        n++;
    if (n == MOST_MIRRORS || angle < LEAST_MIRROR / 16)
        return;
    s->count += n == s->count;
    s->mirrors[n].angle += angle;
    s->mirrors[n].level += (level - s->mirrors[n].level) * angle / s->mirrors[n].angle;
}

static void survey_mirrors(mirror_survey *s, const fwi_node *node)
{
    const fwi_tile *tile = node->piece.data;
    const fw_region r = fwi_node_region(node->layer, node->key);
    const fw_vec3 eye = s->camera->position;
    const fw_vec3 gap = {fwi_outside(eye.x, r.x0, r.x1), fwi_max(eye.y - tile->max_y, 0),
                         fwi_outside(eye.z, r.z0, r.z1)};
    if (node->split > 0 && fwi_dot(gap, gap) < (r.x1 - r.x0) * (r.z1 - r.z0) / 4) {
        for (int i = 0; i < 4; i++)
            survey_mirrors(s, &node->children[i]);
        return;
    }
    const fwi_tile_water *water = &tile->water;
    if (water->share > 0)
        add_mirror(s, water->mean_level, solid_angle_of(s, r, water->mean_level, water->share));
    if (tile->min_y < s->sea)
        s->sea_angle += solid_angle_of(
            s, r, s->sea, fwi_min((s->sea - tile->min_y) / (tile->max_y - tile->min_y + 1.0), 1));
}

static fw_level choose_mirror(const fwi_terrain *terrain, const fw_camera *camera, fw_level last)
{
    const fwi_layer *layer = &terrain->layer;
    mirror_survey s = {.camera = camera, .sea = fwi_sea_height(terrain->world)};
    for (uint32_t n = 0; n < fwi_layer_slots(layer); n++)
        if (layer->roots[n] && layer->roots[n]->state == FWI_READY)
            survey_mirrors(&s, layer->roots[n]);
    fw_level best = {0};
    double most = fwi_max(s.sea_angle * (last.enabled ? 1 : MIRROR_LOYALTY), LEAST_MIRROR);
    for (uint32_t n = 0; n < s.count; n++) {
        const double level = s.mirrors[n].level;
        const bool was_chosen = last.enabled && fabs(level - last.height) <= SAME_MIRROR;
        const double angle = s.mirrors[n].angle * (was_chosen ? MIRROR_LOYALTY : 1);
        if (angle > most) {
            most = angle;
            best = (fw_level){true, level};
        }
    }
    return best;
}

void fwi_inland_water_follow(fwi_inland_water *water, const fwi_terrain *terrain,
                             const fw_camera *camera, double seconds, bool is_still)
{
    /* It stays set, since tiles keep a lake's water for a while after that is gone. */
    water->is_possible = water->is_possible || fwi_may_have_inland_water(terrain->world);
    if (!water->is_possible || !(is_still || seconds - water->mirror_chosen >= MIRROR_SECONDS))
        return;
    water->mirror = choose_mirror(terrain, camera, is_still ? (fw_level){0} : water->mirror);
    water->mirror_chosen = seconds;
}

/* The world is asked only if the tile has water that high. */
fw_level fwi_inland_water_around(const fwi_inland_water *water, const fwi_terrain *terrain,
                                 fw_vec3 eye)
{
    const fwi_node *node = NULL;
    if (water->is_possible)
        (void)fwi_terrain_height(terrain, eye.x, eye.z, &node);
    const fwi_tile *tile = node ? node->piece.data : NULL;
    fw_water found;
    if (!tile || tile->water.share == 0 || eye.y >= tile->water.top ||
        !fwi_land_is_ready_at(terrain->world, eye) ||
        fw_world_water(terrain->world, eye.x, eye.z, &found, NULL) != FW_OK)
        return (fw_level){0};
    return (fw_level){found.kind > FW_WATER_SEA && eye.y < found.level &&
                          eye.y > found.level - found.depth - 1,
                      found.level};
}

bool fwi_inland_water_cull(const fwi_inland_water *water, const fwi_streamer *streamer,
                           fwi_frame_arrays *arrays, fw_frame *frame)
{
    if (!water->is_possible)
        return true;
    if (!fwi_reserve(&streamer->allocator, &arrays->water, arrays->ground.size))
        return false;
    fw_ground_draw *draws = arrays->water.data;
    for (const fw_ground_draw *g = frame->ground; g < frame->ground + frame->ground_count; g++) {
        const uint32_t mesh = fwi_mesh_table_next(&streamer->mesh_table, g->mesh);
        if (mesh != FWI_NO_MESH)
            draws[frame->water_count++] =
                (fw_ground_draw){mesh,
                                 fwi_mesh_table_index_count(&streamer->mesh_table, mesh),
                                 {g->offset[0], g->offset[1], g->offset[2]},
                                 g->morph,
                                 .parent = mesh};
    }
    frame->water = draws;
    return true;
}
