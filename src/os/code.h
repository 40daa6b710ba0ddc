/* The outcome of a call to the operating system, in terms that every system shares. */
#ifndef FWI_OS_CODE_H
#define FWI_OS_CODE_H

/*
 * 0 is success. The failures that callers tell apart have the names below. Every other failure is
 * the system's own positive number, which only fwi_os_message() interprets.
 */
typedef int fwi_os_code;

enum {
    FWI_OS_NOT_FOUND = -1,
    FWI_OS_NOT_A_FOLDER = -2, /* a path leads through a file */
    FWI_OS_EXISTS = -3,
    FWI_OS_BUSY = -4, /* a lock is held elsewhere */
    FWI_OS_DISK_FULL = -5,
    FWI_OS_NO_MEMORY = -6,
    FWI_OS_PATH_TOO_LONG = -7,
    FWI_OS_STALE = -8 /* an open file is no longer the file that was opened */
};

/* The system's words for a failure. Use them before the next call. */
const char *fwi_os_message(fwi_os_code code);

/* The code for the failure that a function of <stdio.h> has just reported on this thread. */
fwi_os_code fwi_os_last_failure(void);

#endif
