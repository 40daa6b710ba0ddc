/* Trees are turned on a lathe: rings of vertices around an axis, roughened by hashed dice. */
#include "mesh/plants.h"

#include "base/hash.h"
#include "base/maths.h"

enum { MAX_VERTICES = 192, MAX_INDICES = 600 };

typedef struct ring {
    double y, radius; /* a radius of 0 closes the shape in a point */
    double up;        /* the normal's y, where its outward part is 1 */
    double light;     /* a factor on the colour: foliage is darker inside and below */
} ring;

typedef struct lathe {
    fw_vec3 centre;
    double size;
    uint32_t sides;
    double rough; /* how far dice move a vertex, relative to its ring's radius */
    double star;  /* how far every other vertex is drawn in */
    const uint8_t *color;
} lathe;

static const uint8_t bark[3] = {98, 76, 56}, needles[3] = {46, 88, 54}, leaves[3] = {80, 118, 52};

static void add_ring(fw_mesh *mesh, const lathe *l, const ring *r, uint32_t number)
{
    const uint32_t count = r->radius > 0 ? l->sides : 1;
    for (uint32_t k = 0; k < count; k++) {
        const uint64_t dice = fwi_hash(mesh->info.vertex_count, l->sides);
        /* Each ring is turned half a side from the last, so that triangles interlock. */
        const double angle = 360 * (k + 0.5 * number) / l->sides + 400 * l->centre.y;
        const double out = 1 + l->rough * (2 * fwi_die(dice, 0) - 1) - (k & 1 ? l->star : 0);
        const double rise = l->rough * (fwi_die(dice, 1) - 0.5) + (k & 1 ? l->star * 0.45 : 0);
        const double dx = r->radius > 0 ? fwi_cos(angle) : 0,
                     dz = r->radius > 0 ? fwi_sin(angle) : 0;
        fwi_vertex vertex = {
            .position = {(float)(l->centre.x + l->size * r->radius * out * dx),
                         (float)(l->centre.y + l->size * (r->y + r->radius * rise)),
                         (float)(l->centre.z + l->size * r->radius * out * dz)},
            .color[3] = 255};
        fwi_pack_normal((fw_vec3){dx, r->up, dz}, vertex.normal);
        const double light = r->light * (0.45 + 0.55 * out) * (0.92 + 0.16 * fwi_die(dice, 2));
        for (int c = 0; c < 3; c++)
            vertex.color[c] = (uint8_t)fwi_min(l->color[c] * light, 255);
        fwi_mesh_add_vertex(mesh, vertex);
    }
}

/* Rings run from the bottom up. */
static void turn(fw_mesh *mesh, const lathe *l, const ring *rings, uint32_t count)
{
    uint32_t below = 0;
    for (uint32_t n = 0; n < count; n++) {
        const uint32_t above = mesh->info.vertex_count;
        add_ring(mesh, l, &rings[n], n);
        for (uint32_t k = 0; n > 0 && k < l->sides; k++) {
            const bool open_below = rings[n - 1].radius > 0, open_above = rings[n].radius > 0;
            const uint32_t next = (k + 1) % l->sides;
            const uint16_t a = (uint16_t)(below + (open_below ? k : 0));
            const uint16_t b = (uint16_t)(below + (open_below ? next : 0));
            const uint16_t c = (uint16_t)(above + (open_above ? k : 0));
            const uint16_t d = (uint16_t)(above + (open_above ? next : 0));
            if (open_below)
                fwi_mesh_add_triangle(mesh, a, c, b);
            if (open_above)
                fwi_mesh_add_triangle(mesh, b, c, d);
        }
        below = above;
    }
}

/* It reaches below the foot, where a steep slope falls away by more than the tree is sunk. */
static void add_trunk(fw_mesh *mesh, uint32_t tier, double top)
{
    const lathe l = {.size = 1, .sides = tier == 0 ? 5 : 3, .color = bark};
    const ring rings[] = {{-FWI_PLANT_ROOT, FWI_TRUNK_RADIUS * (tier == 0 ? 1 : 1.25), 0, 0.9},
                          {top, tier == 0 ? FWI_TRUNK_RADIUS * 0.5 : 0, 0.01, 0.7}};
    turn(mesh, &l, rings, 2);
}

static void add_pine(fw_mesh *mesh, uint32_t tier)
{
    static const uint32_t layers[FWI_PLANT_TIERS] = {6, 4, 2}, sides[FWI_PLANT_TIERS] = {12, 6, 5};
    const uint32_t count = layers[tier];
    for (uint32_t n = count; n-- > 0;) { /* the top first: it hides the rest from above */
        const double t = (double)n / count, foot = 0.17 + 0.76 * t;
        const double top = n + 1 == count ? 1 : fwi_min(foot + 0.76 / count + 0.17, 0.98);
        const lathe l = {.centre = {0, foot, 0},
                         .size = 1,
                         .sides = sides[tier],
                         .rough = 0.12,
                         .star = tier == 0 ? 0.26 : 0,
                         .color = needles};
        const ring rings[] = {{0.05, 0, -1, 0.4},
                              {0, (tier == 0 ? 0.27 : 0.25) * (1 - 0.86 * t), 0.7, 1.08},
                              {top - foot, 0, 1, n + 1 == count ? 1.1 : 0.55}};
        /* From afar only the lowest underside can be seen. */
        const uint32_t skip = tier > 0 && (n > 0 || tier > 1);
        turn(mesh, &l, rings + skip, 3 - skip);
    }
    add_trunk(mesh, tier, tier == 0 ? 0.3 : 0.6);
}

static void add_oak(fw_mesh *mesh, uint32_t tier)
{
    static const ring ball[] = {{-0.8, 0, -1, 0.5},
                                {-0.48, 0.8, -0.4, 0.66},
                                {0.1, 1, 0.35, 0.92},
                                {0.66, 0.7, 1.3, 1.08},
                                {0.95, 0, 1, 1.14}};
    static const ring lump[] = {
        {-0.8, 0, -1, 0.5}, {-0.34, 1, -0.1, 0.72}, {0.5, 0.85, 0.9, 1.04}, {0.95, 0, 1, 1.14}};
    static const struct {
        fw_vec3 centre;
        double size;
    } boughs[] = {{{0.01, 0.75, 0}, 0.26},
                  {{0.17, 0.53, 0.04}, 0.21},
                  {{-0.12, 0.56, 0.13}, 0.21},
                  {{-0.06, 0.5, -0.16}, 0.21}};

    lathe l = {.rough = 0.13, .color = leaves};
    if (tier == 2) {
        l = (lathe){.centre = {0, 0.64, 0}, .size = 0.34, .sides = 4, .color = leaves};
        turn(mesh, &l, lump, 4);
    }
    for (uint32_t n = 0; tier < 2 && n < 4; n++) {
        l.centre = boughs[n].centre;
        l.size = boughs[n].size * (tier == 0 ? 1 : 1.04);
        l.sides = tier == 0 ? 6 + (n == 0) : 4 + (n == 0);
        turn(mesh, &l, tier == 0 ? ball : lump, tier == 0 ? 5 : 4);
    }
    add_trunk(mesh, tier, tier == 0 ? 0.55 : 0.8);
}

fw_mesh *fwi_plant_mesh(const fw_allocator *allocator, fwi_species species, uint32_t tier)
{
    fw_mesh *mesh = fwi_mesh_create(allocator, MAX_VERTICES, MAX_INDICES, 0);
    if (mesh && species == FWI_PINE)
        add_pine(mesh, tier);
    else if (mesh)
        add_oak(mesh, tier);
    return mesh;
}
