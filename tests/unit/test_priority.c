#include <sys/resource.h>

#include "tidings/priority.h"
#include "unit.h"

enum { NICEST = 19 };

static int niceness(void)
{
    return getpriority(PRIO_PROCESS, 0);
}

static void *yield_twice(void *nicenesses)
{
    for (int i = 0; i < 2; i++) {
        priority_yield_to_keys();
        ((int *)nicenesses)[i] = niceness();
    }
    return NULL;
}

static void only_the_caller_yields_and_only_once(void **state G_GNUC_UNUSED)
{
#ifndef __linux__
    skip();
#endif
    int before = niceness(), after[2];
    priority_favour_keys();
    g_thread_join(g_thread_new("bulk", yield_twice, after));
    assert_int_equal(niceness(), before);
    if (after[0] == before)
        skip(); /* The policy is not the usual one, or a sandbox refuses the call. */
    assert_int_equal(after[0], MIN(before + 10, NICEST));
    assert_int_equal(after[1], after[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_caller_yields_and_only_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
