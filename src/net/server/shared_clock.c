#include "net/server/shared_clock.h"

#include "net/wire/clock.h"

#define CLOCK_KEY "farwood.clock"
#define RESEND_SECONDS 5

fw_result fwi_shared_clock_set(fwi_shared_clock *shared, const fw_clock *clock, fw_error *error)
{
    if (!clock)
        return FWI_NULL_HANDLE(error, "the clock");
    if (!fwi_clock_is_valid(clock))
        return FWI_FAIL(error, FW_ERROR_INVALID_ARGUMENT,
                        "the clock has the hour %g and a day of %g s; an hour is from 0 to 24, and "
                        "day_seconds is 0 or from 1 to 1e9",
                        clock->hour, clock->day_seconds);
    shared->clock = *clock;
    fwi_clock_advance(&shared->clock, 0);
    shared->is_kept = shared->is_unsent = shared->is_unstored = true;
    return FW_OK;
}

fw_result fwi_shared_clock_start(fwi_shared_clock *shared, const fw_storage *storage,
                                 const fw_server_desc *desc, fw_error *error)
{
    fw_result result = desc->clock ? fwi_shared_clock_set(shared, desc->clock, error) : FW_OK;
    if (result != FW_OK || !storage)
        return result;
    uint8_t bytes[32];
    fwi_reader in = {.bytes = bytes};
    fw_error cause;
    result = storage->get(storage->user, CLOCK_KEY, bytes, sizeof bytes, &in.left, &cause);
    if (result == FW_ERROR_NOT_FOUND)
        return FW_OK;
    if (result != FW_OK && result != FW_ERROR_FORMAT && result != FW_ERROR_LIMIT)
        return FWI_FAIL(error, result, "%s", cause.message);
    in.failed = result != FW_OK;
    const fw_clock saved = fwi_clock_read(&in);
    if (fwi_is_read_whole(&in)) {
        *shared = (fwi_shared_clock){.is_kept = true, .clock = saved};
    } else {
        fwi_explain(&cause, "the saved clock is damaged, and is ignored");
        fwi_warn(&desc->logger, &cause);
    }
    return FW_OK;
}

void fwi_shared_clock_pass_time(fwi_shared_clock *shared, double seconds)
{
    fwi_clock_advance(&shared->clock, seconds);
    shared->seconds_since_sent += seconds;
}

void fwi_shared_clock_send(const fwi_shared_clock *shared, fwi_session *session)
{
    if (shared->is_kept)
        fwi_clock_write(&shared->clock, fwi_update_add(&session->updates, FWI_ITEM_CLOCK));
}

void fwi_shared_clock_tick(fwi_shared_clock *shared, const fwi_sessions *sessions)
{
    const bool runs = shared->clock.day_seconds > 0;
    if (!shared->is_unsent && !(runs && shared->seconds_since_sent >= RESEND_SECONDS))
        return;
    shared->is_unsent = false;
    shared->seconds_since_sent = 0;
    FWI_EACH_PLAYER (sessions, session) {
        fwi_shared_clock_send(shared, session);
        fwi_update_set_urgent(&session->updates);
    }
}

fw_result fwi_shared_clock_store(fwi_shared_clock *shared, const fw_storage *storage,
                                 const fw_allocator *allocator, fw_error *error)
{
    if (!shared->is_unstored && shared->clock.day_seconds == 0)
        return FW_OK;
    fwi_writer out = {.allocator = allocator};
    fwi_clock_write(&shared->clock, &out);
    const fw_result result =
        out.failed ? FWI_NO_MEMORY(error, "the clock")
                   : storage->put(storage->user, CLOCK_KEY, out.buffer.data, out.size, error);
    fwi_writer_release(&out);
    shared->is_unstored = result != FW_OK;
    return result;
}
