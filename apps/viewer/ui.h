/* The little of Dear ImGui that the viewer uses, for C. A widget returns whether it was changed. */
#ifndef UI_H
#define UI_H

#include <SDL.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

bool ui_open(SDL_Window *window, SDL_GLContext context);
void ui_close(void);

/* True if the event is the widgets' own. With the pointer captured, none of the mouse's is. */
bool ui_handle(const SDL_Event *event);
bool ui_is_typing(void);

void ui_begin_frame(void);
void ui_end_frame(void);

/* A column along the right edge, or a box in the middle. End either. */
void ui_begin_column(const char *name, float width);
void ui_begin_box(const char *name);
void ui_end(void);

bool ui_section(const char *name, bool open_at_first);
void ui_text(const char *text);
void ui_warning(const char *text);

/* At 0 right after the last, and else so many letters from the left. */
void ui_same_line(float letters);

bool ui_button(const char *name);
bool ui_checkbox(const char *name, bool *value);
bool ui_slider(const char *name, double *value, double min, double max, bool logarithmic);
bool ui_choice(const char *name, int *index, const char *const *choices, int count);

/* True on Enter. */
bool ui_line(const char *name, char *text, size_t capacity);

void ui_graph(const char *caption, const float *values, int count, int first, float most);
void ui_bar(const char *caption, double share);

/* A square as wide as the column. Places in it run from 0 to 1, and colours are 0xrrggbbaa. */
void ui_begin_square(void);
void ui_square_rectangle(const float corners[4], uint32_t color);
void ui_square_line(const float ends[4], uint32_t color);
void ui_end_square(void);
void ui_swatch(const char *name, uint32_t color);

#ifdef __cplusplus
}
#endif

#endif
