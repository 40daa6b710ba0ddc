#include "net/server/entities/stream_writer.h"

enum {
    PACKET_BYTES = 64, /* of encryption, ENet, UDP and IP */
    LONGEST_COUNT = 10,
    DATAGRAM_ROOM = FW_MAX_DATAGRAM - 32
};

static void send_datagram(fwi_entity_writer *writer)
{
    if (writer->datagram_size == 0)
        return;
    fwi_link_send(writer->link, FWI_PACKET_ENTITY_DATAGRAM, writer->datagram,
                  writer->datagram_size);
    writer->sent_bytes += writer->datagram_size + PACKET_BYTES;
    writer->datagram_size = 0;
}

void fwi_entity_write_pose(fwi_entity_writer *writer, const fwi_entity_slot *slot)
{
    if (writer->datagram_size + LONGEST_COUNT + FWI_MAX_ROUNDED_POSE_BYTES > DATAGRAM_ROOM)
        send_datagram(writer);
    if (writer->datagram_size == 0) { /* the buffer has room, so this writer never allocates */
        fwi_writer head = {.buffer = {writer->datagram, sizeof writer->datagram}};
        fwi_put_count(&head, writer->tick);
        fwi_anchor_write(writer->anchor, &head);
        writer->datagram_size = head.size;
        writer->last_posed = 0;
    }
    uint8_t *out = writer->datagram + writer->datagram_size;
    out = fwi_count_pack(slot->id - writer->last_posed, out);
    out = fwi_rounded_pose_pack(slot->position, slot->look, writer->anchor, out);
    writer->datagram_size = (size_t)(out - writer->datagram);
    writer->last_posed = slot->id;
}

static void write_length(double metres, fwi_writer *out)
{
    fwi_put_count(out, (uint64_t)ceil(metres * FWI_SIZE_UNITS));
}

static void write_kind_and_shape(const fwi_entity *entity, fwi_writer *out)
{
    fwi_put_count(out, entity->kind);
    fwi_put_count(out, entity->solid ? FWI_SOLID_BOX : entity->motion);
    if (entity->solid) {
        fwi_vec3_write(entity->size, out);
        return;
    }
    write_length(entity->size.x, out);
    write_length(entity->size.y, out);
    write_length(entity->motion == FW_ENTITY_MOVER
                     ? fw_mover_height(&entity->gait, &(fw_mover){.crouching = true})
                     : entity->size.z,
                 out);
}

static void write_pose_at(const fwi_entity_writer *writer, uint64_t tick,
                          const fwi_entity_pose *pose, bool exact)
{
    fwi_put_count(writer->changes,
                  (uint64_t)fwi_min((double)(writer->tick - tick), FWI_MAX_POSE_AGE));
    fwi_entity_pose_write(pose, exact, writer->anchor, writer->changes);
}

void fwi_entity_write_change(fwi_entity_writer *writer, fw_entity_id id, const fwi_entity *entity,
                             unsigned parts)
{
    fwi_writer *out = writer->changes;
    const bool exact = parts & FWI_CHANGE_POSE && entity->motion == FW_ENTITY_BY_HAND;
    fwi_put_count(out, parts | (exact ? FWI_CHANGE_EXACT : 0));
    fwi_put_signed(out, (int64_t)id - (int64_t)writer->last_changed);
    writer->last_changed = id;
    if (parts == FWI_CHANGE_LEAVE)
        return;
    const fwi_entity_pose pose = fwi_entity_pose_of(entity);
    if (parts & FWI_CHANGE_ENTER)
        write_kind_and_shape(entity, out);
    if (parts & FWI_CHANGE_ORIGIN) {
        fwi_entity_pose first = pose;
        first.position = entity->origin;
        write_pose_at(writer, entity->origin_tick, &first, exact);
    }
    if (parts & FWI_CHANGE_POSE)
        write_pose_at(writer, entity->gone ? entity->placed_tick : writer->tick, &pose, exact);
    if (parts & FWI_CHANGE_DATA) {
        fwi_put_count(out, entity->data.size);
        fwi_put_bytes(out, entity->data.bytes, entity->data.size);
    }
}

size_t fwi_entity_writer_finish(fwi_entity_writer *writer, fwi_update_queue *updates)
{
    send_datagram(writer);
    const fwi_writer *changes = writer->changes;
    if (changes->failed)
        fwi_update_fail(updates);
    if (changes->size == 0)
        return writer->sent_bytes;
    fwi_writer *item = fwi_update_add(updates, FWI_ITEM_ENTITIES);
    fwi_put_count(item, writer->tick);
    fwi_anchor_write(writer->anchor, item);
    fwi_put_bytes(item, changes->buffer.data, changes->size);
    fwi_put_count(item, 0);
    return writer->sent_bytes + changes->size + PACKET_BYTES;
}
