/*
 * A C interface to the few parts of Dear ImGui that the viewer uses. A widget returns whether it
 * was changed, and colours are 0xrrggbbaa.
 */
#ifndef UI_H
#define UI_H

#include <SDL.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

bool ui_open(SDL_Window *window, SDL_GLContext context);
void ui_close(void);

/*
 * True if the widgets consume the event. They consume no mouse event while the pointer is captured.
 */
bool ui_handle(const SDL_Event *event);
bool ui_is_typing(void);

/* ui_end_frame() draws the widgets into the bound framebuffer. */
void ui_begin_frame(void);
void ui_end_frame(void);

/* The mouse passes through the first two panes, and the one at the top left is drawn first. */
typedef enum ui_place { UI_TOP_LEFT, UI_BOTTOM, UI_BOTTOM_LEFT, UI_RIGHT, UI_MIDDLE } ui_place;

/* `width` is measured in line heights; 0 fits the text. */
void ui_begin_pane(ui_place place, float width);
void ui_end_pane(void);

/* Returns `*open`, which a click on its heading changes. */
bool ui_section(const char *name, bool *open);

typedef enum ui_tone { UI_PLAIN, UI_QUIET, UI_WARNING } ui_tone;

/* Wrapped text. An empty text takes no room. */
__attribute__((format(printf, 2, 3))) void ui_text(ui_tone tone, const char *format, ...);

/* A row of a table, with tabs between its cells. All cells but the first are right-aligned. */
__attribute__((format(printf, 2, 3))) void ui_row(ui_tone tone, const char *format, ...);

/* A row of two cells, over a bar. */
void ui_bar(const char *name, const char *value, double share, uint32_t color);

/* Puts the next widget on the same line, at that share of the pane's width. */
void ui_beside(float share);

/* Greys out the widgets up to ui_end_group(), unless they are `usable`. */
void ui_begin_group(bool usable);
void ui_end_group(void);

/* A button fills the rest of its line. */
bool ui_button(const char *name);
bool ui_checkbox(const char *name, bool *value);
bool ui_slider(const char *name, double *value, double min, double max, bool logarithmic,
               const char *format);
bool ui_choice(const char *name, int *index, const char *const *choices, int count);

/* A text field. True when Enter is pressed. */
bool ui_line(const char *name, char *text, size_t capacity);

typedef enum ui_touch { UI_UNTOUCHED, UI_POINTED_AT, UI_CLICKED } ui_touch;

/*
 * Square `number` of a grid, with a GL texture or 0, and a short caption in its corner. A row
 * always fits the window. It counts as pointed at only while the pointer moves.
 */
ui_touch ui_tile(int number, int columns, uint32_t texture, bool is_lit, const char *caption);

/* Centred above the pane that was last drawn at UI_BOTTOM. */
void ui_label_bottom_pane(const char *text);

void ui_graph(const char *caption, const float *values, int count, int first, float most);
void ui_swatch(const char *name, uint32_t color);

/*
 * Between these two calls, shapes go into a square as wide as the pane. Otherwise they go over the
 * picture, under the panes. Coordinates run from 0 to 1, from the top left.
 */
void ui_begin_square(void);
void ui_end_square(void);
void ui_rectangle(const float corners[4], uint32_t color);
void ui_stroke(const float ends[4], uint32_t color);
void ui_dot(const float place[2], uint32_t color);
void ui_crosshair(void);

/* Centred above the place. */
void ui_label(const float place[2], const char *text);

#ifdef __cplusplus
}
#endif

#endif
