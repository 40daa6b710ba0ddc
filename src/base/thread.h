/* Threads, locks, semaphores and the clock: all that the core asks of the operating system. */
#ifndef FWI_THREAD_H
#define FWI_THREAD_H

#include <stdbool.h>
#include <stdint.h>

#include <pthread.h>

#ifdef __APPLE__
#include <dispatch/dispatch.h>
typedef dispatch_semaphore_t fwi_semaphore;
#else
#include <semaphore.h>
typedef sem_t fwi_semaphore;
#endif

typedef pthread_t fwi_thread;
typedef pthread_mutex_t fwi_mutex;

bool fwi_thread_start(fwi_thread *thread, void *(*run)(void *), void *argument);
void fwi_thread_join(fwi_thread thread);

/* Tells the scheduler that waking the current thread should not interrupt another. */
void fwi_thread_set_background(void);

bool fwi_mutex_init(fwi_mutex *mutex);
void fwi_mutex_destroy(fwi_mutex *mutex);
void fwi_mutex_lock(fwi_mutex *mutex);
void fwi_mutex_unlock(fwi_mutex *mutex);

bool fwi_semaphore_init(fwi_semaphore *semaphore);
void fwi_semaphore_destroy(fwi_semaphore *semaphore);
void fwi_semaphore_post(fwi_semaphore *semaphore); /* never blocks */
void fwi_semaphore_wait(fwi_semaphore *semaphore);

uint32_t fwi_core_count(void);
double fwi_clock_ms(void);

#endif
