#include "base/thread.h"

#ifndef _WIN32

#include <errno.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

bool fwi_thread_start(fwi_thread *thread, void *(*run)(void *), void *argument)
{
    return pthread_create(thread, NULL, run, argument) == 0;
}

void fwi_thread_join(fwi_thread thread)
{
    pthread_join(thread, NULL);
}

bool fwi_mutex_init(fwi_mutex *mutex)
{
    return pthread_mutex_init(mutex, NULL) == 0;
}

bool fwi_mutex_try_lock(fwi_mutex *mutex)
{
    return pthread_mutex_trylock(mutex) == 0;
}

void fwi_mutex_destroy(fwi_mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

void fwi_mutex_lock(fwi_mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

void fwi_mutex_unlock(fwi_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

bool fwi_condition_init(fwi_condition *condition)
{
    return pthread_cond_init(condition, NULL) == 0;
}

void fwi_condition_destroy(fwi_condition *condition)
{
    pthread_cond_destroy(condition);
}

void fwi_condition_wait(fwi_condition *condition, fwi_mutex *mutex)
{
    pthread_cond_wait(condition, mutex);
}

void fwi_condition_wake_all(fwi_condition *condition)
{
    pthread_cond_broadcast(condition);
}

void fwi_thread_set_background(void)
{
#ifdef SCHED_BATCH
    /* Best effort. Without it, a woken worker often takes the core of the thread that woke it. */
    const struct sched_param priority = {0};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &priority);
#endif
}

#ifdef __APPLE__

bool fwi_semaphore_init(fwi_semaphore *semaphore)
{
    *semaphore = dispatch_semaphore_create(0);
    return *semaphore != NULL;
}

void fwi_semaphore_destroy(fwi_semaphore *semaphore)
{
    dispatch_release(*semaphore);
}

void fwi_semaphore_post(fwi_semaphore *semaphore)
{
    dispatch_semaphore_signal(*semaphore);
}

void fwi_semaphore_wait(fwi_semaphore *semaphore)
{
    dispatch_semaphore_wait(*semaphore, DISPATCH_TIME_FOREVER);
}

#else

bool fwi_semaphore_init(fwi_semaphore *semaphore)
{
    return sem_init(semaphore, 0, 0) == 0;
}

void fwi_semaphore_destroy(fwi_semaphore *semaphore)
{
    sem_destroy(semaphore);
}

void fwi_semaphore_post(fwi_semaphore *semaphore)
{
    sem_post(semaphore);
}

void fwi_semaphore_wait(fwi_semaphore *semaphore)
{
    while (sem_wait(semaphore) != 0 && errno == EINTR)
        continue;
}

#endif

uint32_t fwi_core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

double fwi_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

#endif
