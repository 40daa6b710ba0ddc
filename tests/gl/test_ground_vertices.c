#include "support/test.h"

#include "base/ground_layout.h"
#include "gl/device/meshes/ground_vertex.h"
#include "mesh/ground/tile.h"
#include "support/hooks.h"
#include "support/worlds.h"

/* As ground.vert.glsl does it. */
static float metres_at(uint8_t byte, float step)
{
    const float place = (float)byte - 1, texel = fminf(fmaxf(place, 0), FWI_PATCH_STEPS);
    return (texel + (place - texel) / FWI_SKIRT_STEEPNESS) * step;
}

/* Returns how many vertices morph. */
static uint32_t check_packing(const fw_mesh *mesh, const fwi_tile *tile)
{
    static fwi_gl_ground_vertex packed[8192];
    static float scratch[4 * 8192];
    const fwi_gl_ground_units units = fwi_gl_ground_vertices_read(mesh, packed, scratch);
    uint32_t morphing = 0;
    for (uint32_t i = 0; i < mesh->info.vertex_count; i++) {
        const fwi_vertex *from = &mesh->vertices[i];
        const bool is_skirt = i >= tile->vertex_count;
        assert_near(metres_at(packed[i].column, units.step_x), from->position[0],
                    is_skirt ? 1e-6 * mesh->size_x : 0);
        assert_near(metres_at(packed[i].row, units.step_z), from->position[2],
                    is_skirt ? 1e-6 * mesh->size_z : 0);
        assert_near(packed[i].y, from->position[1], 0);

        const int steps = packed[i].morph[0] + 256 * packed[i].morph[1] - 32768;
        assert_near(steps * (double)units.morph, from->morph,
                    (tile->max_y - tile->min_y) / 32000 + 1e-9);
        assert_true(from->morph != 0 || steps == 0);
        morphing += steps != 0;
    }
    return morphing;
}

TEST(packed_ground_keeps_each_vertex_of_its_surface_exactly)
{
    fw_world_desc descs[] = {wooded_mountains(), wooded_mountains(), surveyed_land(),
                             great_cliff()};
    descs[1].terrain.cell_size = 0.7;
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        fwi_tile *parent = NULL, *tile;
        uint32_t morphing = 0;
        for (uint32_t level = 12; level-- > 0;) {
            fw_mesh *mesh;
            const fwi_tile_key key = {2 >> level, -2 >> level, level};
            assert_ok(fwi_tile_build(world, key, 0.2f, parent, &tile, &mesh));
            morphing += check_packing(mesh, tile);
            free(mesh);
            free(parent);
            parent = tile;
        }
        assert_true(morphing > 0);
        free(parent);
        fw_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_ground_keeps_each_vertex_of_its_surface_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
