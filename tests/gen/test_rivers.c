/* Generator 2's rivers: where they go, what holds them, and the laws that real networks follow. */
#include "support/hooks.h"
#include "support/test.h"

#include "gen/v2/land/sampling.h"
#include "world/world.h"

#include <stdio.h>

enum { SEEDS = 20, MOST_STRETCHES = 40000, ORDERS = 10 };

/* It holds the home continent, and may touch the shores of others. */
static const fw_region home = {-122000, -122000, 122000, 122000};

typedef struct stretch {
    uint64_t id, into;
    fw_vec3 first, last;
    double width, catchment, length;
    /* Of all that drains through it. */
    double longest;
    uint32_t order, sources_of_that_order;
} stretch;

typedef struct network {
    stretch stretches[MOST_STRETCHES];
    size_t count;
} network;

static bool note_stretch(void *user, const fw_river *river)
{
    network *net = user;
    assert_true(net->count < MOST_STRETCHES && river->id != 0 && river->point_count >= 2);
    const fw_vec3 *p = river->points;
    if (hypot(p->x, p->z) > home.x1)
        return true;
    double length = 0;
    for (uint32_t i = 1; i < river->point_count; i++) {
        if (p[i].y > p[i - 1].y)
            FAIL("a river rises at %.0f, %.0f", p[i].x, p[i].z);
        length += hypot(p[i].x - p[i - 1].x, p[i].z - p[i - 1].z);
    }
    net->stretches[net->count++] = (stretch){.id = river->id,
                                             .into = river->into,
                                             .first = p[0],
                                             .last = p[river->point_count - 1],
                                             .width = river->width,
                                             .catchment = river->catchment,
                                             .length = length};
    return true;
}

static int by_catchment(const void *a, const void *b)
{
    const double x = ((const stretch *)a)->catchment, y = ((const stretch *)b)->catchment;
    return (x > y) - (x < y);
}

typedef struct fit {
    double n, x, y, xx, xy;
} fit;

static void add_to_fit(fit *f, double x, double y)
{
    *f = (fit){f->n + 1, f->x + x, f->y + y, f->xx + x * x, f->xy + x * y};
}

static double slope_of(const fit *f)
{
    return (f->n * f->xy - f->x * f->y) / (f->n * f->xx - f->x * f->x);
}

typedef struct laws {
    double bifurcation, length, hack;
} laws;

/* A stretch must flow into one with a greater catchment, so none can run in a circle. */
static stretch *follow(network *net, const stretch *from)
{
    for (stretch *to = &net->stretches[from - net->stretches + 1]; to < net->stretches + net->count;
         to++)
        if (to->id == from->into)
            return to;
    FAIL("the river at %.0f, %.0f flows into nothing", from->last.x, from->last.z);
}

static laws check_network(network *net)
{
    double streams[ORDERS] = {0}, lengths[ORDERS] = {0};
    fit hack = {0}, by_number = {0}, by_length = {0};
    qsort(net->stretches, net->count, sizeof *net->stretches, by_catchment);
    for (stretch *s = net->stretches; s < net->stretches + net->count; s++) {
        /* By Strahler's rule, two streams of one order make one of the next. */
        s->order += s->sources_of_that_order != 1;
        streams[s->order] += s->sources_of_that_order != 1;
        lengths[s->order] += s->length;
        s->longest += s->length;
        if (s->catchment >= 50e6)
            add_to_fit(&hack, log(s->catchment), log(s->longest));
        if (!s->into) {
            assert_true(s->last.y == 0);
            continue;
        }
        stretch *to = follow(net, s);
        assert_memory_equal(&s->last, &to->first, sizeof s->last);
        assert_true(to->width >= s->width);
        to->longest = fmax(to->longest, s->longest);
        if (s->order >= to->order)
            to->sources_of_that_order = s->order == to->order ? to->sources_of_that_order + 1 : 1;
        to->order = s->order > to->order ? s->order : to->order;
    }
    for (int order = 1; order < ORDERS && streams[order] >= 5; order++) {
        add_to_fit(&by_number, order, log(streams[order]));
        add_to_fit(&by_length, order, log(lengths[order] / streams[order]));
    }
    assert_true(by_number.n >= 4);
    return (laws){exp(-slope_of(&by_number)), exp(slope_of(&by_length)), slope_of(&hack)};
}

TEST(every_river_runs_down_to_the_sea_and_branches_as_real_ones_do)
{
    static network net;
    laws low = {9, 9, 9}, high = {0};
    size_t stretches = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        fw_world *world = make_world((fw_world_desc){.seed = seed, .generator = 2});
        net.count = 0;
        assert_ok(fw_world_rivers(world, home, note_stretch, &net, NULL));
        const laws found = check_network(&net);
        low = (laws){fmin(low.bifurcation, found.bifurcation), fmin(low.length, found.length),
                     fmin(low.hack, found.hack)};
        high = (laws){fmax(high.bifurcation, found.bifurcation), fmax(high.length, found.length),
                      fmax(high.hack, found.hack)};
        stretches += net.count;
        fw_world_destroy(world);
    }
    printf("%zu stretches: bifurcation ratio %.2f to %.2f, length ratio %.2f to %.2f, Hack's "
           "exponent %.3f to %.3f\n",
           stretches, low.bifurcation, high.bifurcation, low.length, high.length, low.hack,
           high.hack);
    assert_true(low.bifurcation >= 3 && high.bifurcation <= 5.3);
    assert_true(low.hack >= 0.48 && high.hack <= 0.66);
}

typedef struct ground {
    float height, water, flow_x, flow_z;
} ground;

static ground ground_at(const fw_world *world, double x, double z)
{
    ground g;
    assert_true(world->generator->ops->land(
        world->generator, &(fw_axis){x, 1, 0, 1}, &(fw_axis){z, 1, 0, 1},
        &(fwi_land){
            .heights = &g.height, .water = &g.water, .flow_x = &g.flow_x, .flow_z = &g.flow_z}));
    return g;
}

/* Returns how many places are under inland water. Each has water or higher ground beside it. */
static size_t check_banks(const fw_world *world, double x, double z, double step)
{
    enum { SIDE = 48 };
    float heights[SIDE * SIDE], water[SIDE * SIDE];
    const fw_axis across = {x, step, -SIDE / 2, SIDE}, down = {z, step, -SIDE / 2, SIDE};
    assert_true(world->generator->ops->land(world->generator, &across, &down,
                                            &(fwi_land){.heights = heights, .water = water}));
    size_t wet = 0;
    for (int n = SIDE; n < SIDE * SIDE - SIDE; n++) {
        if (n % SIDE == 0 || n % SIDE == SIDE - 1 || water[n] <= heights[n])
            continue;
        wet++;
        const int beside[] = {n - 1, n + 1, n - SIDE, n + SIDE};
        for (size_t k = 0; k < COUNT(beside); k++)
            if (water[beside[k]] == -INFINITY && heights[beside[k]] > 0 &&
                heights[beside[k]] < water[n] - 0.01f)
                FAIL("water hangs near %.0f, %.0f", x, z);
    }
    return wet;
}

typedef struct inspection {
    const fw_world *world;
    size_t points, astray, dry, wet, falls, winding;
} inspection;

static bool inspect_stretch(void *user, const fw_river *river)
{
    inspection *seen = user;
    const fw_vec3 *p = river->points;
    double length = 0;
    for (uint32_t i = 0; i + 1 < river->point_count; i++) {
        const double dx = p[i + 1].x - p[i].x, dz = p[i + 1].z - p[i].z;
        const bool is_fall = p[i].y - p[i + 1].y > fmax(hypot(dx, dz), 4);
        length += hypot(dx, dz);
        seen->falls += is_fall;
        if ((is_fall && seen->falls % 3 == 0) || i % 151 == 0)
            seen->wet += check_banks(seen->world, p[i].x, p[i].z, 1);
        if (i % 7)
            continue;
        fw_water water;
        assert_ok(fw_world_water(seen->world, p[i].x, p[i].z, &water, NULL));
        seen->dry += water.kind == FW_WATER_NONE;
        const ground g = ground_at(seen->world, p[i].x, p[i].z);
        assert_true(g.height < fmaxf(g.water, 0) - 0.2f);
        seen->points++;
        /* Near a confluence a point may lie in the other river already. */
        seen->astray += fabs(fmaxf(g.water, 0) - p[i].y) > 0.1 || g.flow_x * dx + g.flow_z * dz < 0;
    }
    const fw_vec3 end = p[river->point_count - 1];
    seen->winding += length > 1.4 * hypot(end.x - p->x, end.z - p->z);
    return true;
}

TEST(water_lies_where_the_list_says_and_is_held_by_its_banks)
{
    fw_world *world = make_world((fw_world_desc){.seed = 3, .generator = 2});
    inspection seen = {.world = world};
    assert_ok(fw_world_rivers(world, (fw_region){-40000, -60000, 20000, 40000}, inspect_stretch,
                              &seen, NULL));
    assert_true(seen.points > 20000 && seen.astray < seen.points / 500);
    assert_int_equal(seen.dry, 0);
    assert_true(seen.wet > 500000 && seen.falls > 50 && seen.winding > 20);
    fw_world_destroy(world);
}

TEST(lakes_lie_at_many_heights_and_cannot_spill)
{
    enum { SIDE = 700 };
    static float heights[SIDE * SIDE], water[SIDE * SIDE], banks[SIDE * SIDE];
    fw_world *world = make_world((fw_world_desc){.seed = 4, .generator = 2});
    const fw_axis axis = {0, 200, -SIDE / 2, SIDE};
    assert_true(world->generator->ops->land(
        world->generator, &axis, &axis,
        &(fwi_land){.heights = heights, .water = water, .banks = banks}));
    float lowest = INFINITY, highest = 0;
    size_t shores = 0;
    for (uint32_t n = 0; n + 1 < SIDE * SIDE; n++) {
        if (water[n] <= heights[n] || banks[n] < 5)
            continue;
        lowest = fminf(lowest, water[n]);
        highest = fmaxf(highest, water[n]);
        if (water[n + 1] > heights[n + 1])
            continue;
        double x = fwi_axis_at(&axis, n % SIDE);
        const double z = fwi_axis_at(&axis, n / SIDE);
        for (ground g = ground_at(world, x, z); g.water > g.height; g = ground_at(world, x, z))
            x += 8;
        shores += check_banks(world, x, z, 1) > 0;
    }
    assert_true(shores > 100 && highest > lowest + 400);
    fw_world_destroy(world);
}

/* A mouth can lie behind a spit or at the head of a fjord, so its channel goes on to open water. */
TEST(a_way_is_open_from_every_mouth_to_the_open_sea)
{
    fwi_globe globe;
    fwi_globe_init(&globe, &(fw_world_desc){.seed = 9}, fwi_cpu_has_simd());
    size_t mouths = 0;
    for (int64_t cell = 0; mouths < 600; cell += 1111) {
        fwi_plate plate;
        if (!fwi_plate_of_cell(globe.seed, cell, -cell, &plate))
            continue;
        fwi_continent *c = fwi_continent_solve(&globe, &plate);
        assert_non_null(c);
        for (const fwi_river_reach *r = c->reaches; r < c->reaches + c->reach_count; r++) {
            assert_true(r->next != FWI_NO_REACH || r->in_sea);
            if (!r->in_sea)
                continue;
            assert_true(r->next == FWI_NO_REACH || c->reaches[r->next].in_sea);
            mouths += r->next == FWI_NO_REACH;
            fwi_points points;
            float heights[FWI_SPAN_PIECES + 1];
            for (int k = 0; k <= FWI_SPAN_PIECES; k++) {
                points.x.at[k] = c->west + c->spans[r->first_span].x[k];
                points.z.at[k] = c->north + c->spans[r->first_span].z[k];
            }
            fwi_points_finish(&points, FWI_SPAN_PIECES + 1);
            fwi_undo_push_portable(&globe, FWI_DETAIL_WIGGLE, 5, &points);
            fwi_continent_points_portable(&globe, c, &points, &(fwi_land){.heights = heights});
            for (int k = 0; k <= FWI_SPAN_PIECES; k++)
                assert_true(heights[k] < 0);
        }
        fwi_continent_destroy(&globe, c);
    }
}

typedef struct tally {
    size_t count, most;
    fw_river last;
} tally;

static bool count_stretch(void *user, const fw_river *river)
{
    tally *t = user;
    t->last = *river;
    return ++t->count != t->most;
}

static bool find_again(void *user, const fw_river *river)
{
    const fw_world *world = user;
    const fw_vec3 p = river->points[river->point_count / 2];
    tally t = {0};
    assert_ok(fw_world_rivers(world, (fw_region){p.x, p.z, p.x, p.z}, count_stretch, &t, NULL));
    assert_true(t.count >= 1);
    if (t.count == 1)
        assert_true(t.last.id == river->id && t.last.point_count == river->point_count);
    return true;
}

TEST(a_stretch_is_whole_from_any_region_that_touches_it)
{
    fw_world *world = make_world((fw_world_desc){.seed = 1, .generator = 2});
    assert_ok(
        fw_world_rivers(world, (fw_region){-9000, -9000, 9000, 9000}, find_again, world, NULL));
    tally t = {.most = 3};
    assert_ok(fw_world_rivers(world, home, count_stretch, &t, NULL));
    assert_int_equal(t.count, 3);

    fw_error error;
    assert_int_equal(fw_world_rivers(world, (fw_region){0, 0, 2e6, 1}, count_stretch, &t, &error),
                     FW_ERROR_LIMIT);
    assert_contains(error.message, "1000000");
    assert_int_equal(fw_world_rivers(world, (fw_region){0, 0, NAN, 1}, count_stretch, &t, NULL),
                     FW_ERROR_INVALID_ARGUMENT);
    fw_world_destroy(world);

    world = make_world((fw_world_desc){0});
    assert_ok(fw_world_rivers(world, home, count_stretch, &t, NULL));
    assert_int_equal(t.count, 3);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_river_runs_down_to_the_sea_and_branches_as_real_ones_do),
        cmocka_unit_test(water_lies_where_the_list_says_and_is_held_by_its_banks),
        cmocka_unit_test(lakes_lie_at_many_heights_and_cannot_spill),
        cmocka_unit_test(a_way_is_open_from_every_mouth_to_the_open_sea),
        cmocka_unit_test(a_stretch_is_whole_from_any_region_that_touches_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
