#include "net/wire/event_queue.h"

#include "base/error.h"
#include "base/memory.h"
#include "net/wire/edit_fields.h"

enum { MAX_BYTES_BEFORE_FIRST_POLL = 2 << 20, MAX_UNPOLLED_BYTES = 64 << 20 };

static size_t aligned_size(size_t size)
{
    const size_t unit = _Alignof(max_align_t);
    return (size + unit - 1) / unit * unit;
}

static const void *append(uint8_t **end, const void *bytes, size_t size)
{
    uint8_t *copy = *end;
    if (bytes)
        memcpy(copy, bytes, size);
    *end += aligned_size(size);
    return size > 0 ? copy : NULL;
}

fwi_kept_event *fwi_event_keep(const fwi_event_queue *queue, const fw_event *event)
{
    const fw_entity *entity = &event->entity;
    const size_t data_size = event->edit.kind == FW_EDIT_DATA ? event->edit.data.size : 0;
    const size_t why_size = event->why ? strlen(event->why) + 1 : 0;
    fwi_edit_line line = fwi_edit_line_of(&event->edit);
    const size_t points_size = line.count * sizeof *line.points;
    const size_t material_size = line.material ? strlen(line.material) + 1 : 0;
    const size_t size = sizeof(fwi_kept_event) + aligned_size(event->message.size) +
                        aligned_size(points_size) + aligned_size(material_size) +
                        aligned_size(data_size) + aligned_size(why_size) +
                        aligned_size(entity->size) + aligned_size(entity->private_size);
    fwi_kept_event *kept = fwi_alloc(queue->allocator, size);
    if (!kept)
        return NULL;
    *kept = (fwi_kept_event){.size = size, .event = *event};
    fw_event *copy = &kept->event;
    uint8_t *end = kept->payload;
    copy->message.bytes = append(&end, event->message.bytes, event->message.size);
    if (event->edit.kind == FW_EDIT_DATA)
        copy->edit.data.bytes = append(&end, event->edit.data.bytes, data_size);
    line.points = append(&end, line.points, points_size);
    line.material = append(&end, line.material, material_size);
    fwi_edit_set_line(&copy->edit, line);
    copy->why = append(&end, event->why, why_size);
    copy->entity.data = append(&end, entity->data, entity->size);
    copy->entity.private_data = append(&end, entity->private_data, entity->private_size);
    if (event->kind == FW_EVENT_MESSAGE) /* so that even an empty one can be given to memcpy() */
        copy->message.bytes = kept->payload;
    return kept;
}

void fwi_event_release(const fwi_event_queue *queue, fwi_kept_event *kept)
{
    fwi_free(*queue->allocator, kept);
}

void fwi_events_push(fwi_event_queue *queue, fwi_kept_event *kept)
{
    if (queue->is_ignored) {
        fwi_event_release(queue, kept);
        return;
    }
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = kept;
    queue->newest = kept;
    queue->bytes += kept->size;
    queue->added++;
}

bool fwi_events_add(fwi_event_queue *queue, const fw_event *event)
{
    if (queue->is_ignored)
        return true;
    fwi_kept_event *kept = fwi_event_keep(queue, event);
    if (kept)
        fwi_events_push(queue, kept);
    return kept != NULL;
}

static fwi_kept_event *take_oldest(fwi_event_queue *queue)
{
    fwi_kept_event *kept = queue->oldest;
    if (kept) {
        queue->oldest = kept->next;
        queue->bytes -= kept->size;
        queue->removed++;
    }
    return kept;
}

static void drop_down_to(fwi_event_queue *queue, size_t bytes)
{
    while (queue->bytes > bytes)
        fwi_event_release(queue, take_oldest(queue));
}

void fwi_events_destroy(fwi_event_queue *queue)
{
    drop_down_to(queue, 0);
    fwi_event_release(queue, queue->taken);
}

bool fwi_events_poll(fwi_event_queue *queue, fw_event *out_event)
{
    queue->is_polled = true;
    queue->is_ignored = false;
    fwi_event_release(queue, queue->taken);
    queue->taken = take_oldest(queue);
    *out_event = queue->taken ? queue->taken->event : (fw_event){0};
    return queue->taken != NULL;
}

void fwi_events_keep_only(fwi_event_queue *queue, fw_event_kind kind)
{
    for (uint64_t left = queue->added - queue->removed; left > 0; left--) {
        fwi_kept_event *kept = take_oldest(queue);
        kept->next = NULL;
        if (kept->event.kind == kind)
            fwi_events_push(queue, kept);
        else
            fwi_event_release(queue, kept);
    }
}

void fwi_events_trim(fwi_event_queue *queue)
{
    if (!queue->is_polled && queue->bytes > MAX_BYTES_BEFORE_FIRST_POLL) {
        drop_down_to(queue, 0);
        queue->is_ignored = true;
    }
    if (queue->bytes > MAX_UNPOLLED_BYTES && !queue->is_overflowing) {
        fw_error warning;
        fwi_explain(&warning, "over %d MB of events were not polled, so the oldest are dropped",
                    MAX_UNPOLLED_BYTES >> 20);
        fwi_warn(queue->logger, &warning);
        queue->is_overflowing = true;
    }
    queue->is_overflowing &= queue->bytes > 0;
    drop_down_to(queue, MAX_UNPOLLED_BYTES);
}
