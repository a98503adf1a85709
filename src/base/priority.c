#include "tidings/priority.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __linux__
#include <sys/syscall.h>
#include <unistd.h>

/* Of sched_setattr(2), which few C libraries declare. */
typedef struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t niceness;
    uint32_t priority;
    uint64_t slice, deadline, period; /* In nanoseconds. */
} Scheduling;

enum { POLICY_NORMAL = 0, POLICY_BATCH = 3, NOT_FOR_CHILDREN = 1 };

/* Since Linux 6.12, a thread that wakes takes the core from one with a longer slice. */
enum { SHORT_SLICE = 200000, LONG_SLICE = 20000000, NICENESS = 10 };

/* A policy that the user has chosen is left alone. */
static void reschedule(uint32_t policy, uint64_t flags, int niceness, uint64_t slice)
{
    Scheduling now = {0};
    if (syscall(SYS_sched_getattr, 0, &now, sizeof now, 0) != 0 || now.policy != POLICY_NORMAL)
        return;
    Scheduling wanted = {sizeof wanted, policy, flags, now.niceness + niceness, .slice = slice};
    syscall(SYS_sched_setattr, 0, &wanted, 0);
}
#else
#define reschedule(...) ((void)0)
#endif

void priority_favour_keys(void)
{
    reschedule(POLICY_NORMAL, NOT_FOR_CHILDREN, 0, SHORT_SLICE);
}

void priority_yield_to_keys(void)
{
    static _Thread_local bool has_yielded;
    if (!has_yielded)
        reschedule(POLICY_BATCH, 0, NICENESS, LONG_SLICE);
    has_yielded = true;
}
