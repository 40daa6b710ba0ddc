#include "hud.h"

#include "scene.h"

#define CHAT_SECONDS 12
#define SLOT_WIDTH 30

static void draw_gauge(canvas *c, double x, double y, double width, double share, uint32_t color)
{
    canvas_box(c, x - 1, y - 1, width + 2, 6, 0x000000a0);
    canvas_box(c, x, y, width * fmin(share, 1), 4, color);
}

static void draw_items(canvas *c, const settler *s, const pack *items, double y)
{
    for (int i = 0; i < s->level.item_count; i++) {
        uint16_t block = FW_AIR;
        fw_world_find_block(s->world, s->level.items[i].name, &block);
        const uint8_t *rgb = fw_world_registry(s->world)->types[block].colors[0];
        const uint32_t color = (uint32_t)rgb[0] << 24 | (uint32_t)(rgb[1] << 16 | rgb[2] << 8);
        const double x = c->width / 2 + (i - s->level.item_count / 2.0) * SLOT_WIDTH;
        canvas_box(c, x + 1, y, 28, 28, i == s->item ? 0xffffffe0 : 0x000000a0);
        canvas_box(c, x + 3, y + 2, 24, 24, color | (items->counts[i] ? 0xffU : 0x50U));
        canvas_text(c, x + 25, y + 16, 1, "%d", items->counts[i]);
    }
}

static void draw_belongings(canvas *c, const settler *s)
{
    const double middle = c->width / 2, top = c->height - 32;
    const item_kind *item = &s->level.items[s->item];
    draw_items(c, s, &s->pack, top);
    draw_gauge(c, middle - 133, top - 8, 130, (double)s->vitals.health / s->level.fighters->health,
               0xe04848ff);
    draw_gauge(c, middle + 3, top - 8, 130, (double)s->vitals.energy / FULL_ENERGY, 0x48a0f0ff);
    if (item->made)
        canvas_text(c, middle, top - 21, 0.5, "%s (C makes %d from %d %s)", item->name, item->made,
                    item->cost, s->level.items[item->material].name);
    else
        canvas_text(c, middle, top - 21, 0.5, "%s", item->name);

    pack chest;
    if (s->aimed_at.kind == FW_HIT_BLOCK && read_chest(s->world, s->aimed_at.place, &chest)) {
        canvas_text(c, middle, top - 72, 0.5, "In the chest (Q stores, E takes)");
        draw_items(c, s, &chest, top - 59);
    }
}

static void draw_names(canvas *c, const settler *s, const fw_camera *camera)
{
    size_t count;
    const fw_player *players = fw_client_players(s->client, &count);
    for (const fw_player *p = players + 1; p < players + count; p++) {
        double x, y;
        if (fw_camera_project(camera, raised(p->mover.position, 2), &x, &y))
            canvas_text(c, x / c->dot, y / c->dot - LINE_HEIGHT, 0.5, "%s", p->name);
    }
}

static void draw_chat(canvas *c, const settler *s, const controls *input)
{
    const double bottom = c->height - 120;
    if (input->typing)
        canvas_text(c, 6, bottom + LINE_HEIGHT, 0, "> %s_", input->draft);
    for (int i = 0; i < CHAT_LINES; i++)
        if (*s->chat[i].text && (input->typing || s->chat[i].age < CHAT_SECONDS))
            canvas_text(c, 6, bottom - i * LINE_HEIGHT, 0, "%s", s->chat[i].text);
}

void hud_draw(canvas *c, const settler *s, const controls *input, const fw_camera *camera)
{
    const fw_client_stats stats = fw_client_statistics(s->client);
    fw_clock now;
    canvas_begin(c, camera->width, camera->height);
    if (s->self && fw_client_clock(s->client, &now)) {
        if (((const actor *)s->self->attachment)->flash > 0)
            canvas_box(c, 0, 0, c->width, c->height, 0xff000040);
        canvas_box(c, c->width / 2 - 1, c->height / 2 - 1, 2, 2, 0xffffffff);
        canvas_text(c, c->width - 6, 6, 1, "Day %u, %02d:%02d", now.day + 1, (int)now.hour,
                    (int)(now.hour * 6) % 6 * 10);
        if (now.day == 0 && !is_night(now.hour)) {
            canvas_text(c, 6, 6, 0, "Gather wood, and build and light a shelter before dark.");
            canvas_text(c, 6, 18, 0, "Left button: gather or strike. Right: build or open.");
            canvas_text(c, 6, 30, 0, "1 to 9: item. F: shoot. Enter: chat. Escape: quit.");
        }
        draw_names(c, s, camera);
        draw_belongings(c, s);
        draw_chat(c, s, input);
    }
    if (!stats.playing)
        canvas_text(c, c->width / 2, c->height / 3, 0.5, "%s",
                    stats.interruption ? stats.interruption : "Joining...");
    else if (stats.save_failing)
        canvas_text(c, c->width / 2, c->height / 3, 0.5, "The host cannot save the game");
    canvas_end(c);
}
