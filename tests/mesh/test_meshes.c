#include "support/test.h"

#include "base/maths.h"
#include "mesh/ground/tile.h"
#include "support/hooks.h"
#include "support/worlds.h"

static fw_vec3 corner(const fw_mesh *mesh, uint32_t index)
{
    assert_true(mesh->indices[index] < mesh->info.vertex_count);
    const float *p = mesh->vertices[mesh->indices[index]].position;
    return (fw_vec3){p[0], p[1], p[2]};
}

/* Twice the triangle's area, along its normal. */
static fw_vec3 face(const fw_mesh *mesh, uint32_t first)
{
    const fw_vec3 a = corner(mesh, first);
    return fwi_cross(fwi_along(corner(mesh, first + 1), a, -1),
                     fwi_along(corner(mesh, first + 2), a, -1));
}

/* A vertex on another triangle's edge would put that edge off the surface that is recorded. */
static void check_surface(const fw_mesh *mesh, const fwi_tile *tile)
{
    double area = 0;
    for (uint32_t n = 0; n < tile->index_count[0]; n++) {
        const uint32_t first = n / 3 * 3;
        assert_true(face(mesh, first).y > 0);
        area += face(mesh, first).y / 6;
        const fw_vec3 a = corner(mesh, n), b = corner(mesh, first + (n + 1) % 3);
        assert_near(
            fwi_tile_height(tile, (a.x + b.x) / 2 / mesh->size_x, (a.z + b.z) / 2 / mesh->size_z),
            (a.y + b.y) / 2, 2e-3);
        assert_true(a.y >= tile->min_y && a.y <= tile->max_y);
    }
    assert_near(area / mesh->size_x / mesh->size_z, 1, 1e-5);

    for (uint32_t n = tile->index_count[0]; n < mesh->info.index_count; n += 3) {
        const fw_vec3 at = corner(mesh, n), normal = face(mesh, n);
        const fw_vec3 a = corner(mesh, n + 1), b = corner(mesh, n + 2);
        const double east = (at.x + a.x + b.x) / 3 / mesh->size_x - 0.5;
        const double south = (at.z + a.z + b.z) / 3 / mesh->size_z - 0.5;
        const double outward = fabs(east) > fabs(south) ? normal.x * east : normal.z * south;
        assert_true(outward > 0 || (outward == 0 && n >= tile->index_count[2]));
    }
}

/* Fully morphed, every triangle lies in the parent's surface. */
static void check_morph(const fw_mesh *mesh, fwi_tile_key key, const fwi_tile *child,
                        const fwi_tile *parent)
{
    for (uint32_t first = 0; first < child->index_count[0]; first += 3) {
        fw_vec3 middle = {0};
        for (uint32_t n = first; n < first + 3; n++) {
            middle = fwi_along(middle, corner(mesh, n), 1.0 / 3);
            middle.y += mesh->vertices[mesh->indices[n]].morph / 3.0;
        }
        assert_near(fwi_tile_height(parent, (middle.x / mesh->size_x + (double)(key.x & 1)) / 2,
                                    (middle.z / mesh->size_z + (double)(key.z & 1)) / 2),
                    middle.y, 2e-3);
    }
}

TEST(a_tile_is_one_sheet_that_morphs_exactly_into_its_parent)
{
    const fw_world_desc descs[] = {wooded_mountains(), faceted_island(), surveyed_land(),
                                   great_cliff()};
    for (size_t i = 0; i < COUNT(descs); i++) {
        fw_world *world = make_world(descs[i]);
        for (int start = 0; start < 4; start++) {
            const int64_t x = start & 1 ? -3 : 2, z = start & 2 ? -2 : 1;
            fwi_tile *parent = NULL, *child;
            for (uint32_t level = 9; level-- > 0;) {
                const fwi_tile_key key = {x >> level, z >> level, level};
                fw_mesh *mesh;
                assert_ok(fwi_tile_build(world, key, 0.4f, parent, &child, &mesh));
                check_surface(mesh, child);
                if (parent)
                    check_morph(mesh, key, child, parent);
                free(mesh);
                free(parent);
                parent = child;
            }
            free(parent);
        }
        fw_world_destroy(world);
    }
}

TEST(a_mesh_reads_the_same_packed_or_interleaved)
{
    static float positions[8192][3], uvs[8192][2];
    static struct {
        float uv[2], position[3], normal[3];
    } mixed[8192];
    static uint16_t narrow[40000];
    static uint32_t wide[40000];
    fw_world *world = make_world(wooded_mountains());
    fwi_tile *tile;
    fw_mesh *mesh;
    assert_ok(fwi_tile_build(world, (fwi_tile_key){1, -1, 4}, 0.4f, NULL, &tile, &mesh));
    free(tile);
    fw_mesh_read(mesh,
                 &(fw_mesh_arrays){.positions = positions[0], .uvs = uvs[0], .indices16 = narrow});
    fw_mesh_read(mesh, &(fw_mesh_arrays){.positions = mixed->position,
                                         .normals = mixed->normal,
                                         .uvs = mixed->uv,
                                         .indices32 = wide,
                                         .stride = sizeof *mixed});
    const fw_mesh_info *info = fw_mesh_describe(mesh);
    for (uint32_t i = 0; i < info->index_count; i++) {
        const uint32_t n = wide[i];
        assert_int_equal(n, narrow[i]);
        assert_memory_equal(positions[n], mixed[n].position, sizeof positions[n]);
        assert_memory_equal(uvs[n], mixed[n].uv, sizeof uvs[n]);
        const size_t texel = (size_t)(uvs[n][1] * 65) * 65 + (size_t)(uvs[n][0] * 65);
        assert_near(mixed[n].normal[0], info->normal_map[4 * texel] / 127.5 - 1, 1e-5);
    }
    free(mesh);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tile_is_one_sheet_that_morphs_exactly_into_its_parent),
        cmocka_unit_test(a_mesh_reads_the_same_packed_or_interleaved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
