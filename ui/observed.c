#include "observed.h"

Observed observe_group(Store *store, const char *group)
{
    Observed observed = {0};
    g_autoptr(GPtrArray) coverages = store_group_coverage(store, NULL, group, NULL);
    for (guint i = 0; coverages && i < coverages->len; i++) {
        const GroupCoverage *coverage = coverages->pdata[i];
        observed.missed += ranges_count(coverage->missed);
        observed.older += coverage->older + ranges_count(coverage->outstanding);
        observed.refused |= coverage->refusal != NULL;
    }
    return observed;
}
