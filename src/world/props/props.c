#include "world/props/props.h"

#include "base/error.h"
#include "world/world.h"

enum { LOGGED_CHANGES = 8192, CHANGES_AT_ONCE = 64 };

#define LEAST_SIZE 0.001

fw_props *fwi_props_create(const fw_allocator *allocator)
{
    fw_props *props = fwi_alloc_zeroed(allocator, sizeof *props);
    if (!props || !fwi_mutex_init(&props->lock)) {
        fwi_free(*allocator, props);
        return NULL;
    }
    props->allocator = *allocator;
    props->ever = fwi_no_bounds();
    atomic_init(&props->revision, 0);
    return props;
}

void fwi_props_destroy(fw_props *props)
{
    if (!props)
        return;
    const fwi_prop_node *nodes = props->nodes.data;
    for (uint32_t at = 1; at <= props->used; at++)
        fw_prop_mesh_release(nodes[at].shape.mesh);
    fwi_mutex_destroy(&props->lock);
    fwi_free(props->allocator, props->nodes.data);
    fwi_free(props->allocator, props->changes);
    fwi_free(props->allocator, props);
}

fw_props *fw_world_props(const fw_world *world)
{
    return world ? world->props : NULL;
}

static fw_result shape_of_prop(const fw_prop *prop, fwi_prop_shape *out, fw_error *error)
{
    if (!prop)
        return FWI_NULL_HANDLE(error, "the prop");
    if (!fwi_in_range(prop->position) || !(fabs(prop->yaw) <= 1e9))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a prop's position and yaw must be within %g of 0", FW_MAX_COORDINATE);
    const fw_vec3 size = prop->size;
    const double scale = prop->mesh && prop->scale != 0 ? prop->scale : 1;
    if (!prop->mesh && !(size.x >= LEAST_SIZE && size.y >= LEAST_SIZE && size.z >= LEAST_SIZE))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a prop has no mesh, and its size is %g,%g,%g, but must be at least %g",
                        size.x, size.y, size.z, LEAST_SIZE);
    if (!(scale >= 1e-9))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "a prop's scale is %g, but must be at least 1e-9", scale);
    const fwi_bounds box =
        prop->mesh ? prop->mesh->bounds
                   : (fwi_bounds){{-size.x / 2, 0, -size.z / 2}, {size.x / 2, size.y, size.z / 2}};
    const double reach = scale * fwi_max(fwi_max(fwi_max(box.high.x, box.high.y), box.high.z),
                                         -fwi_min(fwi_min(box.low.x, box.low.y), box.low.z));
    if (reach > FW_MAX_PROP_REACH)
        return FWI_FAIL(error, FW_ERROR_LIMIT,
                        "a prop reaches %g m from its position; the limit is %g", reach,
                        FW_MAX_PROP_REACH);
    *out = (fwi_prop_shape){.position = prop->position,
                            .scale = scale,
                            .box = box,
                            .mesh = prop->mesh,
                            .kind = FW_HIT_PROP,
                            .user = prop->user};
    fwi_prop_shape_place(out, prop->yaw);
    return FW_OK;
}

static void log_prop_change(fw_props *props, fwi_bounds box)
{
    const uint64_t revision = fwi_props_revision(props);
    props->changes[revision % LOGGED_CHANGES] = box;
    props->ever = fwi_bounds_join(props->ever, box);
    atomic_store_explicit(&props->revision, revision + 1, memory_order_release);
}

/* An id is a node's generation above its index. 0 if there is no such prop. */
static uint32_t node_of(const fw_props *props, fw_prop_id id)
{
    const fwi_prop_node *nodes = props->nodes.data;
    const uint32_t at = (uint32_t)id, generation = (uint32_t)(id >> 32);
    return at && at <= props->used && generation % 2 && nodes[at].generation == generation ? at : 0;
}

static void put_prop(fw_props *props, uint32_t at, const fw_prop *prop, const fwi_prop_shape *shape)
{
    fwi_prop_node *nodes = props->nodes.data;
    nodes[at].given = *prop;
    nodes[at].shape = *shape;
    nodes[at].shape.id = (uint64_t)nodes[at].generation << 32 | at;
    fwi_prop_mesh_hold(shape->mesh);
    props->root = fwi_prop_tree_insert(nodes, props->root, at);
    log_prop_change(props, shape->bounds);
}

/* Returns its mesh, for the caller to release. */
static fw_prop_mesh *take_prop(fw_props *props, uint32_t at)
{
    fwi_prop_node *nodes = props->nodes.data;
    fw_prop_mesh *mesh = nodes[at].shape.mesh;
    props->root = fwi_prop_tree_remove(nodes, props->root, at);
    nodes[at].shape.mesh = NULL;
    log_prop_change(props, nodes[at].shape.bounds);
    return mesh;
}

static fw_result claim_node(fw_props *props, uint32_t *out_node, fw_error *error)
{
    if (props->count == FW_MAX_PROPS)
        return FWI_FAIL(error, FW_ERROR_LIMIT, "a world may have %d props", FW_MAX_PROPS);
    if (!props->changes)
        props->changes = fwi_alloc(&props->allocator, LOGGED_CHANGES * sizeof *props->changes);
    if (!props->changes ||
        (!props->spare &&
         !fwi_reserve(&props->allocator, &props->nodes, (props->used + 2) * sizeof(fwi_prop_node))))
        return FWI_NO_MEMORY(error, "a prop");
    fwi_prop_node *nodes = props->nodes.data;
    const uint32_t at = props->spare ? props->spare : ++props->used;
    props->spare = nodes[at].children[0];
    props->count++;
    nodes[at].generation++;
    *out_node = at;
    return FW_OK;
}

fw_result fw_props_add(fw_props *props, const fw_prop *prop, fw_prop_id *out_id, fw_error *error)
{
    if (out_id)
        *out_id = 0;
    if (!props)
        return FWI_NULL_HANDLE(error, "the set of props");
    fwi_prop_shape shape;
    fw_result result = shape_of_prop(prop, &shape, error);
    if (result != FW_OK)
        return result;
    fwi_mutex_lock(&props->lock);
    uint32_t at = 0;
    result = claim_node(props, &at, error);
    if (result == FW_OK)
        put_prop(props, at, prop, &shape);
    if (result == FW_OK && out_id)
        *out_id = ((const fwi_prop_node *)props->nodes.data)[at].shape.id;
    fwi_mutex_unlock(&props->lock);
    return result;
}

fw_result fw_props_set(fw_props *props, fw_prop_id id, const fw_prop *prop, fw_error *error)
{
    if (!props)
        return FWI_NULL_HANDLE(error, "the set of props");
    fwi_prop_shape shape;
    const fw_result result = shape_of_prop(prop, &shape, error);
    if (result != FW_OK)
        return result;
    shape.id = id;
    fwi_mutex_lock(&props->lock);
    const uint32_t at = node_of(props, id);
    fwi_prop_node *nodes = props->nodes.data;
    fw_prop_mesh *old = NULL;
    if (at && shape.mesh == nodes[at].shape.mesh &&
        fwi_prop_shape_compare(&shape, &nodes[at].shape) == 0) {
        nodes[at].given = *prop; /* a prop that stands still spoils no cache and no path */
    } else if (at) {
        old = take_prop(props, at);
        put_prop(props, at, prop, &shape);
    }
    fwi_mutex_unlock(&props->lock);
    fw_prop_mesh_release(old);
    return at ? FW_OK : FWI_FAIL(error, FW_ERROR_NOT_FOUND, "there is no such %s", "prop");
}

bool fw_props_remove(fw_props *props, fw_prop_id id)
{
    if (!props)
        return false;
    fwi_mutex_lock(&props->lock);
    const uint32_t at = node_of(props, id);
    fw_prop_mesh *old = at ? take_prop(props, at) : NULL;
    if (at) {
        fwi_prop_node *node = (fwi_prop_node *)props->nodes.data + at;
        props->count--;
        node->children[0] = props->spare;
        if (++node->generation) /* a node that has run out of ids is not used again */
            props->spare = at;
    }
    fwi_mutex_unlock(&props->lock);
    fw_prop_mesh_release(old);
    return at != 0;
}

bool fw_props_get(const fw_props *props, fw_prop_id id, fw_prop *out_prop)
{
    if (!props)
        return false;
    fwi_mutex *lock = (fwi_mutex *)&props->lock;
    fwi_mutex_lock(lock);
    const uint32_t at = node_of(props, id);
    if (at)
        *out_prop = ((const fwi_prop_node *)props->nodes.data)[at].given;
    fwi_mutex_unlock(lock);
    return at != 0;
}

void fw_props_changes(const fw_props *props, uint64_t *revision, fw_prop_change_visitor visit,
                      void *user)
{
    /* Changes that the visitor makes are left for the next call, or this one might never end. */
    const uint64_t end = props ? fwi_props_revision(props) : 0;
    while (*revision < end) {
        fwi_bounds boxes[CHANGES_AT_ONCE];
        size_t count = 0;
        fwi_mutex *lock = (fwi_mutex *)&props->lock;
        fwi_mutex_lock(lock);
        if (fwi_props_revision(props) - *revision > LOGGED_CHANGES) {
            boxes[count++] = props->ever;
            *revision = end;
        }
        while (*revision < end && count < CHANGES_AT_ONCE)
            boxes[count++] = props->changes[(*revision)++ % LOGGED_CHANGES];
        fwi_mutex_unlock(lock);
        for (size_t n = 0; n < count; n++)
            visit(user, boxes[n].low, boxes[n].high);
    }
}

fwi_bounds fwi_props_bounds(fw_props *props)
{
    if (!fwi_props_revision(props))
        return fwi_no_bounds();
    fwi_mutex_lock(&props->lock);
    const fwi_prop_node *nodes = props->nodes.data;
    const fwi_bounds bounds = props->root ? nodes[props->root].subtree : fwi_no_bounds();
    fwi_mutex_unlock(&props->lock);
    return bounds;
}

bool fwi_props_visit(fw_props *props, const fwi_bounds *box, fwi_shape_visitor visit, void *user)
{
    fwi_mutex_lock(&props->lock);
    const bool complete = fwi_prop_tree_visit(props->nodes.data, props->root, box, visit, user);
    fwi_mutex_unlock(&props->lock);
    return complete;
}

bool fwi_props_cut(fw_props *props, fwi_line line, fw_hit *hit)
{
    if (!fwi_props_revision(props))
        return false;
    fwi_mutex_lock(&props->lock);
    const bool met = fwi_prop_tree_cut(props->nodes.data, props->root, line, hit);
    fwi_mutex_unlock(&props->lock);
    return met;
}
