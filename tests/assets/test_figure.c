/* Figures that a host builds: their checks, their poses, and fading between animations. */
#include "support/test.h"

#include <farwood/figure.h>

#define HALF_ROOT 0.70710678f

enum { SLIDE, TURN, FLIPPED_TURN };

/* An upper arm along +X, and a forearm at its end. */
typedef struct arm {
    fw_figure figure;
    fw_model_vertex vertices[3];
    fw_vertex_joints weights[3];
    fw_joint joints[2];
    fw_transform frames[3][2][2];
    fw_animation animations[3];
} arm;

static void build(arm *a)
{
    static const uint32_t indices[] = {0, 1, 2};
    const fw_transform still = {{0}, {0, 0, 0, 1}, {1, 1, 1}};
    *a = (arm){.vertices = {{.position = {0}}, {.position = {2, 0, 0}}, {.position = {0, 1, 0}}},
               .weights = {{{0}, {255}}, {{1}, {255}}, {{0, 1}, {55, 200}}},
               .joints = {{"upper", -1, still, {{{0}}}}, {"lower", 0, still, {{{0}}}}}};
    a->joints[1].rest.translation[0] = 1;
    for (size_t i = 0; i < 3; i++) {
        for (size_t n = 0; n < 4; n++)
            a->frames[i][n / 2][n % 2] = a->joints[n % 2].rest;
        a->animations[i] = (fw_animation){i == TURN ? "turn" : NULL, 2, 2, a->frames[i][0]};
    }
    a->frames[SLIDE][1][0].translation[2] = 8;
    memcpy(a->frames[TURN][1][0].rotation, (float[]){0, 0, HALF_ROOT, HALF_ROOT}, 16);
    memcpy(a->frames[FLIPPED_TURN][1][0].rotation, (float[]){0, 0, -HALF_ROOT, -HALF_ROOT}, 16);
    a->figure = (fw_figure){
        {.vertices = a->vertices, .vertex_count = 3, .indices = {indices}, .index_counts = {3}},
        a->weights,
        a->joints,
        2,
        a->animations,
        3};
}

static void assert_elbow(const arm *a, fw_pose pose, double x, double y, double z)
{
    fw_matrix joints[2];
    assert_ok(fw_figure_pose(&a->figure, &pose, joints, NULL));
    assert_near(joints[1].rows[0][3], x, 1e-5);
    assert_near(joints[1].rows[1][3], y, 1e-5);
    assert_near(joints[1].rows[2][3], z, 1e-5);
}

TEST(an_animation_repeats_or_holds_its_ends)
{
    arm a;
    build(&a);
    assert_elbow(&a, (fw_pose){0}, 1, 0, 0);
    assert_elbow(&a, (fw_pose){{{SLIDE, 1, 0.5, false}}}, 1, 0, 2);
    assert_elbow(&a, (fw_pose){{{SLIDE, 1, 2e9 + 0.5, false}}}, 1, 0, 2);
    assert_elbow(&a, (fw_pose){{{SLIDE, 1, -0.5, false}}}, 1, 0, 6);
    assert_elbow(&a, (fw_pose){{{SLIDE, 1, 2.5, true}}}, 1, 0, 8);
    assert_elbow(&a, (fw_pose){{{SLIDE, 1, -0.5, true}}}, 1, 0, 0);
    a.figure.animation_count = 0;
    assert_elbow(&a, (fw_pose){{{SLIDE, 1, 0.5, false}}}, 1, 0, 0);
}

TEST(blends_heed_the_ratio_of_their_weights_and_turn_the_short_way)
{
    arm a;
    build(&a);
    assert_elbow(&a, (fw_pose){{{TURN, 1, 2, true}}}, 0, 1, 0);
    assert_elbow(&a, (fw_pose){{{FLIPPED_TURN, 1, 1, true}}}, HALF_ROOT, HALF_ROOT, 0);
    assert_elbow(&a, (fw_pose){{{TURN, 1, 2, true}, {FLIPPED_TURN, 1, 2, true}}}, 0, 1, 0);
    assert_elbow(&a, (fw_pose){{{SLIDE, 7, 2, true}, {99, 0, NAN, true}, {TURN, 7, 2, true}}},
                 HALF_ROOT, HALF_ROOT, 4);
    assert_elbow(&a, (fw_pose){{{SLIDE, 30, 2, true}, {SLIDE, 10, 0, true}}}, 1, 0, 6);
}

TEST(a_bad_pose_is_refused)
{
    arm a;
    build(&a);
    const fw_blend bad[] = {
        {3, 1, 0, false}, {0, -1, 0, false}, {0, NAN, 0, false}, {0, 1, INFINITY, false}};
    for (size_t i = 0; i < COUNT(bad); i++) {
        fw_error error;
        fw_matrix joints[2];
        assert_int_equal(fw_figure_pose(&a.figure, &(fw_pose){{bad[i]}}, joints, &error),
                         FW_ERROR_INVALID_ARGUMENT);
        assert_contains(error.message, i ? "weight" : "has only 3");
    }
}

static void assert_refused(arm *a, fw_result expected, const char *cause)
{
    fw_error error;
    assert_int_equal(fw_figure_check(&a->figure, &error), expected);
    assert_contains(error.message, cause);
    build(a);
}

TEST(a_check_names_the_fault)
{
    arm a;
    build(&a);
    assert_ok(fw_figure_check(&a.figure, NULL));
    a.joints[0].parent = 1;
    assert_refused(&a, FW_ERROR_INVALID_ARGUMENT, "joint 0 of the figure has a parent");
    a.joints[1].unbind.rows[2][3] = NAN;
    assert_refused(&a, FW_ERROR_INVALID_ARGUMENT, "joint 1 of the figure has an `unbind`");
    a.weights[2].weights[0] = 54;
    assert_refused(&a, FW_ERROR_INVALID_ARGUMENT, "vertex 2 of the figure add up to 254");
    a.weights[1].joints[3] = 2;
    assert_refused(&a, FW_ERROR_INVALID_ARGUMENT, "follows joint 2");
    a.frames[TURN][1][1].rotation[3] = 0;
    assert_refused(&a, FW_ERROR_INVALID_ARGUMENT, "length is not 1, for joint 1 in frame 1");
    a.animations[2].frame_count = 0;
    assert_refused(&a, FW_ERROR_INVALID_ARGUMENT, "animation 2 of the figure has no frames");
    a.animations[2].frame_count = UINT32_MAX;
    assert_refused(&a, FW_ERROR_LIMIT, "frames times its joints");
    a.figure.joint_count = FW_MAX_JOINTS + 1;
    assert_refused(&a, FW_ERROR_LIMIT, "257 joints");
    a.figure.vertex_joints = NULL;
    assert_refused(&a, FW_ERROR_INVALID_ARGUMENT, "`vertex_joints`");
}

TEST(parts_are_found_by_name)
{
    arm a;
    build(&a);
    uint32_t found;
    assert_true(fw_figure_find_animation(&a.figure, "turn", &found) && found == TURN);
    assert_true(!fw_figure_find_animation(&a.figure, "lower", &found) && found == 0);
    assert_true(fw_figure_find_joint(&a.figure, "lower", &found) && found == 1);
    assert_true(!fw_figure_find_joint(&a.figure, "turn", &found) && found == 0);
}

TEST(playing_fades_over_to_an_animation_within_a_fifth_of_a_second)
{
    arm a;
    build(&a);
    fw_pose pose = {0};
    fw_pose_play(&pose, SLIDE, 2, false, 0.25);
    assert_elbow(&a, pose, 1, 0, 2);
    fw_pose_play(&pose, TURN, 0, false, 0.1);
    assert_elbow(&a, pose, 1, 0, 2.4 / 2);
    fw_pose_play(&pose, TURN, 0, false, 0.11);
    assert_elbow(&a, pose, 1, 0, 0);
}

TEST(any_sequence_of_animations_keeps_the_weights_whole_and_changes_them_gently)
{
    uint64_t dice = 5;
    fw_pose pose = {0};
    double last[3] = {1, 0, 0};
    fw_pose_play(&pose, 0, 1, false, 0);
    for (uint32_t frame = 0, animation = 0; frame < 5000; frame++) {
        animation = random_below(&dice, 6) ? animation : (uint32_t)random_below(&dice, 3);
        fw_pose_play(&pose, animation, 1, false, 0.01);
        double weights[3] = {0};
        for (size_t i = 0; i < FW_MAX_BLEND; i++)
            weights[pose.blends[i].animation] += pose.blends[i].weight;
        assert_near(weights[0] + weights[1] + weights[2], 1, 1e-5);
        for (size_t i = 0; i < 3; i++)
            assert_near(weights[i], last[i], 0.0501);
        memcpy(last, weights, sizeof last);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_animation_repeats_or_holds_its_ends),
        cmocka_unit_test(blends_heed_the_ratio_of_their_weights_and_turn_the_short_way),
        cmocka_unit_test(a_bad_pose_is_refused),
        cmocka_unit_test(a_check_names_the_fault),
        cmocka_unit_test(parts_are_found_by_name),
        cmocka_unit_test(playing_fades_over_to_an_animation_within_a_fifth_of_a_second),
        cmocka_unit_test(
            any_sequence_of_animations_keeps_the_weights_whole_and_changes_them_gently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
