#include "support/plain_light.h"

#include "support/quarry.h"
#include "support/test.h"
#include "support/worlds.h"

static uint8_t *level_of(fw_light *light, int channel)
{
    return channel ? &light->color[channel - 1] : &light->sky;
}

/* An opaque block stops light by absorbing it, so that a lamp's own light gets out. */
static bool is_closed(const fw_block_type *type, int side)
{
    return type->absorption < FW_MAX_LIGHT - 1 && type->covers >> side & 1;
}

typedef struct volume {
    fw_block_box box;
    const fw_block_type *types;
    uint16_t *blocks;
    fw_light *lights;
} volume;

static void light_sources(const volume *v)
{
    for (int z = v->box.low.z; z <= v->box.high.z; z++) {
        for (int x = v->box.low.x; x <= v->box.high.x; x++) {
            bool is_open = true;
            for (int y = v->box.high.y; y >= v->box.low.y; y--) {
                const size_t n = place_in(v->box, x, y, z);
                const fw_block_type *type = &v->types[v->blocks[n]];
                is_open &= type->absorption == 0 && !is_closed(type, FW_FACE_TOP);
                v->lights[n].sky = is_open ? FW_MAX_LIGHT : 0;
                is_open &= !is_closed(type, FW_FACE_BOTTOM);
                memcpy(v->lights[n].color, type->light, 3);
            }
        }
    }
}

static void pass_on(const volume *v, fw_block_place at, int channel, int level)
{
    const size_t from = place_in(v->box, at.x, at.y, at.z);
    for (int side = 0; side < 6; side++) {
        const int step = side & 1 ? 1 : -1;
        const int x = at.x + step * (side / 2 == 0), y = at.y + step * (side / 2 == 1),
                  z = at.z + step * (side / 2 == 2);
        if (x < v->box.low.x || x > v->box.high.x || y < v->box.low.y || y > v->box.high.y ||
            z < v->box.low.z || z > v->box.high.z)
            continue;
        const size_t to = place_in(v->box, x, y, z);
        const fw_block_type *type = &v->types[v->blocks[to]];
        uint8_t *there = level_of(&v->lights[to], channel);
        if (*there < level - 1 - type->absorption && !is_closed(type, side ^ 1) &&
            !is_closed(&v->types[v->blocks[from]], side))
            *there = (uint8_t)(level - 1 - type->absorption);
    }
}

fw_light *plain_light(const fw_world *world, fw_block_box box, int top)
{
    enum { MARGIN = FW_MAX_LIGHT };
    volume v = {box_from(box.low.x - MARGIN, box.low.y - MARGIN, box.low.z - MARGIN,
                         box.high.x + MARGIN, top > box.high.y ? top + 1 : box.high.y + 1,
                         box.high.z + MARGIN),
                .types = fw_world_registry(world)->types};
    v.blocks = read_blocks(world, v.box);
    v.lights =
        calloc(place_in(v.box, v.box.high.x, v.box.high.y, v.box.high.z) + 1, sizeof *v.lights);
    light_sources(&v);
    if (v.box.high.y > box.high.y + MARGIN)
        top = box.high.y + MARGIN;
    else
        top = v.box.high.y;
    const fw_block_box near = {v.box.low, {v.box.high.x, top, v.box.high.z}};
    for (int level = FW_MAX_LIGHT; level > 1; level--) {
        EACH_BLOCK(near)
        {
            fw_light *light = &v.lights[place_in(v.box, x, y, z)];
            for (int channel = 0; channel < 4; channel++)
                if (*level_of(light, channel) == level)
                    pass_on(&v, (fw_block_place){x, y, z}, channel, level);
        }
    }
    fw_light *out = calloc(place_in(box, box.high.x, box.high.y, box.high.z) + 1, sizeof *out);
    EACH_BLOCK(box)
    {
        out[place_in(box, x, y, z)] = v.lights[place_in(v.box, x, y, z)];
    }
    free(v.blocks);
    free(v.lights);
    return out;
}

fw_world_desc rugged_with_smoke(void)
{
    static const fw_block_desc types[] = {
        {"smoke", FW_LOOK_TRANSLUCENT, .light = {0, 5, 9}, .absorption = 3},
        {"tar", FW_LOOK_TRANSLUCENT, .absorption = 9}};
    fw_world_desc desc = rugged_blocks();
    desc.blocks.types = types;
    desc.blocks.type_count = COUNT(types);
    return desc;
}

fw_block_box edit_for_light(fw_world *world, fw_block_box within, int largest, uint64_t *dice)
{
    static const char *const names[] = {"air",
                                        "air",
                                        "air",
                                        "stone",
                                        "stone",
                                        "water",
                                        "oak_leaves",
                                        "glass",
                                        "smoke",
                                        "tar",
                                        "planks_slab",
                                        "planks_slab[half=top]",
                                        "planks_stairs[facing=east]",
                                        "planks_stairs[half=top,waterlogged=true]",
                                        "planks_stairs[facing=south]",
                                        "planks_stairs[facing=west]",
                                        "torch",
                                        "lava",
                                        "lamp",
                                        "blue_lamp"};
    const size_t kinds = COUNT(names);
    const uint16_t block =
        block_named(world, names[(size_t)random_between(dice, 0, (double)kinds)]);
    const int low[3] = {within.low.x, within.low.y, within.low.z};
    const int high[3] = {within.high.x, within.high.y, within.high.z};
    int from[3], to[3];
    for (int k = 0; k < 3; k++) {
        from[k] = (int)floor(random_between(dice, low[k], high[k] + 1));
        to[k] = from[k] +
                (random_between(dice, 0, 1) < 0.4 ? 0 : (int)random_between(dice, 0, largest));
    }
    const fw_block_box box = box_from(from[0], from[1], from[2], to[0], to[1], to[2]);
    assert_ok(fill_blocks(world, box, block, NULL));
    return box;
}
