#include "viewer/picker.h"

#include "viewer/ui.h"

#include <string.h>

enum { COLUMNS = 12, ROWS = 5 };

/* Each word of the search must be somewhere in the name. */
static bool matches(const char *name, const char *search)
{
    for (const char *at = search; *(at += strspn(at, " "));) {
        char word[FW_MAX_BLOCK_NAME + 1] = "";
        const size_t length = strcspn(at, " ");
        memcpy(word, at, length);
        if (!strstr(name, word))
            return false;
        at += length;
    }
    return true;
}

/* The shortest name starts as the choice, so that Enter after "stone" does not take sandstone. */
static void find_blocks(picker *p)
{
    const fw_registry *registry = p->hotbar->registry;
    size_t shortest = SIZE_MAX;
    p->count = p->chosen = 0;
    for (uint32_t id = 0; id < registry->type_count; id++) {
        const char *name = registry->types[id].name;
        if (!is_block_to_build_with(registry, id) || !matches(name, p->search))
            continue;
        if (*p->search && strlen(name) < shortest) {
            shortest = strlen(name);
            p->chosen = p->count;
        }
        p->found[p->count++] = (uint16_t)id;
    }
}

static int clamped(int value, int low, int high)
{
    return value > high ? (high > low ? high : low) : value < low ? low : value;
}

static void scroll_to(picker *p, int row)
{
    p->first_row = clamped(row, 0, (p->count + COLUMNS - 1) / COLUMNS - ROWS);
}

static void move_choice(picker *p, int places)
{
    p->chosen = clamped(p->chosen + places, 0, p->count - 1);
    scroll_to(p, clamped(p->first_row, p->chosen / COLUMNS - ROWS + 1, p->chosen / COLUMNS));
}

void picker_open(picker *p, hotbar *h)
{
    p->is_open = true;
    p->had_pointer = SDL_GetRelativeMouseMode();
    p->hotbar = h;
    *p->search = '\0';
    p->first_row = 0;
    find_blocks(p);
    SDL_SetRelativeMouseMode(SDL_FALSE);
}

void picker_close(picker *p)
{
    if (p->is_open && p->had_pointer)
        SDL_SetRelativeMouseMode(SDL_TRUE);
    p->is_open = false;
}

static void take_chosen(picker *p)
{
    if (p->count == 0)
        return;
    hotbar_pick(p->hotbar, p->found[p->chosen]);
    picker_close(p);
}

/*
 * It reads keys and not text, since text input would start a frame late and lose the first letters.
 * Names are ASCII, so on a keyboard of another script a key gives its letter on a US one.
 */
static void type(picker *p, SDL_Keysym key)
{
    const size_t length = strlen(p->search);
    int letter = key.sym;
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_0 && letter != '_' &&
        letter != '-')
        letter = (unsigned char)*SDL_GetScancodeName(key.scancode);
    else if (letter > 127 && key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z)
        letter = 'a' + (int)key.scancode - SDL_SCANCODE_A;
    if (key.sym == SDLK_BACKSPACE && length > 0) {
        p->search[length - 1] = '\0';
    } else if (letter >= ' ' && letter < 127 && length < FW_MAX_BLOCK_NAME) {
        p->search[length] = (char)(SDL_isalnum(letter) ? letter : ' ');
        p->search[length + 1] = '\0';
    } else {
        return;
    }
    find_blocks(p);
    move_choice(p, 0);
}

static void press_key(picker *p, const SDL_KeyboardEvent *event)
{
    const SDL_Scancode key = event->keysym.scancode;
    if (key == SDL_SCANCODE_ESCAPE)
        picker_close(p);
    else if (key == SDL_SCANCODE_RETURN || key == SDL_SCANCODE_KP_ENTER)
        take_chosen(p);
    else if (key == SDL_SCANCODE_LEFT || key == SDL_SCANCODE_RIGHT)
        move_choice(p, key == SDL_SCANCODE_LEFT ? -1 : 1);
    else if (key == SDL_SCANCODE_UP || key == SDL_SCANCODE_DOWN)
        move_choice(p, key == SDL_SCANCODE_UP ? -COLUMNS : COLUMNS);
    else if (!event->repeat ||
             key == SDL_SCANCODE_BACKSPACE) /* the key that opened it may be held */
        type(p, event->keysym);
}

bool picker_handle(picker *p, const SDL_Event *event)
{
    const bool is_key = event->type == SDL_KEYDOWN;
    if (!p->is_open || (!is_key && event->type != SDL_MOUSEWHEEL))
        return false;
    if (is_key && event->key.keysym.scancode == p->hotbar->preferences->keys[ACTION_SCREENSHOT] &&
        event->key.keysym.sym > 127)
        return false;
    if (is_key)
        press_key(p, &event->key);
    else
        scroll_to(p, p->first_row - event->wheel.y);
    return true;
}

void picker_draw(picker *p, icon_cache *icons)
{
    const fw_registry *registry = p->hotbar->registry;
    ui_begin_pane(UI_MIDDLE, 0);
    ui_text(*p->search ? UI_PLAIN : UI_QUIET, "%s|", *p->search ? p->search : "Type to search ");
    bool clicked = false;
    for (int n = 0; n < ROWS * COLUMNS; n++) {
        const int at = p->first_row * COLUMNS + n;
        const uint32_t icon = at < p->count ? icon_cache_get(icons, registry, p->found[at]) : 0;
        const ui_touch touch = ui_tile(n, COLUMNS, icon, icon && at == p->chosen, "");
        if (icon && touch != UI_UNTOUCHED)
            p->chosen = at;
        clicked |= icon && touch == UI_CLICKED;
    }
    ui_text(UI_PLAIN, "%s",
            p->count ? registry->types[p->found[p->chosen]].name : "No block has such a name.");
    ui_text(UI_QUIET, "Click or Enter takes it. The wheel scrolls. Escape closes.");
    ui_end_pane();
    if (clicked)
        take_chosen(p);
}
