#include "viewer/input.h"

#include <math.h>

#define DEGREES_PER_PIXEL 0.12
#define KEY_DEGREES_PER_SECOND 80
#define STICK_DEGREES_PER_SECOND 160
#define DEAD_ZONE 0.2

/* SDL also announces the gamepads that were plugged in at the start. */
static void change_pads(input *in, const SDL_Event *event)
{
    if (in->pad && event->type == SDL_CONTROLLERDEVICEREMOVED &&
        SDL_GameControllerGetAttached(in->pad))
        return;
    SDL_GameControllerClose(in->pad);
    in->pad = event->type == SDL_CONTROLLERDEVICEADDED
                  ? SDL_GameControllerOpen(event->cdevice.which)
                  : NULL;
    for (int i = 0; !in->pad && i < SDL_NumJoysticks(); i++)
        in->pad = SDL_GameControllerOpen(i);
}

static const action button_actions[] = {[SDL_BUTTON_LEFT] = ACTION_TAKE,
                                        [SDL_BUTTON_MIDDLE] = ACTION_PICK,
                                        [SDL_BUTTON_RIGHT] = ACTION_ADD};

static action action_of(const input *in, const SDL_Event *event)
{
    /* The click that captures the pointer does nothing else. */
    const int clicked =
        event->type == SDL_MOUSEBUTTONDOWN && SDL_GetRelativeMouseMode() ? event->button.button : 0;
    if (clicked >= SDL_BUTTON_LEFT && clicked <= SDL_BUTTON_RIGHT)
        return button_actions[clicked];
    for (action which = 0; which < ACTIONS; which++)
        if (event->type == SDL_KEYDOWN
                ? !in->typing && event->key.keysym.scancode == in->preferences->keys[which]
                : event->type == SDL_CONTROLLERBUTTONDOWN &&
                      event->cbutton.button == action_infos[which].button)
            return which;
    return ACTIONS;
}

const char *input_pad_name(action which)
{
    static const char *const buttons[] = {"A",
                                          "B",
                                          "X",
                                          "Y",
                                          "Back",
                                          "Guide",
                                          "Start",
                                          "Left stick in",
                                          "Right stick in",
                                          "LB",
                                          "RB",
                                          "Pad up",
                                          "Pad down",
                                          "Pad left",
                                          "Pad right"};
    const SDL_GameControllerButton button = action_infos[which].button;
    if (button != SDL_CONTROLLER_BUTTON_INVALID)
        return buttons[button];
    return which <= ACTION_RIGHT ? "Left stick" : which <= ACTION_LOOK_RIGHT ? "Right stick" : "";
}

press input_handle(input *in, const SDL_Event *event)
{
    if (event->type == SDL_CONTROLLERDEVICEADDED || event->type == SDL_CONTROLLERDEVICEREMOVED)
        change_pads(in, event);
    /* Dragging works too, for displays that cannot capture the pointer. */
    if (event->type == SDL_MOUSEMOTION && (SDL_GetRelativeMouseMode() || event->motion.state)) {
        in->yaw += event->motion.xrel * DEGREES_PER_PIXEL;
        in->pitch -= event->motion.yrel * DEGREES_PER_PIXEL;
    }
    const bool key = event->type == SDL_KEYDOWN;
    const action asked = action_of(in, event);
    const int digit = key && !in->typing && asked == ACTIONS
                          ? (int)event->key.keysym.scancode - SDL_SCANCODE_1 + 1
                          : 0;
    return (press){asked, key && event->key.repeat,
                   (key ? event->key.keysym.mod : SDL_GetModState()) & KMOD_SHIFT,
                   digit >= 1 && digit <= 9 ? digit : 0};
}

bool input_is_held(const input *in, action which)
{
    for (int n = SDL_BUTTON_LEFT; n <= SDL_BUTTON_RIGHT; n++)
        if (button_actions[n] == which && SDL_GetRelativeMouseMode() &&
            SDL_GetMouseState(NULL, NULL) & 1u << (n - 1))
            return true;
    const SDL_GameControllerButton button = action_infos[which].button;
    return (!in->typing && SDL_GetKeyboardState(NULL)[in->preferences->keys[which]]) ||
           (in->pad && button != SDL_CONTROLLER_BUTTON_INVALID &&
            SDL_GameControllerGetButton(in->pad, button));
}

static double stick(const input *in, SDL_GameControllerAxis axis)
{
    const double tilt = in->pad ? SDL_GameControllerGetAxis(in->pad, axis) / 32767.0 : 0;
    return fabs(tilt) < DEAD_ZONE ? 0 : (tilt - copysign(DEAD_ZONE, tilt)) / (1 - DEAD_ZONE);
}

static double axis_of(const input *in, action more, action less, double tilt)
{
    return fmin(fmax(input_is_held(in, more) - input_is_held(in, less) + tilt, -1), 1);
}

intent input_read(input *in, double seconds)
{
    const preferences *p = in->preferences;
    const double keys = KEY_DEGREES_PER_SECOND * seconds,
                 sticks = STICK_DEGREES_PER_SECOND * seconds;
    const double yaw = in->yaw + stick(in, SDL_CONTROLLER_AXIS_RIGHTX) * sticks;
    const double pitch = in->pitch - stick(in, SDL_CONTROLLER_AXIS_RIGHTY) * sticks;
    in->yaw = in->pitch = 0;
    return (intent){
        .ahead = axis_of(in, ACTION_AHEAD, ACTION_BACK, -stick(in, SDL_CONTROLLER_AXIS_LEFTY)),
        .aside = axis_of(in, ACTION_RIGHT, ACTION_LEFT, stick(in, SDL_CONTROLLER_AXIS_LEFTX)),
        .rise = axis_of(in, ACTION_RISE, ACTION_SINK, 0),
        .yaw = yaw * p->sensitivity + axis_of(in, ACTION_LOOK_RIGHT, ACTION_LOOK_LEFT, 0) * keys,
        .pitch = pitch * p->sensitivity * (p->invert_y ? -1 : 1) +
                 axis_of(in, ACTION_LOOK_UP, ACTION_LOOK_DOWN, 0) * keys,
        .sink = input_is_held(in, ACTION_SINK),
        .hurry =
            input_is_held(in, ACTION_HURRY) || stick(in, SDL_CONTROLLER_AXIS_TRIGGERRIGHT) > 0};
}
