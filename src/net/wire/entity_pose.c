#include "net/wire/entity_pose.h"

enum { STANCE_SHIFT = 11, CROUCHES = 1 << 14, HAS_PITCH = 1 << 15, PITCH_SHIFT = 16 };

void fwi_anchor_write(fw_vec3 anchor, fwi_writer *out)
{
    fwi_put_signed(out, (int64_t)anchor.x);
    fwi_put_signed(out, (int64_t)anchor.y);
    fwi_put_signed(out, (int64_t)anchor.z);
}

static fw_vec3 read_whole_numbers(double most, fwi_reader *in)
{
    const int64_t x = fwi_get_signed(in, (int64_t)most);
    const int64_t y = fwi_get_signed(in, (int64_t)most);
    return (fw_vec3){(double)x, (double)y, (double)fwi_get_signed(in, (int64_t)most)};
}

fw_vec3 fwi_anchor_read(fwi_reader *in)
{
    return read_whole_numbers(FW_MAX_COORDINATE, in);
}

static uint32_t angle_steps(double degrees)
{
    degrees = fabs(degrees) < 1e9 ? degrees : fmod(degrees, 360);
    return (uint32_t)(fwi_floor(degrees * (FWI_ANGLE_STEPS / 360.0) + 0.5) & (FWI_ANGLE_STEPS - 1));
}

uint32_t fwi_look_pack(const fwi_entity_pose *pose)
{
    const uint32_t pitch = angle_steps(pose->pitch);
    return angle_steps(pose->yaw) | (uint32_t)pose->stance << STANCE_SHIFT |
           (pose->crouching ? CROUCHES : 0) | (pitch ? HAS_PITCH : 0) | pitch << PITCH_SHIFT;
}

static uint8_t *pack_units(double metres, uint8_t *out)
{
    const int64_t units = fwi_floor(metres * FWI_ENTITY_UNITS + 0.5);
    return fwi_count_pack(units < 0 ? ~((uint64_t)units << 1) : (uint64_t)units << 1, out);
}

uint8_t *fwi_rounded_pose_pack(fw_vec3 position, uint32_t look, fw_vec3 anchor, uint8_t *out)
{
    out = pack_units(position.x - anchor.x, out);
    out = pack_units(position.y - anchor.y, out);
    out = pack_units(position.z - anchor.z, out);
    for (int i = 0; i < (look & HAS_PITCH ? 4 : 2); i++)
        *out++ = (uint8_t)(look >> 8 * i);
    return out;
}

void fwi_vec3_write(fw_vec3 a, fwi_writer *out)
{
    fwi_put_double(out, a.x);
    fwi_put_double(out, a.y);
    fwi_put_double(out, a.z);
}

fw_vec3 fwi_vec3_read(double low, double high, fwi_reader *in)
{
    double a[3];
    for (int k = 0; k < 3; k++) {
        a[k] = fwi_get_double(in);
        in->failed |= !(a[k] >= low && a[k] <= high);
    }
    return (fw_vec3){a[0], a[1], a[2]};
}

void fwi_entity_pose_write(const fwi_entity_pose *pose, bool exact, fw_vec3 anchor, fwi_writer *out)
{
    if (exact) {
        fwi_vec3_write(pose->position, out);
        fwi_put_double(out, pose->yaw);
        fwi_put_double(out, pose->pitch);
        return;
    }
    uint8_t bytes[FWI_MAX_ROUNDED_POSE_BYTES];
    const uint8_t *end = fwi_rounded_pose_pack(pose->position, fwi_look_pack(pose), anchor, bytes);
    fwi_put_bytes(out, bytes, (size_t)(end - bytes));
}

fwi_entity_pose fwi_entity_pose_read(bool exact, fw_vec3 anchor, fwi_reader *in)
{
    fwi_entity_pose pose = {0};
    if (exact) {
        pose.position = fwi_vec3_read(-FW_MAX_COORDINATE, FW_MAX_COORDINATE, in);
        pose.yaw = fwi_get_double(in);
        pose.pitch = fwi_get_double(in);
        in->failed |=
            !(fabs(pose.yaw) <= FW_MAX_COORDINATE && fabs(pose.pitch) <= FW_MAX_COORDINATE);
        return pose;
    }
    const fw_vec3 units = read_whole_numbers((2 * FW_MAX_COORDINATE + 1) * FWI_ENTITY_UNITS, in);
    const uint32_t look = (uint32_t)fwi_get_fixed(in, 2);
    const uint32_t pitch = look & HAS_PITCH ? (uint32_t)fwi_get_fixed(in, 2) : 0;
    pose.position = fwi_along(anchor, units, 1.0 / FWI_ENTITY_UNITS);
    pose.yaw = (look % FWI_ANGLE_STEPS) * (360.0 / FWI_ANGLE_STEPS);
    pose.pitch = pitch % FWI_ANGLE_STEPS * (360.0 / FWI_ANGLE_STEPS);
    pose.pitch -= pose.pitch > 180 ? 360 : 0;
    pose.stance = (fw_stance)(look >> STANCE_SHIFT & 7);
    pose.crouching = look & CROUCHES;
    in->failed |= pose.stance > FW_STANCE_FLYING || !fwi_in_range(pose.position);
    return pose;
}
