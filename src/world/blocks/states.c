#include "world/blocks/states.h"

#include "base/error.h"
#include "base/memory.h"

static const char *const compass_values[] = {"north", "east", "south", "west"};
static const char *const torch_values[] = {"up", "north", "east", "south", "west"};
static const char *const half_values[] = {"bottom", "top", "double"};
static const char *const flag_values[] = {"false", "true"};
static const char *const hinge_values[] = {"left", "right"};
static const char *const axis_values[] = {"y", "x", "z"};
static const char *const level_values[] = {"8", "7", "6", "5", "4", "3", "2", "1"};

/* A key is recognised by the address of its name. */
static const char facing_key[] = "facing", half_key[] = "half", open_key[] = "open",
                  hinge_key[] = "hinge", axis_key[] = "axis", level_key[] = "level",
                  falling_key[] = "falling", waterlogged_key[] = "waterlogged";

#define FACING facing_key, compass_values, 4
#define HALF half_key, half_values, 2
#define WATERLOGGED waterlogged_key, flag_values, 2
static const fw_state_key keys_of_shapes[][FW_MAX_STATE_KEYS] = {
    [FW_BLOCK_SLAB] = {{half_key, half_values, 3}, {WATERLOGGED}},
    [FW_BLOCK_STAIRS] = {{FACING}, {HALF}, {WATERLOGGED}},
    [FW_BLOCK_FENCE] = {{WATERLOGGED}},
    [FW_BLOCK_PANE] = {{WATERLOGGED}},
    [FW_BLOCK_DOOR] =
        {{FACING}, {HALF}, {open_key, flag_values, 2}, {hinge_key, hinge_values, 2}, {WATERLOGGED}},
    [FW_BLOCK_LADDER] = {{FACING}, {WATERLOGGED}},
    [FW_BLOCK_TORCH] = {{facing_key, torch_values, 5}},
    [FW_BLOCK_LOG] = {{axis_key, axis_values, 3}},
    [FW_BLOCK_CUSTOM] = {{FACING}, {WATERLOGGED}},
    [FW_BLOCK_PLANT] = {{WATERLOGGED}}};
static const fw_state_key keys_of_liquids[FW_MAX_STATE_KEYS] = {
    {level_key, level_values, FW_SOURCE_LEVEL}, {falling_key, flag_values, 2}};
#undef FACING
#undef HALF
#undef WATERLOGGED

void fwi_state_keys_init(fw_block_type *type, fw_block_shape shape, bool liquid)
{
    const fw_state_key *keys = liquid ? keys_of_liquids : keys_of_shapes[shape];
    uint32_t count = 0, states = 1;
    for (; count < FW_MAX_STATE_KEYS && keys[count].name; count++)
        states *= keys[count].value_count;
    type->state_keys = keys;
    type->state_key_count = (uint8_t)count;
    type->state_count = (uint16_t)states;
}

void fwi_state_set_number(fw_block_type *type, uint32_t number)
{
    for (uint32_t k = 0; k < type->state_key_count; k++) {
        type->state_values[k] = (uint8_t)(number % type->state_keys[k].value_count);
        number /= type->state_keys[k].value_count;
    }
}

static uint32_t number_with(const fw_block_type *type, const uint8_t values[FW_MAX_STATE_KEYS])
{
    uint32_t number = 0;
    for (uint32_t k = type->state_key_count; k-- > 0;)
        number = number * type->state_keys[k].value_count + values[k];
    return number;
}

uint32_t fwi_state_number(const fw_block_type *type)
{
    return number_with(type, type->state_values);
}

static uint16_t block_with(const fw_block_type *type, const uint8_t values[FW_MAX_STATE_KEYS])
{
    const uint32_t number = number_with(type, values);
    return number ? (uint16_t)(type->first_state + number - 1) : type->base;
}

fwi_block_state fwi_state_of(const fw_block_type *type)
{
    fwi_block_state state = {.level = FW_SOURCE_LEVEL};
    for (uint32_t k = 0; k < type->state_key_count; k++) {
        const char *name = type->state_keys[k].name;
        const uint8_t value = type->state_values[k];
        if (type->state_keys[k].values == torch_values)
            state.facing = value ? (fwi_facing)(value - 1) : FWI_FACING_UP;
        else if (name == facing_key)
            state.facing = (fwi_facing)value;
        else if (name == half_key)
            state.half = (fwi_half)value;
        else if (name == axis_key)
            state.axis = (fwi_log_axis)value;
        else if (name == level_key)
            state.level = (uint8_t)(FW_SOURCE_LEVEL - value);
        state.open |= name == open_key && value;
        state.hinge_right |= name == hinge_key && value;
        state.falling |= name == falling_key && value;
        state.waterlogged |= name == waterlogged_key && value;
    }
    return state;
}

static uint32_t value_in(const fwi_block_state *state, const fw_state_key *key)
{
    if (key->values == torch_values)
        return state->facing == FWI_FACING_UP ? 0 : (uint32_t)state->facing + 1;
    const char *name = key->name;
    return name == facing_key    ? (uint32_t)state->facing
           : name == half_key    ? (uint32_t)state->half
           : name == axis_key    ? (uint32_t)state->axis
           : name == level_key   ? (uint32_t)(FW_SOURCE_LEVEL - state->level)
           : name == open_key    ? state->open
           : name == hinge_key   ? state->hinge_right
           : name == falling_key ? state->falling
                                 : state->waterlogged;
}

uint16_t fwi_state_block(const fw_block_type *type, fwi_block_state state)
{
    uint8_t values[FW_MAX_STATE_KEYS] = {0};
    for (uint32_t k = 0; k < type->state_key_count; k++) {
        const uint32_t value = value_in(&state, &type->state_keys[k]);
        values[k] = value < type->state_keys[k].value_count ? (uint8_t)value : 0;
    }
    return block_with(type, values);
}

static void append_text(char *out, size_t capacity, const char *separator, const char *text)
{
    const size_t used = strlen(out);
    (void)snprintf(out + used, capacity - used, "%s%s", separator, text);
}

void fwi_state_spell(const fw_block_type *type, char out[FW_MAX_FULL_BLOCK_NAME + 1])
{
    const size_t capacity = FW_MAX_FULL_BLOCK_NAME + 1;
    bool opened = false;
    (void)snprintf(out, capacity, "%s", type->name);
    for (uint32_t k = 0; k < type->state_key_count; k++) {
        if (type->state_values[k] == 0)
            continue;
        append_text(out, capacity, opened ? "," : "[", type->state_keys[k].name);
        append_text(out, capacity, "=", type->state_keys[k].values[type->state_values[k]]);
        opened = true;
    }
    append_text(out, capacity, "", opened ? "]" : "");
}

bool fwi_state_is_well_formed(const char *text)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_";
    for (char before = '['; *text == before; before = before == '=' ? ',' : '=') {
        const size_t length = strspn(text + 1, letters);
        text += length + 1;
        if (length == 0)
            return false;
        if (before == '=' && strcmp(text, "]") == 0)
            return true;
    }
    return false;
}

typedef struct state_word {
    const char *text;
    size_t length;
} state_word;

static bool word_is(state_word word, const char *text)
{
    return strlen(text) == word.length && memcmp(word.text, text, word.length) == 0;
}

static int shown_length(state_word word)
{
    return word.length < 40 ? (int)word.length : 40;
}

/* Returns the number of the key, or the count of keys if there is none of that name. */
static uint32_t find_state_key(const fw_block_type *type, state_word name)
{
    uint32_t k = 0;
    while (k < type->state_key_count && !word_is(name, type->state_keys[k].name))
        k++;
    return k;
}

static fw_result set_state_value(const fw_block_type *type, state_word name, state_word value,
                                 uint8_t values[FW_MAX_STATE_KEYS], fw_error *error)
{
    char known[96] = "";
    const uint32_t k = find_state_key(type, name);
    if (k == type->state_key_count) {
        for (uint32_t n = 0; n < k; n++)
            append_text(known, sizeof known, n ? ", " : "", type->state_keys[n].name);
        return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "%s has no state key \"%.*s\"; %s%s", type->name,
                        shown_length(name), name.text, k ? "its keys are " : "it has no states",
                        known);
    }
    const fw_state_key *key = &type->state_keys[k];
    for (uint32_t n = 0; n < key->value_count; n++) {
        if (word_is(value, key->values[n])) {
            values[k] = (uint8_t)n;
            return FW_OK;
        }
    }
    for (uint32_t n = 0; n < key->value_count; n++)
        append_text(known, sizeof known, n ? ", " : "", key->values[n]);
    return FWI_FAIL(error, FW_ERROR_NOT_FOUND, "%s has no state %s=%.*s; the values of %s are %s",
                    type->name, key->name, shown_length(value), value.text, key->name, known);
}

/* Moves `*text` past the word and the spaces around it. */
static state_word take_state_word(const char **text)
{
    const char *start = *text + strspn(*text, " ");
    const size_t length = strcspn(start, " =,[]");
    *text = start + length + strspn(start + length, " ");
    return (state_word){start, length};
}

fw_result fwi_state_parse(const fw_block_type *type, const char *text, uint16_t *out_block,
                          fw_error *error)
{
    uint8_t values[FW_MAX_STATE_KEYS];
    memcpy(values, type->state_values, sizeof values);
    fw_result result = FW_OK;
    uint32_t given = 0;
    const char *at = strcmp(text, "[]") == 0 ? text + 1 : text;
    bool whole = true;
    for (char before = '['; whole && *at == before; before = ',') {
        at++;
        const state_word name = take_state_word(&at);
        whole = *at == '=';
        at += whole;
        const state_word value = take_state_word(&at);
        const uint32_t bit = 1u << find_state_key(type, name);
        fw_error cause;
        fw_result step = whole ? set_state_value(type, name, value, values, &cause) : FW_OK;
        if (whole && step == FW_OK && given & bit)
            step = FWI_FAIL(&cause, FW_ERROR_NOT_FOUND, "the state of %s gives %.*s twice",
                            type->name, shown_length(name), name.text);
        given |= bit;
        if (step != FW_OK && result == FW_OK)
            result = FWI_FAIL(error, step, "%s", cause.message);
    }
    *out_block = block_with(type, values);
    if (whole && strcmp(at, "]") == 0)
        return result;
    return FWI_FAIL(error, FW_ERROR_NOT_FOUND,
                    "\"%.80s\" is not a state: write %s[key=value,key=value]", text, type->name);
}

const char *fw_block_state(const fw_registry *registry, uint16_t block, const char *key)
{
    const fw_block_type *type = fwi_block_type(registry, block);
    if (!type || !key)
        return NULL;
    const uint32_t k = find_state_key(type, (state_word){key, strlen(key)});
    return k < type->state_key_count ? type->state_keys[k].values[type->state_values[k]] : NULL;
}

fw_result fw_block_with_state(const fw_registry *registry, uint16_t block, const char *key,
                              const char *value, uint16_t *out_block, fw_error *error)
{
    *out_block = block;
    if (!registry || !key || !value)
        return FWI_NULL_HANDLE(error, !registry ? "the registry" : !key ? "the key" : "the value");
    const fw_block_type *type = fwi_block_type(registry, block);
    if (!type)
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT, "the world has no block with the id %u",
                        block);
    uint8_t values[FW_MAX_STATE_KEYS];
    memcpy(values, type->state_values, sizeof values);
    const fw_result result = set_state_value(type, (state_word){key, strlen(key)},
                                             (state_word){value, strlen(value)}, values, error);
    if (result == FW_OK)
        *out_block = block_with(type, values);
    return result;
}

uint16_t fw_liquid_block(const fw_registry *registry, uint16_t liquid, uint32_t level, bool falling)
{
    const fw_block_type *type = fwi_block_type(registry, liquid);
    if (!type || !type->liquid || level < 1 || level > FW_SOURCE_LEVEL)
        return FW_NO_BLOCK;
    const uint8_t values[FW_MAX_STATE_KEYS] = {(uint8_t)(FW_SOURCE_LEVEL - level), falling};
    return block_with(type, values);
}
