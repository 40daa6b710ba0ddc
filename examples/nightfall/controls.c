#include "controls.h"

#include <SDL.h>

#define DEGREES_PER_PIXEL 0.1
#define REPEAT_SECONDS 0.4

static void set_typing(controls *c, bool typing)
{
    c->typing = typing;
    *c->draft = 0;
    if (typing)
        SDL_StartTextInput();
    else
        SDL_StopTextInput();
}

static void type_key(controls *c, settler *s, SDL_Scancode key)
{
    size_t length = strlen(c->draft);
    if (key == SDL_SCANCODE_BACKSPACE && length > 0) {
        while (--length > 0 && (c->draft[length] & 0xc0) == 0x80) /* a character's later bytes */
            continue;
        c->draft[length] = 0;
    }
    if (key == SDL_SCANCODE_RETURN)
        settler_say(s, c->draft);
    if (key == SDL_SCANCODE_RETURN || key == SDL_SCANCODE_ESCAPE)
        set_typing(c, false);
}

static void play_key(controls *c, settler *s, SDL_Scancode key)
{
    if (key >= SDL_SCANCODE_1 && (int)key < SDL_SCANCODE_1 + s->level.item_count)
        s->item = (int)key - SDL_SCANCODE_1;
    else if (key == SDL_SCANCODE_F)
        settler_order(s, MESSAGE_SHOOT);
    else if (key == SDL_SCANCODE_C)
        settler_order(s, MESSAGE_CRAFT);
    else if (key == SDL_SCANCODE_Q)
        settler_order(s, MESSAGE_STORE);
    else if (key == SDL_SCANCODE_E)
        settler_order(s, MESSAGE_TAKE);
    else if (key == SDL_SCANCODE_RETURN)
        set_typing(c, true);
}

static void press_buttons(controls *c, settler *s, Uint32 buttons)
{
    if (buttons & SDL_BUTTON_LMASK)
        settler_strike(s);
    else if (buttons & SDL_BUTTON_RMASK)
        settler_build(s);
    c->until_repeat = REPEAT_SECONDS;
}

static void handle(controls *c, settler *s, const SDL_Event *event)
{
    const int items = s->level.item_count;
    if (event->type == SDL_KEYDOWN)
        (c->typing ? type_key : play_key)(c, s, event->key.keysym.scancode);
    else if (event->type == SDL_TEXTINPUT && c->typing)
        SDL_utf8strlcpy(c->draft + strlen(c->draft), event->text.text,
                        sizeof c->draft - strlen(c->draft));
    else if (event->type == SDL_MOUSEBUTTONDOWN)
        press_buttons(c, s, SDL_BUTTON((Uint32)event->button.button));
    else if (event->type == SDL_MOUSEWHEEL)
        s->item = (s->item + items - event->wheel.y % items) % items;
}

static fw_mover_input read_walk(double yaw)
{
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    const int on = keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S];
    const int right = keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A];
    const fw_vec3 f = direction_of(yaw, 0);
    return (fw_mover_input){.move = {f.x * on - f.z * right, 0, f.z * on + f.x * right},
                            .jump = keys[SDL_SCANCODE_SPACE],
                            .sprint = keys[SDL_SCANCODE_LSHIFT],
                            .crouch = keys[SDL_SCANCODE_LCTRL]};
}

bool controls_read(controls *c, settler *s, double seconds)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        const bool escapes =
            event.type == SDL_KEYDOWN && event.key.keysym.scancode == SDL_SCANCODE_ESCAPE;
        if (event.type == SDL_QUIT || (escapes && !c->typing))
            return false;
        if (s->self)
            handle(c, s, &event);
    }
    int dx, dy;
    const Uint32 buttons = SDL_GetRelativeMouseState(&dx, &dy);
    s->input.yaw = fmod(s->input.yaw + dx * DEGREES_PER_PIXEL, 360);
    s->input.pitch = SDL_clamp(s->input.pitch - dy * DEGREES_PER_PIXEL, -89, 89);
    s->input.mover = c->typing ? (fw_mover_input){0} : read_walk(s->input.yaw);
    c->until_repeat -= seconds;
    if (s->self && buttons && c->until_repeat <= 0)
        press_buttons(c, s, buttons);
    return true;
}
