/* Threads, locks, semaphores and the clock: all that the core asks of the operating system. */
#ifndef FWI_THREAD_H
#define FWI_THREAD_H

#include "base/export.h"

#ifdef _WIN32
/* Room for Windows' own types, since the macros of windows.h would break other files. */
typedef struct fwi_thread {
    void *handle;
    void *(*run)(void *);
    void *argument;
} fwi_thread;
typedef struct fwi_mutex {
    void *room;
} fwi_mutex;
typedef struct fwi_condition {
    void *room;
} fwi_condition;
#else
#include <pthread.h>
typedef pthread_t fwi_thread;
typedef pthread_mutex_t fwi_mutex;
typedef pthread_cond_t fwi_condition;
#endif

#ifdef _WIN32
typedef void *fwi_semaphore;
#elif defined(__APPLE__)
#include <dispatch/dispatch.h>
typedef dispatch_semaphore_t fwi_semaphore;
#else
#include <semaphore.h>
typedef sem_t fwi_semaphore;
#endif

/* `thread` must stay where it is until it is joined. */
FWI_EXPORT bool fwi_thread_start(fwi_thread *thread, void *(*run)(void *), void *argument);
FWI_EXPORT void fwi_thread_join(fwi_thread thread);

/* Tells the scheduler that waking the current thread should not interrupt another. */
void fwi_thread_set_background(void);

FWI_EXPORT bool fwi_mutex_init(fwi_mutex *mutex);
FWI_EXPORT void fwi_mutex_destroy(fwi_mutex *mutex);
FWI_EXPORT void fwi_mutex_lock(fwi_mutex *mutex);
bool fwi_mutex_try_lock(fwi_mutex *mutex); /* false if any thread holds it, this one too */
FWI_EXPORT void fwi_mutex_unlock(fwi_mutex *mutex);

FWI_EXPORT bool fwi_condition_init(fwi_condition *condition);
FWI_EXPORT void fwi_condition_destroy(fwi_condition *condition);
FWI_EXPORT void fwi_condition_wait(fwi_condition *condition, fwi_mutex *mutex);
FWI_EXPORT void fwi_condition_wake_all(fwi_condition *condition);

bool fwi_semaphore_init(fwi_semaphore *semaphore);
void fwi_semaphore_destroy(fwi_semaphore *semaphore);
void fwi_semaphore_post(fwi_semaphore *semaphore); /* never blocks */
void fwi_semaphore_wait(fwi_semaphore *semaphore);

uint32_t fwi_core_count(void);
double fwi_clock_ms(void);

#endif
