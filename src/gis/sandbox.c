#include "gis/sandbox.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/thread.h"

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define DENY BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES)
#define DENY_CALL(call) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), DENY
#define DENY_WRITING(call, flags)                                                                  \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4), LOAD(flags),                                  \
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_WRONLY | O_RDWR | O_CREAT, 0, 1), DENY, ALLOW

/*
 * The filter binds only this thread and those that it starts. It limits what honest libraries do on
 * a file's behalf, and is no defence against hostile code.
 */
static bool confine(void)
{
    struct sock_filter rules[] = {
        LOAD(nr),
        DENY_CALL(SYS_socket),
        DENY_CALL(SYS_connect),
        DENY_CALL(SYS_execve),
        DENY_WRITING(SYS_openat, args[2]),
#ifdef SYS_open
        DENY_WRITING(SYS_open, args[1]),
#endif
        ALLOW,
    };
    const struct sock_fprog program = {FWI_COUNT(rules), rules};
    return prctl(PR_SET_NO_NEW_PRIVS, 1UL, 0UL, 0UL, 0UL) == 0 &&
           prctl(PR_SET_SECCOMP, (unsigned long)SECCOMP_MODE_FILTER, &program) == 0;
}

#else

static bool confine(void)
{
    return false;
}

#endif

/* No heightmap causes this many warnings. */
enum { MAX_WARNINGS = 16 };

typedef struct task {
    void (*job)(void *user); /* may be NULL */
    void *user;
    bool confined;
    size_t warning_count;
    fw_error warnings[MAX_WARNINGS];
} task;

static void *perform(void *argument)
{
    task *t = argument;
    t->confined = confine();
    if (t->confined && t->job)
        t->job(t->user);
    return NULL;
}

static bool run_confined(task *t)
{
    fwi_thread thread;
    if (fwi_thread_start(&thread, perform, t))
        fwi_thread_join(thread);
    return t->confined;
}

static bool available;

static void probe(void)
{
    available = run_confined(&(task){0});
}

bool fwi_sandbox_is_available(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, probe);
    return available;
}

static void keep_warning(void *user, const char *message)
{
    task *t = user;
    if (t->warning_count < MAX_WARNINGS)
        fwi_explain(&t->warnings[t->warning_count++], "%s", message);
}

bool fwi_sandbox_run(void (*job)(void *user), void *user, fw_logger *logger)
{
    if (!fwi_sandbox_is_available()) {
        job(user);
        return true;
    }
    task t = {.job = job, .user = user};
    const fw_logger real = *logger;
    *logger = (fw_logger){keep_warning, &t};
    const bool ran = run_confined(&t);
    *logger = real;
    for (size_t i = 0; real.warn && i < t.warning_count; i++)
        real.warn(real.user, t.warnings[i].message);
    return ran;
}
