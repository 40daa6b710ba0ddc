/*
 * The same scenes on each driver that Mesa has without a graphics card. Set FARWOOD_TEST_PICTURES
 * to a folder to keep the pictures.
 */
#include "support/drawn_figures.h"

#include <farwood/io.h>

#include "support/painting.h"
#include "support/quarry.h"
#include "support/waters.h"

#include <stdio.h>

enum { SMALL_WIDTH = 160, SMALL_HEIGHT = 90, SMALL_PIXELS = SMALL_WIDTH * SMALL_HEIGHT };
enum { LEAST_SIDE = 2048, LEAST_LAYERS = 256 };

typedef struct driver {
    const char *name, *gallium;
    bool es, baseline;
    bool least_limits;
    bool optional;    /* it needs lavapipe, from mesa-vulkan-drivers */
    double tolerance; /* on the mean difference from llvmpipe's picture, where 1 is all */
} driver;

typedef struct scene {
    const char *name;
    fw_world *world;
    fw_view_desc view;
    fw_camera camera;
} scene;

static const driver reference = {"llvmpipe", "llvmpipe", .tolerance = 0};
static const driver least = {"least", "llvmpipe", .baseline = true, .least_limits = true,
                             .tolerance = 0.006};
static const driver es = {"es", "llvmpipe", .es = true, .tolerance = 0.004};
static const driver bare_es = {"bare-es",        "llvmpipe",           .es = true,
                               .baseline = true, .least_limits = true, .tolerance = 0.004};
static const driver softpipe = {"softpipe", "softpipe", .tolerance = 0.01};

static const driver zink = {"zink", "zink", .optional = true, .tolerance = 0.004};

static const driver *current;
static PFNGLGETINTEGERVPROC get_integer;
static PFNGLTEXIMAGE2DPROC image_2d;
static PFNGLTEXIMAGE3DPROC image_3d;

static void limited_get(GLenum name, GLint *value)
{
    get_integer(name, value);
    if (current->least_limits && name == GL_MAX_TEXTURE_SIZE)
        *value = LEAST_SIDE;
    if (current->least_limits && name == GL_MAX_ARRAY_TEXTURE_LAYERS)
        *value = LEAST_LAYERS;
}

static void limited_2d(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height,
                       GLint border, GLenum layout, GLenum type, const void *data)
{
    assert_true(!current->least_limits || (width <= LEAST_SIDE && height <= LEAST_SIDE));
    image_2d(target, level, format, width, height, border, layout, type, data);
}

static void limited_3d(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height,
                       GLsizei depth, GLint border, GLenum layout, GLenum type, const void *data)
{
    assert_true(!current->least_limits ||
                (width <= LEAST_SIDE && height <= LEAST_SIDE && depth <= LEAST_LAYERS));
    image_3d(target, level, format, width, height, depth, border, layout, type, data);
}

/* libepoxy fills in a pointer at its first use, so the renderer must have run. */
static void stand_between(void)
{
    get_integer = epoxy_glGetIntegerv;
    image_2d = epoxy_glTexImage2D;
    image_3d = epoxy_glTexImage3D;
    epoxy_glGetIntegerv = limited_get;
    epoxy_glTexImage2D = limited_2d;
    epoxy_glTexImage3D = limited_3d;
}

static bool open_driver(const driver *d, headless *context)
{
    fw_error error;
    current = d;
    assert_int_equal(setenv("GALLIUM_DRIVER", d->gallium, 1), 0);
    const bool opened = (d->es ? headless_open_es : headless_open)(context, &error);
    if (!opened && !d->optional)
        FAIL("%s: %s", d->name, error.message);
    if (!opened || !strstr((const char *)glGetString(GL_RENDERER), d->gallium)) {
        print_message("%s is missing, or a graphics card was preferred to it\n", d->name);
        headless_close(context);
        return false;
    }
    assert_true(!d->es || (!epoxy_is_desktop_gl() && epoxy_gl_version() == 30));
    return true;
}

static void keep_picture(const scene *s, const driver *d, const uint8_t *rgba)
{
    const char *folder = getenv("FARWOOD_TEST_PICTURES");
    char path[1024];
    if (!folder)
        return;
    (void)snprintf(path, sizeof path, "%s/%s-%s.png", folder, s->name, d->name);
    assert_ok(fw_image_save(path, &(fw_image){rgba, SMALL_WIDTH, SMALL_HEIGHT}, NULL));
}

/* It first loads a coarser view, so that the renderer's storage must grow and copy what it has. */
static bool draw(const scene *s, const driver *d, uint8_t *rgba)
{
    headless context;
    if (!open_driver(d, &context))
        return false;
    pipeline p = make_pipeline(s->world, s->view, d->baseline);
    p.draw.reversed_depth = false;
    fw_camera camera = s->camera;
    camera.width = 16;
    camera.height = 9;
    fw_error error = {""};
    fw_gl_instance person;
    show_person(&p, &camera, &person);
    assert_true(pipeline_load(&p, &camera, NULL));
    camera.width = SMALL_WIDTH;
    camera.height = SMALL_HEIGHT;
    if (!pipeline_load(&p, &camera, &error) ||
        fw_gl_prepare(p.gl, p.view, &camera, &p.draw, &error) != FW_OK ||
        !canvas_open(&p.canvas, SMALL_WIDTH, SMALL_HEIGHT, false, &error))
        FAIL("%s: %s", d->name, error.message);
    glViewport(0, 0, SMALL_WIDTH, SMALL_HEIGHT);
    glClear(GL_DEPTH_BUFFER_BIT);
    assert_ok(fw_view_cull(p.view, &camera, NULL, &p.frame, NULL));
    assert_true(p.frame->block_count || p.frame->billboard_count || p.frame->water_count);
    if (fw_gl_draw(p.gl, p.frame, &p.draw, &error) != FW_OK)
        FAIL("%s: %s", d->name, error.message);
    canvas_read(&p.canvas, rgba);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    pipeline_close(&p);
    headless_close(&context);
    keep_picture(s, d, rgba);
    return true;
}

/* `drivers` ends with NULL. */
static void compare(const scene *s, const driver *const *drivers)
{
    static uint8_t expected[SMALL_PIXELS * 4], actual[SMALL_PIXELS * 4];
    if (!draw(s, &reference, expected))
        return;
    if (!get_integer)
        stand_between();
    for (; *drivers; drivers++) {
        if (!draw(s, *drivers, actual))
            continue;
        const double difference = picture_difference(expected, actual, SMALL_PIXELS);
        print_message("%s on %s differs by %.5f\n", s->name, (*drivers)->name, difference);
        assert_true(difference <= (*drivers)->tolerance);
    }
}

static scene scene_at_spawn(const char *name, fw_world_desc desc, double distance, double height)
{
    fw_world *world = make_world(desc);
    const fw_vec3 at = fw_world_spawn(world).position;
    return (scene){name,
                   world,
                   {.distance = distance, .quality = FW_QUALITY_LOW},
                   camera_at(at.x, fw_world_height(world, at.x, at.z) + height, at.z, 30, -15)};
}

TEST(blocks_look_the_same_on_every_driver)
{
    scene s = scene_at_spawn("blocks", rugged_blocks(), 80, 12);
    compare(&s, (const driver *[]){&least, &es, &bare_es, &softpipe, &zink, NULL});
    s.name = "lit-blocks";
    s.view.quality = FW_QUALITY_MEDIUM;
    compare(&s, (const driver *[]){&es, &softpipe, NULL});
    fw_world_destroy(s.world);
}

TEST(shapes_and_liquids_look_the_same_on_every_driver)
{
    static const char *const names[] = {"planks_stairs",  "brick_slab[waterlogged=true]",
                                        "fence",          "glass_pane",
                                        "door",           "water[level=6]",
                                        "water[level=2]", "lava[level=4]",
                                        "torch",          "oak_log[axis=x]"};
    scene s = {"shapes",
               make_world(flat_blocks()),
               {.distance = 40, .quality = FW_QUALITY_LOW},
               camera_at(0.3, 3, 3, 10, -35)};
    for (int n = 0; n < (int)COUNT(names); n++)
        fill_with(s.world, box_from(n - 4, 0, -3, n - 4, 0, n % 2), names[n]);
    compare(&s, (const driver *[]){&least, &bare_es, &softpipe, &zink, NULL});
    const fw_camera above = s.camera;
    s.name = "diver";
    s.camera = camera_at(1.5, 0.3, -1.5, 90, 30);
    compare(&s, (const driver *[]){&bare_es, NULL});
    s.camera = above;
    s.name = "lit-shapes";
    s.view.quality = FW_QUALITY_MEDIUM;
    compare(&s, (const driver *[]){&bare_es, NULL});
    fw_world_destroy(s.world);
}

TEST(a_forest_with_a_road_looks_the_same_on_every_driver)
{
    scene s = scene_at_spawn("forest", wooded_mountains(), 200, 3);
    const fw_vec3 eye = s.camera.position;
    assert_ok(paint_line(s.world, "road", 3, eye.x, eye.z, eye.x + 20, eye.z - 35));
    assert_ok(paint_disc(s.world, "paving", 5, eye.x + 2, eye.z - 7, 1));
    compare(&s, (const driver *[]){&least, &es, &bare_es, &softpipe, &zink, NULL});
    s.name = "lit-forest";
    s.view.quality = FW_QUALITY_HIGH;
    compare(&s, (const driver *[]){&bare_es, NULL});
    fw_world_destroy(s.world);
}

/* Magenta cells lie between the built-in ones, so a lookup that strays will show. */
TEST(a_lake_looks_the_same_on_every_driver)
{
    scene s = {"lake",
               make_world(crater()),
               {.distance = 200, .quality = FW_QUALITY_LOW},
               camera_at(0, 120, 52, 0, -15)};
    assert_ok(fill_lake(s.world, 0, 0, 115, NULL));
    compare(&s, (const driver *[]){&bare_es, &softpipe, NULL});
    s.name = "lit-lake";
    s.view.quality = FW_QUALITY_HIGH;
    compare(&s, (const driver *[]){&bare_es, NULL});
    fw_world_destroy(s.world);
}

static fw_atlas *make_atlas(uint32_t cell_count)
{
    static char names[FW_MAX_ATLAS_CELLS][8];
    static fw_texture textures[FW_MAX_ATLAS_CELLS];
    static const uint8_t magenta[4] = {255, 0, 255, 255};
    fw_atlas *atlas;
    assert_ok(fw_atlas_create(NULL, &atlas, NULL));
    const uint32_t count = cell_count - atlas->cell_count;
    fw_atlas_destroy(atlas);
    for (uint32_t i = 0; i < count; i++) {
        (void)snprintf(names[i], sizeof names[i], "%c%u", 'a' + i % 26, i % 10000);
        textures[i] = (fw_texture){.name = names[i], .image = {magenta, 1, 1}};
    }
    assert_ok(fw_atlas_create(&(fw_atlas_desc){.textures = textures, .texture_count = count},
                              &atlas, NULL));
    assert_int_equal(atlas->cell_count, cell_count);
    return atlas;
}

/* With one cell fewer than the most, llvmpipe still has a layer for each, as a true reference. */
TEST(the_largest_atlas_draws_with_the_fewest_layers)
{
    for (uint32_t fewer = 0; fewer < 2; fewer++) {
        fw_atlas *atlas = make_atlas(FW_MAX_ATLAS_CELLS - fewer);
        fw_world_desc desc = rugged_blocks();
        desc.blocks.atlas = atlas;
        scene s = scene_at_spawn(fewer ? "lit-atlas" : "atlas", desc, 40, 4);
        s.view.quality = fewer ? FW_QUALITY_MEDIUM : FW_QUALITY_LOW;
        compare(&s, (const driver *[]){fewer ? &least : &bare_es, NULL});
        fw_world_destroy(s.world);
        fw_atlas_destroy(atlas);
    }
}

int main(void)
{
    /* Mesa would otherwise give ES 3.2, and accept calls that 3.0 lacks. */
    if (setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", 1) != 0 ||
        setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1) != 0)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_look_the_same_on_every_driver),
        cmocka_unit_test(shapes_and_liquids_look_the_same_on_every_driver),
        cmocka_unit_test(a_forest_with_a_road_looks_the_same_on_every_driver),
        cmocka_unit_test(a_lake_looks_the_same_on_every_driver),
        cmocka_unit_test(the_largest_atlas_draws_with_the_fewest_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
