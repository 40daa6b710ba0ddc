#include "world/flora/species_solids.h"

#include "assets/model/copy.h"
#include "base/error.h"

/* What tells a building or a rock from a plant, in a model that is 1 tall. */
typedef struct build {
    double foot, knee;  /* how far it reaches from its axis below FOOT_HEIGHT and KNEE_HEIGHT */
    double area, holes; /* of all its triangles, and of those with a hole at their middle */
    double volume;      /* that its surface encloses */
} build;

/* Metres at scale 1. Each entry of the collision cache lists the trees within that of it. */
#define WIDEST_SOLID 128.0

#define FOOT_HEIGHT 0.02
#define KNEE_HEIGHT 0.15

static bool has_hole_at(const fw_image *texture, double u, double v)
{
    if (!texture->rgba)
        return false;
    const size_t i = (size_t)fwi_min((u - floor(u)) * texture->width, texture->width - 1);
    const size_t j = (size_t)fwi_min((v - floor(v)) * texture->height, texture->height - 1);
    return texture->rgba[(j * texture->width + i) * 4 + 3] < 128;
}

static void measure_triangle(const fw_model *model, const uint32_t *indices, build *b)
{
    fw_vec3 c[3];
    double u = 0, v = 0;
    for (int n = 0; n < 3; n++) {
        const fw_model_vertex *vertex = &model->vertices[indices[n]];
        c[n] = fwi_widen(vertex->position);
        u += vertex->uv[0] / 3.0;
        v += vertex->uv[1] / 3.0;
        const double reach = sqrt(c[n].x * c[n].x + c[n].z * c[n].z);
        b->foot = fwi_max(b->foot, c[n].y <= FOOT_HEIGHT ? reach : 0);
        b->knee = fwi_max(b->knee, c[n].y <= KNEE_HEIGHT ? reach : 0);
    }
    const fw_vec3 normal = fwi_cross(fwi_along(c[1], c[0], -1), fwi_along(c[2], c[0], -1));
    const double area = sqrt(fwi_dot(normal, normal)) / 2;
    b->area += area;
    b->holes += has_hole_at(&model->texture, u, v) ? area : 0;
    b->volume += fwi_dot(c[0], normal) / 6;
}

/* A tree stands on a thin stem, and foliage is full of holes or encloses nothing. */
static bool looks_built(const fwi_model *model, bool is_undergrowth)
{
    build b = {0};
    for (uint32_t i = 0; i < model->shown.index_counts[0]; i += 3)
        measure_triangle(&model->shown, &model->shown.indices[0][i], &b);
    const double radius = model->radius;
    const bool broad = b.foot >= 0.5 * radius || (radius >= 0.4 && b.knee >= 0.6 * radius);
    return broad && b.holes < b.area / 5 && (!is_undergrowth || b.volume > radius * radius / 2);
}

/* It reads only what a stored description keeps, so a client and a save decide the same. */
static fw_collision choose_collision(const fwi_species *species, const fwi_model *model)
{
    const fw_species_desc *desc = species->desc;
    if (desc->collision != FW_COLLISION_AUTO)
        return desc->collision;
    if (!desc->model || species->radius > WIDEST_SOLID ||
        desc->trunk_radius != fwi_usual_trunk_radius(species->shape, desc->height))
        return FW_COLLISION_TRUNK;
    if (species->shape == FWI_SHAPE_ROCK || species->shape == FWI_SHAPE_TENT ||
        species->shape == FWI_SHAPE_CAMPFIRE)
        return FW_COLLISION_MESH;

    /* An oak is also what a species gets that names no shape. */
    const bool is_named_plant = species->shape != FWI_SHAPE_OAK || strcmp(desc->name, "oak") == 0;
    return !is_named_plant && looks_built(model, species->stand != 0) ? FW_COLLISION_MESH
                                                                      : FW_COLLISION_TRUNK;
}

fw_result fwi_species_make_solid(fw_world *world, fwi_species *species, fw_error *error)
{
    const fwi_model *model = world->flora->models[species->model];
    species->collision =
        species->desc->passable ? FW_COLLISION_TRUNK : choose_collision(species, model);
    if (!fwi_species_is_prop(species))
        return FW_OK;
    if (species->radius > WIDEST_SOLID)
        return FWI_FAIL(
            error, FW_ERROR_LIMIT,
            "species %s reaches %.0f m from its axis; the limit for a box or a mesh is %g",
            species->desc->name, species->radius, WIDEST_SOLID);
    species->box = fwi_no_bounds();
    for (uint32_t i = 0; i < model->shown.index_counts[0]; i++)
        species->box = fwi_bounds_with(
            species->box, fwi_widen(model->shown.vertices[model->shown.indices[0][i]].position));
    if (species->collision == FW_COLLISION_BOX)
        return FW_OK;
    species->mesh = fwi_prop_mesh_build(&model->shown, &world->desc->allocator);
    return species->mesh ? FW_OK : FWI_NO_MEMORY(error, "a species' collision mesh");
}

fwi_prop_shape fwi_tree_shape(const fw_world *world, const fwi_tree *tree)
{
    const fwi_species *species = &world->flora->species[tree->species];
    fwi_prop_shape shape = {.position = tree->tree.position,
                            .scale = tree->tree.height,
                            .box = species->box,
                            .mesh = species->mesh,
                            .kind = FW_HIT_TREE,
                            .id = tree->tree.id};
    fwi_prop_shape_place(&shape, tree->tree.yaw);
    return shape;
}
