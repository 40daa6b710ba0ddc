#include "io/model/tiers.h"

/* For the tiers after the first, in triangles. */
static const struct {
    double share, least, most;
} TIERS[FW_MODEL_TIERS - 1] = {{1 / 3.0, 64, 1500}, {0.1, 32, 300}};

/* A tier that saves less is not worth its vertices. */
#define MAX_KEPT 0.85

bool fwi_corners_add(const fwi_model_builder *builder, fwi_corners *out,
                     const fw_model_vertex corners[3], const fw_vertex_joints *joints,
                     bool two_sided)
{
    const fw_allocator *allocator = &builder->load->allocator;
    if (!fwi_reserve(allocator, &out->buffer, (out->count + 6) * sizeof *corners) ||
        (joints && !fwi_reserve(allocator, &out->joints, (out->count + 6) * sizeof *joints)))
        return false;
    for (size_t k = 0; k < 3 && joints; k++) {
        fw_vertex_joints *added = (fw_vertex_joints *)out->joints.data + out->count;
        added[k] = added[5 - k] = joints[k];
    }
    fw_model_vertex *added = (fw_model_vertex *)out->buffer.data + out->count;
    for (int k = 0; k < 3; k++) {
        added[k] = corners[k];
        added[k].color[3] = 255;
        added[5 - k] = added[k];
        for (int i = 0; i < 3; i++)
            added[5 - k].normal[i] = 0 - corners[k].normal[i];
    }
    out->count += two_sided ? 6 : 3;
    return true;
}

static bool add_tier(const fwi_model_builder *builder, const fwi_leaves *leaves,
                     const fwi_solid_part *solid, int tier, fwi_corners *out)
{
    const double total = leaves->triangles + solid->triangles, most = TIERS[tier - 1].most;
    const double wanted = fmin(fmax(total * TIERS[tier - 1].share, TIERS[tier - 1].least), most);

    /*
     * A trunk has few of a tree's triangles, but needs some. The leaves get the rest of the budget.
     */
    const double share = solid->triangles / total;
    const double room = leaves->count ? fmin(fmax(share, 0.3), 0.6) : 1;
    const size_t start = out->count;
    if (!fwi_solid_part_simplify(builder, solid,
                                 (fwi_tier_budget){wanted * fmin(share, room), most * room}, out))
        return false;
    const double used = (double)(out->count - start) / 3;
    return fwi_leaves_thin(builder, leaves, (fwi_tier_budget){wanted - used, most - used}, out);
}

bool fwi_builder_make_tiers(const fwi_model_builder *builder, fwi_corners *out,
                            uint32_t counts[FW_MODEL_TIERS])
{
    for (size_t i = 0; i < builder->count; i++)
        if (!fwi_corners_add(builder, out, fwi_face_corners(builder, i),
                             fwi_face_joints(builder, i), builder->faces[i].two_sided))
            return false;
    counts[0] = (uint32_t)out->count;

    fwi_leaves leaves = {0};
    fwi_solid_part solid = {0};
    bool done = fwi_leaves_find(builder, &leaves) && fwi_solid_part_weld(builder, &leaves, &solid);
    double before = counts[0];
    for (int tier = 1; tier < FW_MODEL_TIERS && done; tier++) {
        const size_t start = out->count;
        done = add_tier(builder, &leaves, &solid, tier, out);
        const bool needed = before > 3 * TIERS[tier - 1].most;
        if (counts[0] <= 3 * TIERS[0].least ||
            (!needed && (double)(out->count - start) > MAX_KEPT * before))
            out->count = start;
        counts[tier] = (uint32_t)(out->count - start);
        before = counts[tier] ? counts[tier] : before;
    }
    void *const blocks[] = {leaves.leaves, leaves.leaf_of, solid.vertices, solid.joints,
                            solid.indices};
    for (size_t i = 0; i < FWI_COUNT(blocks); i++)
        fwi_free(builder->load->allocator, blocks[i]);
    return done;
}
