/* The block picker: pictures of all the world's types of block, which typing narrows down. */
#ifndef VIEWER_PICKER_H
#define VIEWER_PICKER_H

#include "viewer/hotbar.h"
#include "viewer/icon_cache.h"

/* Start from {0}. */
typedef struct picker {
    bool is_open;
    bool had_pointer; /* it was captured when the picker opened */
    hotbar *hotbar;
    char search[FW_MAX_BLOCK_NAME + 1];
    uint16_t found[FW_NO_BLOCK];
    int count;
    int chosen;    /* an index into `found` */
    int first_row; /* that is shown */
} picker;

/* It frees the pointer until it closes. The block that is taken goes to `h`. */
void picker_open(picker *p, hotbar *h);
void picker_close(picker *p);

/* While it is open it takes every key, and the wheel. True if it consumed the event. */
bool picker_handle(picker *p, const SDL_Event *event);

void picker_draw(picker *p, icon_cache *icons);

#endif
