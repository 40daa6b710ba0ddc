#include "commands.h"
#include "data_report.h"
#include "geography_report.h"
#include "listing.h"

#include <farwood/light.h>
#include <farwood/paths.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct question {
    const fw_world *world;
    const loaded_world *source;
    double numbers[6];
    bool above_ground[2]; /* for each place: its Y had a tilde */
    bool count_only, json, hits_plants, hits_liquids;
} question;

static bool find_height(const question *q, double x, double z, double *out, fw_error *error)
{
    *out = fw_world_height(q->world, x, z);
    if (isnan(*out) && atomic_load(&q->source->damaged))
        return REFUSE(error, "%s", q->source->damage.message);
    if (isnan(*out) && fmax(fabs(x), fabs(z)) <= FW_MAX_COORDINATE)
        return REFUSE(error, "out of memory for the land at %g, %g", x, z);
    if (isnan(*out))
        return REFUSE(error, "X and Z must be within %g m of the origin", FW_MAX_COORDINATE);
    return true;
}

static bool ask_height(const question *q, cJSON *report, fw_error *error)
{
    double height;
    if (!find_height(q, q->numbers[0], q->numbers[1], &height, error))
        return false;
    cJSON_AddNumberToObject(report, "height", height);
    return true;
}

static void report_block(const question *q, cJSON *report, uint16_t block)
{
    const fw_block_type *type = &fw_world_registry(q->world)->types[block];
    cJSON_AddStringToObject(report, "block", type->name);
    if (!q->json && type->state_key_count == 0)
        return;
    cJSON *state = cJSON_AddObjectToObject(report, "state");
    for (uint32_t k = 0; k < type->state_key_count; k++) {
        const fw_state_key *key = &type->state_keys[k];
        cJSON_AddStringToObject(state, key->name, key->values[type->state_values[k]]);
    }
}

/* The block that holds the place of three numbers. */
static bool find_place(const double *n, fw_block_place *out, fw_error *error)
{
    if (fmax(fabs(n[0]), fabs(n[2])) > FW_MAX_COORDINATE || fabs(n[1]) > FW_MAX_HEIGHT)
        return REFUSE(error, "X and Z must be within %g m of the origin, and Y within %.0f m",
                      FW_MAX_COORDINATE, FW_MAX_HEIGHT);
    *out = (fw_block_place){(int32_t)floor(n[0]), (int32_t)floor(n[1]), (int32_t)floor(n[2])};
    return true;
}

static bool ask_block(const question *q, cJSON *report, fw_error *error)
{
    fw_block_place place = {0};
    uint16_t id;
    if (!find_place(q->numbers, &place, error) ||
        fw_world_blocks(q->world, (fw_block_box){place, place}, &id, error) != FW_OK)
        return false;
    report_block(q, report, id);
    cJSON_AddBoolToObject(report, "solid", fw_world_registry(q->world)->types[id].solid);
    return true;
}

static bool ask_data(const question *q, cJSON *report, fw_error *error)
{
    fw_block_place place = {0};
    return find_place(q->numbers, &place, error) &&
           report_block_data(q->world, place, report, error);
}

static bool ask_data_in(const question *q, cJSON *report, fw_error *error)
{
    const double *n = q->numbers;
    const double low[] = {fmin(n[0], n[3]), fmin(n[1], n[4]), fmin(n[2], n[5])};
    const double high[] = {fmax(n[0], n[3]), fmax(n[1], n[4]), fmax(n[2], n[5])};
    fw_block_box box = {0};
    return find_place(low, &box.low, error) && find_place(high, &box.high, error) &&
           list_block_data(q->world, box, q->json, report, error);
}

static bool ask_light(const question *q, cJSON *report, fw_error *error)
{
    fw_block_place place;
    fw_light light;
    if (!find_place(q->numbers, &place, error) ||
        fw_world_lights(q->world, (fw_block_box){place, place}, &light, error) != FW_OK)
        return false;
    cJSON_AddNumberToObject(report, "sky", light.sky);
    report_vector(report, "light", (fw_vec3){light.color[0], light.color[1], light.color[2]});
    return true;
}

static fw_region region_of(const question *q)
{
    const double *n = q->numbers;
    return (fw_region){fmin(n[0], n[2]), fmin(n[1], n[3]), fmax(n[0], n[2]), fmax(n[1], n[3])};
}

static bool ask_trees(const question *q, cJSON *report, fw_error *error)
{
    if (!check_region_of_continents(q->world, region_of(q), error))
        return false;
    return q->count_only ? count_trees(q->world, region_of(q), report, error)
                         : list_trees(q->world, region_of(q), q->json, report, error);
}

static bool ask_sites(const question *q, cJSON *report, fw_error *error)
{
    return check_region_of_continents(q->world, region_of(q), error) &&
           list_sites(q->world, region_of(q), q->json, report, error);
}

static bool ask_water(const question *q, cJSON *report, fw_error *error)
{
    return report_water(q->world, q->numbers[0], q->numbers[1], report, error);
}

static bool ask_rivers(const question *q, cJSON *report, fw_error *error)
{
    return list_rivers(q->world, region_of(q), q->json, report, error);
}

/* `name` is NULL if the query failed, and the height there then tells why. */
static bool report_name(const question *q, cJSON *report, const char *key, const char *name,
                        fw_error *error)
{
    if (!name)
        return find_height(q, q->numbers[0], q->numbers[1], &(double){0}, error) &&
               REFUSE(error, "%s",
                      atomic_load(&q->source->damaged) ? q->source->damage.message
                                                       : "out of memory");
    cJSON_AddStringToObject(report, key, name);
    return true;
}

static bool ask_biome(const question *q, cJSON *report, fw_error *error)
{
    return report_name(q, report, "biome", fw_world_biome(q->world, q->numbers[0], q->numbers[1]),
                       error);
}

static bool ask_material(const question *q, cJSON *report, fw_error *error)
{
    if (fw_world_description(q->world)->ground == FW_GROUND_BLOCKS)
        return REFUSE(error, "only smooth ground has materials; ask for a block instead");
    return report_name(q, report, "material",
                       fw_world_material(q->world, q->numbers[0], q->numbers[1]), error);
}

static bool ask_ray(const question *q, cJSON *report, fw_error *error)
{
    const double *n = q->numbers;
    const fw_ray ray = {.origin = {n[0], n[1], n[2]},
                        .direction = {n[3], n[4], n[5]},
                        .hits_passable = q->hits_plants,
                        .hits_liquids = q->hits_liquids};
    fw_hit hit;
    if (fw_world_ray(q->world, &ray, &hit, error) != FW_OK)
        return false;
    cJSON_AddBoolToObject(report, "hit", hit.kind != FW_HIT_NONE);
    if (hit.kind == FW_HIT_NONE) {
        static const char *const keys[] = {"position", "normal", "distance", "kind"};
        for (size_t i = 0; i < COUNT(keys); i++)
            cJSON_AddNullToObject(report, keys[i]);
        return true;
    }
    report_vector(report, "position", hit.position);
    report_vector(report, "normal", hit.normal);
    cJSON_AddNumberToObject(report, "distance", hit.distance);
    static const char *const kinds[] = {"", "ground", "tree", "block", [FW_HIT_WATER] = "water"};
    cJSON_AddStringToObject(report, "kind", kinds[hit.kind]);
    if (hit.kind == FW_HIT_BLOCK) {
        report_block(q, report, hit.block);
        report_vector(report, "place", (fw_vec3){hit.place.x, hit.place.y, hit.place.z});
    }
    if (hit.kind == FW_HIT_TREE)
        report_id(report, "id", hit.tree);
    return true;
}

static void report_path(const fw_path *path, cJSON *report)
{
    static const char *const moves[] = {"walk", "jump", "drop", "climb", "swim", "fly"};
    const fw_path_status state = fw_path_state(path);
    cJSON_AddBoolToObject(report, "found", state == FW_PATH_FOUND);
    cJSON_AddStringToObject(report, "status",
                            state == FW_PATH_FOUND    ? "found"
                            : state == FW_PATH_NO_WAY ? "no_way"
                                                      : "gave_up");
    cJSON_AddNumberToObject(report, "length", fw_path_length(path));
    cJSON *places = cJSON_AddArrayToObject(report, "points");
    cJSON *kinds = cJSON_AddArrayToObject(report, "moves");
    size_t count;
    const fw_path_point *points = fw_path_points(path, &count);
    for (size_t n = 0; n < count; n++) {
        const fw_vec3 at = points[n].position;
        cJSON_AddItemToArray(
            places, cJSON_CreateDoubleArray((double[]){at.x + 0.0, at.y + 0.0, at.z + 0.0}, 3));
        if (n > 0)
            cJSON_AddItemToArray(kinds, cJSON_CreateString(moves[points[n].move]));
    }
}

static bool ask_path(const question *q, cJSON *report, fw_error *error)
{
    const double *n = q->numbers;
    const fw_path_desc desc = {.start = {n[0], n[1], n[2]}, .goal = {n[3], n[4], n[5]}};
    fw_collider *collider;
    fw_path *path = NULL;
    const bool searched = fw_collider_create(q->world, NULL, &collider, error) == FW_OK &&
                          fw_path_create(collider, &path, error) == FW_OK &&
                          fw_path_start(path, &desc, error) == FW_OK &&
                          fw_path_search(path, NULL, error) == FW_OK;
    if (searched)
        report_path(path, report);
    fw_path_destroy(path);
    fw_collider_destroy(collider);
    return searched;
}

static const struct kind {
    const char *name, *form;
    uint32_t count;
    uint32_t places; /* how many times its numbers begin with X Y Z */
    bool (*ask)(const question *, cJSON *, fw_error *);
} kinds[] = {{"height", "the numbers X Z", 2, 0, ask_height},
             {"block", "the numbers X Y Z", 3, 1, ask_block},
             {"data", "the numbers X Y Z", 3, 1, ask_data},
             {"data_in", "the numbers X0 Y0 Z0 X1 Y1 Z1", 6, 2, ask_data_in},
             {"light", "the numbers X Y Z", 3, 1, ask_light},
             {"trees", "the numbers X0 Z0 X1 Z1", 4, 0, ask_trees},
             {"sites", "the numbers X0 Z0 X1 Z1", 4, 0, ask_sites},
             {"water", "the numbers X Z", 2, 0, ask_water},
             {"rivers", "the numbers X0 Z0 X1 Z1", 4, 0, ask_rivers},
             {"biome", "the numbers X Z", 2, 0, ask_biome},
             {"material", "the numbers X Z", 2, 0, ask_material},
             {"ray", "the numbers X Y Z DX DY DZ", 6, 1, ask_ray},
             {"path", "the numbers X0 Y0 Z0 X1 Y1 Z1", 6, 2, ask_path}};

static status parse_question(const struct kind *kind, const char *const *words, question *q,
                             fw_error *error)
{
    for (uint32_t i = 0; i < kind->count; i++) {
        const char *word = words[i];
        if (i % 3 == 1 && i / 3 < kind->places && word[0] == '~') {
            q->above_ground[i / 3] = true;
            word = word[1] ? word + 1 : "0";
        }
        const status result = parse_numbers(word, kind->name, kind->form, &q->numbers[i], 1, error);
        if (result)
            return result;
    }
    return STATUS_DONE;
}

static bool add_ground_heights(question *q, fw_error *error)
{
    for (size_t i = 0; i < COUNT(q->above_ground); i++) {
        double *place = &q->numbers[3 * i], height = 0;
        if (q->above_ground[i] && !find_height(q, place[0], place[2], &height, error))
            return false;
        place[1] += height;
    }
    return true;
}

static const struct kind *find_kind(const arguments *args, uint32_t word)
{
    for (size_t i = 0; word < args->word_count && i < COUNT(kinds); i++)
        if (strcmp(args->words[word], kinds[i].name) == 0)
            return &kinds[i];
    return NULL;
}

status command_query(const arguments *args, cJSON *report, fw_error *error)
{
    const bool has_world = !find_kind(args, 0);
    const struct kind *kind = find_kind(args, has_world);
    const uint32_t first = has_world ? 2 : 1;
    if (!kind)
        return MISUSED(error, "query needs a question: height, block, data, data_in, light, trees, "
                              "sites, water, rivers, biome, material, ray or path");
    if (args->word_count != first + kind->count)
        return MISUSED(error, "%s needs %s", kind->name, kind->form);
    question q = {.count_only = args->values[OPTION_COUNT],
                  .json = args->values[OPTION_JSON],
                  .hits_plants = args->values[OPTION_PLANTS],
                  .hits_liquids = args->values[OPTION_LIQUIDS]};
    if ((q.hits_plants || q.hits_liquids) && kind->ask != ask_ray)
        return MISUSED(error, "--plants and --liquids go with ray");
    if (q.count_only && kind->ask != ask_trees)
        return MISUSED(error, "--count goes with trees");
    const status parsed = parse_question(kind, &args->words[first], &q, error);
    if (parsed)
        return parsed;

    loaded_world w;
    if (!open_world(&args->settings, has_world ? args->words[0] : DEFAULT_WORLD, TO_READ, &w,
                    error))
        return STATUS_FAILED;
    q.world = w.world;
    q.source = &w;
    const bool answered = add_ground_heights(&q, error) && kind->ask(&q, report, error);
    close_world(&w, answered);
    return answered ? STATUS_DONE : STATUS_FAILED;
}
