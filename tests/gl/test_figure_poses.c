/* Where figures are drawn: their poses, placements, tiers and textures, and what is refused. */
#include "support/drawn_figures.h"

enum { JOINTS = 11, ANIMATIONS = 3, FRAMES = 30, CROWD = 60 };
enum { VERTICES = JOINTS * BOX_VERTICES, INDICES = JOINTS * BOX_INDICES };

static picture shown, expected, empty;

/* A random tree of joints, each with one box. */
typedef struct creature {
    fw_figure figure;
    fw_model_vertex vertices[VERTICES];
    uint32_t indices[INDICES];
    fw_vertex_joints skin[VERTICES];
    fw_joint joints[JOINTS];
    fw_animation animations[ANIMATIONS];
    fw_transform frames[ANIMATIONS][FRAMES * JOINTS];
} creature;

static fw_transform random_transform(uint64_t *seed, double reach)
{
    fw_transform transform;
    double q[4], squared = 0;
    for (int k = 0; k < 4; k++) {
        q[k] = random_between(seed, -1, 1);
        squared += q[k] * q[k];
    }
    for (int k = 0; k < 4; k++)
        transform.rotation[k] = (float)(q[k] / sqrt(squared));
    for (int k = 0; k < 3; k++) {
        transform.translation[k] = (float)random_between(seed, -reach, reach);
        transform.scale[k] = (float)random_between(seed, 0.7, 1.3);
    }
    return transform;
}

/* At rest it is small, and its animations take it far from its origin. */
static void make_creature(creature *c, uint64_t *seed, uint32_t joints, bool soft)
{
    for (uint32_t j = 0; j < joints; j++) {
        write_box(j, (const float[]){-0.3f, 0, -0.2f}, (const float[]){0.3f, 0.7f, 0.2f},
                  c->vertices, c->indices);
        c->joints[j] =
            (fw_joint){.parent = (int32_t)j - 1 - (j ? (int32_t)random_below(seed, 2) : 0),
                       .rest = random_transform(seed, 0.1),
                       .unbind = {{{0, 1, 0, 0.1f}, {0, 0, 1, -0.2f}, {1, 0, 0, 0.3f}}}};
        for (uint32_t i = j * BOX_VERTICES; i < (j + 1) * BOX_VERTICES; i++) {
            c->vertices[i].color[j % 3] = (uint8_t)(15 * j);
            c->skin[i] =
                soft ? (fw_vertex_joints){{(uint8_t)(j / 2), 1, (uint8_t)j, 0}, {40, 20, 185, 10}}
                     : (fw_vertex_joints){{0, (uint8_t)j}, {0, 255}};
        }
    }
    for (uint32_t n = 0; n < ANIMATIONS; n++) {
        c->animations[n] = (fw_animation){NULL, 0.7 * n, n ? FRAMES / n : 1, c->frames[n]};
        for (size_t i = 0; i < COUNT(c->frames[n]); i++)
            c->frames[n][i] = random_transform(seed, i % joints ? 0.5 : 3);
    }
    c->figure = (fw_figure){
        {c->vertices, joints * BOX_VERTICES, {c->indices}, .index_counts = {joints * BOX_INDICES}},
        c->skin,
        c->joints,
        joints,
        c->animations,
        ANIMATIONS};
}

static fw_vec3 apply(const fw_matrix *m, fw_vec3 p)
{
    double out[3];
    for (int k = 0; k < 3; k++)
        out[k] = m->rows[k][0] * p.x + m->rows[k][1] * p.y + m->rows[k][2] * p.z + m->rows[k][3];
    return (fw_vec3){out[0], out[1], out[2]};
}

static fw_vec3 add_scaled(fw_vec3 a, fw_vec3 b, double factor)
{
    return (fw_vec3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

/* The place of one vertex in the world, from fw_figure_pose() and fw_camera_look(). */
static fw_vec3 place_of(const fw_figure *figure, const fw_gl_instance *instance,
                        const fw_matrix *joints, uint32_t vertex)
{
    const float *p = figure->model.vertices[vertex].position;
    const fw_vertex_joints *skin = &figure->vertex_joints[vertex];
    fw_vec3 posed = {0};
    for (int k = 0; k < 4; k++) {
        const fw_vec3 local =
            apply(&figure->joints[skin->joints[k]].unbind, (fw_vec3){p[0], p[1], p[2]});
        posed = add_scaled(posed, apply(&joints[skin->joints[k]], local), skin->weights[k] / 255.0);
    }
    fw_camera ahead = {0}, aside = {0};
    fw_camera_look(&ahead, instance->yaw, instance->pitch);
    fw_camera_look(&aside, instance->yaw + 90, 0);
    const double roll = instance->roll * M_PI / 180, scale = instance->scale ? instance->scale : 1;
    const double right = posed.y * sin(roll) - posed.x * cos(roll),
                 up = posed.y * cos(roll) + posed.x * sin(roll);
    const fw_vec3 at = add_scaled(instance->position, ahead.forward, posed.z * scale);
    return add_scaled(add_scaled(at, aside.forward, right * scale), ahead.up, up * scale);
}

/* One static model of the whole crowd, around the camera, which no culling can leave out. */
typedef struct baked {
    fw_model_vertex vertices[CROWD * VERTICES];
    uint32_t indices[CROWD * INDICES];
    uint32_t vertex_count, index_count;
} baked;

static void bake(baked *all, const fw_figure *figure, const fw_gl_instance *instance, fw_vec3 eye)
{
    fw_matrix joints[JOINTS];
    assert_ok(fw_figure_pose(figure, &instance->pose, joints, NULL));
    for (uint32_t i = 0; i < figure->model.index_counts[0]; i++)
        all->indices[all->index_count++] = all->vertex_count + figure->model.indices[0][i];
    for (uint32_t i = 0; i < figure->model.vertex_count; i++) {
        const fw_vec3 at = add_scaled(place_of(figure, instance, joints, i), eye, -1);
        fw_model_vertex *vertex = &all->vertices[all->vertex_count++];
        *vertex = figure->model.vertices[i];
        /* At a yaw of 0 a figure faces north, which turns x and z around. */
        memcpy(vertex->position, (float[]){(float)-at.x, (float)at.y, (float)-at.z},
               sizeof(float[3]));
    }
}

static fw_gl_instance random_instance(uint64_t *seed, fw_vec3 eye)
{
    fw_gl_instance instance = {.position = {eye.x + random_between(seed, -25, 25),
                                            eye.y + random_between(seed, -12, 12),
                                            eye.z + random_between(seed, -20, -4)},
                               .yaw = random_between(seed, -2000, 2000),
                               .pitch = random_between(seed, -90, 90),
                               .roll = random_between(seed, -180, 180),
                               .scale = random_below(seed, 2) ? random_between(seed, 0.5, 2) : 0};
    for (int k = 0; k < FW_MAX_BLEND; k++)
        if (random_below(seed, 2))
            instance.pose.blends[k] = (fw_blend){
                (uint32_t)random_below(seed, ANIMATIONS), (float)random_between(seed, 0.1, 5),
                random_between(seed, -1, 3), random_below(seed, 3) == 0};
    return instance;
}

static pipeline in_the_air(fw_world **out_world, fw_quality quality, const fw_camera *camera)
{
    *out_world = make_world((fw_world_desc){.terrain = {FW_SHAPE_HILLS, .amplitude = 0.01}});
    pipeline s = make_pipeline(*out_world, (fw_view_desc){.distance = 200, .quality = quality},
                               !epoxy_is_desktop_gl());
    s.draw.no_sky = s.draw.no_fog = s.draw.no_shadows = true;
    load_and_take(&s, camera, &empty);
    return s;
}

/* Only rigid parts keep the normals of their faces, so soft ones are compared by their glow. */
static void compare_crowds(pipeline *s, const fw_camera *camera, uint64_t seed, bool soft)
{
    static creature creatures[2];
    static baked all;
    fw_gl_figure figures[2];
    for (uint32_t n = 0; n < 2; n++) {
        make_creature(&creatures[n], &seed, JOINTS - 2 * n, soft);
        figures[n] = add_figure(s, creatures[n].figure);
    }
    fw_gl_instance crowd[CROWD];
    all.vertex_count = all.index_count = 0;
    for (size_t i = 0; i < CROWD; i++) {
        crowd[i] = random_instance(&seed, camera->position);
        crowd[i].figure = figures[i % 2];
        crowd[i].glow = soft;
        bake(&all, &creatures[i % 2].figure, &crowd[i], camera->position);
    }
    const fw_figure whole = {
        .model = {
            all.vertices, all.vertex_count, {all.indices}, .index_counts = {all.index_count}}};
    const fw_gl_instance reference = {add_figure(s, whole), camera->position, .glow = soft};
    s->draw.sun = fw_sun_at(soft ? 0 : 10, 40);
    take(s, camera, &empty);
    take_with(s, camera, &reference, 1, &expected);
    take_with(s, camera, crowd, CROWD, &shown);
    assert_true(pixels_apart(&expected, &empty, 8) > PIXELS / 20);
    assert_in_range(pixels_apart(&shown, &expected, 8), 0, 20);
}

TEST(a_crowd_is_drawn_as_fw_figure_pose_places_it_even_far_from_the_origin)
{
    for (uint64_t n = 0; n < 2; n++) {
        fw_world *world;
        const double far = n ? 0.9 * FW_MAX_COORDINATE : 0;
        const fw_camera camera = camera_at(far, 400, -far, 0, 0);
        pipeline s = in_the_air(&world, n ? FW_QUALITY_MEDIUM : FW_QUALITY_LOW, &camera);
        for (uint64_t seed = 0; seed < 4; seed++)
            compare_crowds(&s, &camera, 4 * n + seed, seed & 1);
        pipeline_close(&s);
        fw_world_destroy(world);
    }
}

TEST(instances_are_culled_share_draws_and_have_the_tier_of_their_size_on_screen)
{
    fw_world *world;
    const fw_camera camera = camera_at(0, 400, 0, 0, 0);
    pipeline s = in_the_air(&world, FW_QUALITY_LOW, &camera);
    const fw_gl_stats bare = fw_gl_statistics(s.gl);
    fw_figure tiered = pillar();
    tiered.model.indices[1] = tiered.model.indices[2] = tiered.model.indices[0];
    tiered.model.index_counts[1] = 18;
    tiered.model.index_counts[2] = 6;
    const fw_gl_figure figure = add_figure(&s, tiered), untiered = add_figure(&s, pillar());
    const struct {
        fw_gl_instance instance;
        uint64_t triangles;
    } cases[] = {{{figure, .position = {0, 400, -1}}, 12},
                 {{figure, .position = {0, 400, -3}}, 6},
                 {{figure, .position = {0, 400, -50}}, 2},
                 {{figure, .position = {0, 400, -50}, .scale = 50}, 12},
                 {{untiered, .position = {0, 400, -50}}, 12},
                 {{figure, .position = {0, 400, -50}, .scale = 0.01}, 0},
                 {{figure, .position = {0, 400, -50}, .only_shadow = true}, 0},
                 {{figure, .position = {0, 400, 10}}, 0},
                 {{figure, .position = {-20, 400, -10}}, 0},
                 {{figure, .position = {0, 420, -10}}, 0},
                 {{figure, .position = {0, 400, -230}, .scale = 5}, 0},
                 {{figure, .position = {0, 400, -1e300}}, 0}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        fw_gl_instance many[50];
        for (size_t n = 0; n < COUNT(many); n++)
            many[n] = cases[i].instance;
        take_with(&s, &camera, many, COUNT(many), &shown);
        const fw_gl_stats stats = fw_gl_statistics(s.gl);
        assert_int_equal(stats.triangles - bare.triangles, COUNT(many) * cases[i].triangles);
        assert_int_equal(stats.figures, cases[i].triangles ? COUNT(many) : 0);
        assert_int_equal(stats.draws - bare.draws, cases[i].triangles > 0);
    }
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(a_dye_multiplies_only_what_is_grey)
{
    fw_world *world;
    const fw_camera camera = camera_at(0, 401, 3, 0, 0);
    pipeline s = in_the_air(&world, FW_QUALITY_MEDIUM, &camera);
    for (uint8_t blue = 200; blue <= 201; blue++) {
        fw_figure figure = pillar();
        fw_model_vertex vertices[256];
        assert_true(figure.model.vertex_count <= COUNT(vertices));
        for (uint32_t i = 0; i < figure.model.vertex_count; i++) {
            vertices[i] = figure.model.vertices[i];
            memcpy(vertices[i].color, (uint8_t[]){200, 200, blue, 255}, 4);
        }
        figure.model.vertices = vertices;
        figure.animation_count = 0; /* so it ignores its pose */
        const fw_gl_instance instance = {add_figure(&s, figure),
                                         {0, 400, 0},
                                         .pose = {{{7, 1, 0.5, false}}},
                                         .dye = {255, 0, 0, 255},
                                         .glow = 1};
        take_with(&s, &camera, &instance, 1, &shown);
        const uint8_t *pixel = pixel_at(&s, &shown, (fw_vec3){0, 400.5, 0.5});
        assert_true(pixel[0] > 150 && (blue == 200 ? pixel[1] < 10 : pixel[1] > 150));
    }
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(a_texture_colours_and_cuts_out_and_a_tint_replaces_colour)
{
    for (fw_quality quality = FW_QUALITY_LOW; quality <= FW_QUALITY_MEDIUM; quality++) {
        fw_world *world;
        const fw_camera camera = camera_at(0, 401, 3, 0, 0);
        pipeline s = in_the_air(&world, quality, &camera);
        for (int has_hole = 0; has_hole < 2; has_hole++) {
            const uint8_t rgba[] = {0, 255, 0, 255, 0, 0, 255, has_hole ? 0 : 255};
            fw_figure figure = pillar();
            figure.model.texture = (fw_image){rgba, 1, 2};
            fw_gl_instance instance = {add_figure(&s, figure), {0, 400, 0}, .glow = 1};
            take_with(&s, &camera, &instance, 1, &shown);
            const uint8_t *low = pixel_at(&s, &shown, (fw_vec3){0, 400.5, 0.5}),
                          *high = pixel_at(&s, &shown, (fw_vec3){0, 401.5, 0.5});
            assert_true(low[1] > 180 && low[0] < 10 && low[2] < 30);
            assert_true(high[2] > 180 && high[1] < 30 &&
                        (has_hole ? high[0] == 255 : high[0] < 10));

            memcpy(instance.tint, (uint8_t[]){255, 0, 0, 255}, sizeof instance.tint);
            take_with(&s, &camera, &instance, 1, &shown);
            assert_true(low[0] > 180 && low[1] < 10);
        }
        pipeline_close(&s);
        fw_world_destroy(world);
    }
}

static void assert_refused(pipeline *s, const fw_camera *camera, fw_gl_instance good,
                           fw_gl_instance bad, const char *cause)
{
    const fw_gl_draw_desc draw = {.instances = (fw_gl_instance[]){good, bad}, .instance_count = 2};
    fw_error error;
    assert_int_equal(fw_gl_prepare(s->gl, s->view, camera, &draw, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fw_gl_draw(s->gl, s->frame, &draw, &error), FW_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, "instance 1");
    assert_contains(error.message, cause);
    assert_int_equal(fw_gl_statistics(s->gl).draws, 0);
}

TEST(bad_instances_and_figures_are_refused_with_their_cause)
{
    static creature c;
    fw_world *world;
    const fw_camera camera = camera_at(0, 400, 0, 0, 0);
    pipeline s = in_the_air(&world, FW_QUALITY_MEDIUM, &camera);
    make_creature(&c, &(uint64_t){1}, JOINTS, false);
    const uint64_t bytes = fw_gl_statistics(s.gl).buffer_bytes;
    const fw_gl_figure removed = add_figure(&s, c.figure);
    assert_true(fw_gl_statistics(s.gl).buffer_bytes > bytes);
    assert_true(fw_gl_remove_figure(s.gl, removed));
    assert_int_equal(fw_gl_statistics(s.gl).buffer_bytes, bytes);
    const fw_gl_figure figure = add_figure(&s, c.figure);
    assert_false(fw_gl_remove_figure(s.gl, removed) || fw_gl_remove_figure(s.gl, 0));

    const fw_gl_instance good = {figure, .position = {0, 400, -9}};
    const struct {
        fw_gl_instance instance;
        const char *cause;
    } cases[] = {{{0}, "does not hold"},
                 {{.figure = removed}, "does not hold"},
                 {{figure, .position.y = NAN}, "position"},
                 {{figure, .roll = INFINITY}, "roll"},
                 {{figure, .scale = -1}, "scale"},
                 {{figure, .glow = NAN}, "glow"},
                 {{figure, .pose.blends[3] = {ANIMATIONS, .weight = 1}}, "animation 3"},
                 {{figure, .pose.blends[1] = {.weight = -1}}, "weight"},
                 {{figure, .pose.blends[0] = {.weight = 1, .seconds = NAN}}, "seconds"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(&s, &camera, good, cases[i].instance, cases[i].cause);
    fw_gl_draw_desc draw = {.instance_count = 1};
    assert_int_equal(fw_gl_draw(s.gl, s.frame, &draw, NULL), FW_ERROR_INVALID_ARGUMENT);
    draw = (fw_gl_draw_desc){.instances = &good, .instance_count = FW_GL_MAX_INSTANCES + 1};
    assert_int_equal(fw_gl_draw(s.gl, s.frame, &draw, NULL), FW_ERROR_LIMIT);

    fw_gl_figure refused = 1;
    c.skin[0].joints[0] = JOINTS;
    assert_int_equal(fw_gl_add_figure(s.gl, &c.figure, &refused, NULL), FW_ERROR_INVALID_ARGUMENT);
    assert_int_equal(refused, 0);
    take_with(&s, &camera, &good, 1, &shown);
    assert_true(pixels_apart(&shown, &empty, 8) > 20);
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(a_draw_shows_its_own_instances_for_its_own_camera_whatever_was_prepared)
{
    fw_world *world;
    const fw_camera camera = camera_at(0, 400, 0, 0, 0);
    pipeline s = in_the_air(&world, FW_QUALITY_MEDIUM, &camera);
    fw_gl_instance instance = {add_figure(&s, pillar()), .position = {2, 400, -9}};
    take_with(&s, &camera, &instance, 1, &expected);
    assert_true(pixels_apart(&expected, &empty, 8) > 100);
    const fw_gl_instance behind = {instance.figure, .position = {2, 400, 9}};
    const fw_camera turned = camera_at(0, 400, 0, 180, 0);
    s.draw.instance_count = 1;
    for (int turns = 0; turns < 2; turns++) {
        s.draw.instances = turns ? &instance : &behind;
        assert_true(pipeline_begin(&s, turns ? &turned : &camera, true, NULL));
        s.draw.instances = &instance;
        assert_ok(fw_view_cull(s.view, &camera, NULL, &s.frame, NULL));
        assert_ok(fw_gl_draw(s.gl, s.frame, &s.draw, NULL));
        canvas_read(&s.canvas, shown.rgba);
        assert_int_equal(pixels_apart(&shown, &expected, 0), 0);
    }

    assert_true(pipeline_begin(&s, &camera, true, NULL));
    assert_true(fw_gl_remove_figure(s.gl, instance.figure));
    assert_int_equal(fw_gl_draw(s.gl, s.frame, &s.draw, NULL), FW_ERROR_INVALID_ARGUMENT);
    pipeline_close(&s);
    fw_world_destroy(world);
}

TEST(whichever_allocation_fails_nothing_leaks_and_a_second_try_draws_the_same)
{
    static creature c;
    make_creature(&c, &(uint64_t){2}, JOINTS, false);
    c.figure.model.texture = (fw_image){(const uint8_t[]){255, 255, 0, 255}, 1, 1};
    fw_world *world = make_world(flat_blocks());
    const fw_camera camera = camera_at(0, 400, 0, 0, 0);
    pipeline s = make_pipeline(world, (fw_view_desc){.distance = 40}, false);
    s.draw.no_sky = true;
    load_and_take(&s, &camera, &empty);
    fw_gl_instance instance = {add_figure(&s, c.figure), .position = {0, 400, -4}};
    take_with(&s, &camera, &instance, 1, &expected);
    for (long failing = 1, calls = 1; failing <= calls; failing++) {
        heap h = {0};
        fw_gl_destroy(s.gl);
        assert_ok(fw_gl_create(&(fw_gl_desc){.allocator = heap_allocator(&h)}, &s.gl, NULL));
        const long before = h.calls;
        h.failing_call = before + failing;
        fw_result result = fw_gl_add_figure(s.gl, &c.figure, &instance.figure, NULL);
        const fw_gl_draw_desc draw = {.no_sky = true, .instances = &instance, .instance_count = 1};
        if (result == FW_OK)
            result = fw_gl_draw(s.gl, s.frame, &draw, NULL);
        assert_true(result == FW_OK || result == FW_ERROR_OUT_OF_MEMORY);
        h.failing_call = 0;
        instance.figure = instance.figure ? instance.figure : add_figure(&s, c.figure);
        take_with(&s, &camera, &instance, 1, &shown);
        assert_int_equal(pixels_apart(&shown, &expected, 0), 0);
        calls = h.calls - before;
        fw_gl_destroy(s.gl);
        s.gl = NULL;
        assert_int_equal(h.blocks, 0);
    }
    pipeline_close(&s);
    fw_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_is_drawn_as_fw_figure_pose_places_it_even_far_from_the_origin),
        cmocka_unit_test(
            instances_are_culled_share_draws_and_have_the_tier_of_their_size_on_screen),
        cmocka_unit_test(a_dye_multiplies_only_what_is_grey),
        cmocka_unit_test(a_texture_colours_and_cuts_out_and_a_tint_replaces_colour),
        cmocka_unit_test(bad_instances_and_figures_are_refused_with_their_cause),
        cmocka_unit_test(a_draw_shows_its_own_instances_for_its_own_camera_whatever_was_prepared),
        cmocka_unit_test(whichever_allocation_fails_nothing_leaks_and_a_second_try_draws_the_same),
    };
    const struct CMUnitTest es_tests[] = {tests[0], tests[2]};
    return cmocka_run_group_tests(tests, open_context, close_context) +
           cmocka_run_group_tests(es_tests, open_es_context, close_context);
}
