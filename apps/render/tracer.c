#include "render/tracer.h"

#include "common/clock.h"
#include "common/files.h"

static void name_thread(const tracer *t, uint32_t number)
{
    char name[32] = "main";
    if (number > 0)
        (void)snprintf(name, sizeof name, "worker %u", number);
    if (t->trace.file)
        (void)fprintf(t->trace.file,
                      "%s\n{\"ph\":\"M\",\"pid\":1,\"tid\":%u,\"name\":\"thread_name\","
                      "\"args\":{\"name\":\"%s\"}}",
                      number > 0 ? "," : "{\"traceEvents\":[", number + 1, name);
}

bool tracer_open(tracer *t, const char *path, fw_error *error)
{
    *t = (tracer){.start = clock_ms(), .threads = {pthread_self()}, .sums.thread_count = 1};
    t->open = pthread_mutex_init(&t->mutex, NULL) == 0;
    if (!t->open)
        return REFUSE(error, "cannot make a lock for the profiler");
    if (path && !atomic_file_open(&t->trace, path, error))
        return false;
    name_thread(t, 0);
    return true;
}

bool tracer_close(tracer *t, fw_error *error)
{
    if (t->open)
        pthread_mutex_destroy(&t->mutex);
    t->open = false;
    if (!t->trace.file)
        return true;
    (void)fputs("\n]}\n", t->trace.file);
    return atomic_file_finish(&t->trace, error);
}

uint64_t tracer_begin(void *user, const char *zone)
{
    (void)zone;
    return (uint64_t)((clock_ms() - ((const tracer *)user)->start) * 1e6);
}

/* Once the table is full, further threads share its last entry. */
static uint32_t number_of_thread(tracer *t)
{
    uint32_t n = 0;
    while (n < t->sums.thread_count && !pthread_equal(t->threads[n], pthread_self()))
        n++;
    n -= n == MOST_TRACED_THREADS;
    if (n == t->sums.thread_count)
        name_thread(t, t->sums.thread_count++);
    t->threads[n] = pthread_self();
    return n;
}

void tracer_end(void *user, const char *zone, uint64_t begun)
{
    tracer *t = user;
    const double ms = (double)(tracer_begin(t, zone) - begun) / 1e6;
    pthread_mutex_lock(&t->mutex);
    zone_sums *sums = &t->sums;
    uint32_t n = 0;
    while (n + 1 < MOST_ZONES && sums->names[n] && strcmp(sums->names[n], zone) != 0)
        n++;
    const uint32_t thread = number_of_thread(t);
    sums->names[n] = zone;
    sums->zone_ms[n] += ms;
    sums->thread_ms[thread] += is_job(zone) ? ms : 0;
    if (t->trace.file)
        (void)fprintf(
            t->trace.file,
            ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"name\":\"%s\",\"ts\":%.3f,\"dur\":%.3f}",
            thread + 1, zone, (double)begun / 1e3, ms * 1e3);
    pthread_mutex_unlock(&t->mutex);
}

void tracer_restart(tracer *t)
{
    pthread_mutex_lock(&t->mutex);
    t->sums = (zone_sums){.thread_count = 1};
    pthread_mutex_unlock(&t->mutex);
}

zone_sums tracer_take_sums(tracer *t)
{
    pthread_mutex_lock(&t->mutex);
    const zone_sums sums = t->sums;
    memset(t->sums.zone_ms, 0, sizeof sums.zone_ms);
    memset(t->sums.thread_ms, 0, sizeof sums.thread_ms);
    pthread_mutex_unlock(&t->mutex);
    return sums;
}
