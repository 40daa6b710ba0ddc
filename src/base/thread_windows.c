#include "base/thread.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <limits.h>
#include <process.h>
#include <windows.h>

_Static_assert(sizeof(fwi_mutex) >= sizeof(SRWLOCK), "room for a lock");
_Static_assert(sizeof(fwi_condition) >= sizeof(CONDITION_VARIABLE), "room for a condition");

static unsigned __stdcall enter_thread(void *user)
{
    const fwi_thread *thread = user;
    thread->run(thread->argument);
    return 0;
}

bool fwi_thread_start(fwi_thread *thread, void *(*run)(void *), void *argument)
{
    *thread = (fwi_thread){.run = run, .argument = argument};
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, enter_thread, thread, 0, NULL);
    return thread->handle != NULL;
}

void fwi_thread_join(fwi_thread thread)
{
    WaitForSingleObject(thread.handle, INFINITE);
    CloseHandle(thread.handle);
}

void fwi_thread_set_background(void)
{
    SetThreadPriorityBoost(GetCurrentThread(), TRUE); /* TRUE turns it off */
}

bool fwi_mutex_init(fwi_mutex *mutex)
{
    InitializeSRWLock((void *)mutex);
    return true;
}

bool fwi_mutex_try_lock(fwi_mutex *mutex)
{
    return TryAcquireSRWLockExclusive((void *)mutex);
}

void fwi_mutex_destroy(fwi_mutex *mutex)
{
    (void)mutex;
}

void fwi_mutex_lock(fwi_mutex *mutex)
{
    AcquireSRWLockExclusive((void *)mutex);
}

void fwi_mutex_unlock(fwi_mutex *mutex)
{
    ReleaseSRWLockExclusive((void *)mutex);
}

bool fwi_condition_init(fwi_condition *condition)
{
    InitializeConditionVariable((void *)condition);
    return true;
}

void fwi_condition_destroy(fwi_condition *condition)
{
    (void)condition;
}

void fwi_condition_wait(fwi_condition *condition, fwi_mutex *mutex)
{
    SleepConditionVariableSRW((void *)condition, (void *)mutex, INFINITE, 0);
}

void fwi_condition_wake_all(fwi_condition *condition)
{
    WakeAllConditionVariable((void *)condition);
}

bool fwi_semaphore_init(fwi_semaphore *semaphore)
{
    *semaphore = CreateSemaphoreW(NULL, 0, LONG_MAX, NULL);
    return *semaphore != NULL;
}

void fwi_semaphore_destroy(fwi_semaphore *semaphore)
{
    CloseHandle(*semaphore);
}

void fwi_semaphore_post(fwi_semaphore *semaphore)
{
    ReleaseSemaphore(*semaphore, 1, NULL);
}

void fwi_semaphore_wait(fwi_semaphore *semaphore)
{
    WaitForSingleObject(*semaphore, INFINITE);
}

uint32_t fwi_core_count(void)
{
    SYSTEM_INFO machine;
    GetSystemInfo(&machine);
    return machine.dwNumberOfProcessors;
}

double fwi_clock_ms(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart * 1e3 / (double)rate.QuadPart;
}

#endif
