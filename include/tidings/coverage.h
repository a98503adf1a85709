/* What has been observed of each subscription and group. Times are Unix times, and 0 is never. */
#pragma once

#include "tidings/ranges.h"
#include "tidings/subscriptions.h"

typedef enum { METHOD_NUMBERS, METHOD_NEWNEWS } SyncMethod;

/* "numbers" or "newnews"; not translated. */
const char *sync_method_name(SyncMethod method);

typedef struct {
    SyncMethod method;
    int64_t checkpoint; /* NEWNEWS has been answered in full up to here, by the server's clock. */
    int64_t observed_from; /* The first sync that finished. */
    /* The last sync that left no chunk outstanding; 0 while older ones are still being listed. By
     * the server's clock, or by ours if it has no DATE. */
    int64_t complete_to;
    int64_t attempted_at; /* By our clock. */
    char *error;          /* Of that attempt, or NULL. */
    bool estimated;       /* --since was placed by Date headers. */

    int64_t groups, refused; /* Groups that it came to, and those of them that were refused. */
    int64_t duplicates;      /* Repeated IDs that were collapsed, so far. */
    int64_t malformed;       /* IDs from NEWNEWS that were not valid, so far. */
    int64_t only_newnews;    /* Articles that the numbers did not show, so far. */
    int64_t only_numbers;    /* Articles that NEWNEWS left out, so far. */
    int64_t holes;           /* Numbers still being asked for. */
    int64_t missed;          /* Numbers that expired unseen. */
    int64_t older;           /* Numbers below the floors. */
    int64_t listed, fetched; /* Only from store_count_subscription(). */
} SubscriptionStatus;

void subscription_status_free(SubscriptionStatus *status);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SubscriptionStatus, subscription_status_free)

/* Cheap. All zeros before the first attempt. */
SubscriptionStatus *store_subscription_status(Store *store, const Subscription *subscription,
                                              GError **error);

/* Fills in `listed` and `fetched`: this server's articles in the pattern's groups, a crosspost
 * once. With several groups, it reads a row for each combination that was crossposted to. */
bool store_count_subscription(Store *store, const Subscription *subscription,
                              SubscriptionStatus *status, GError **error);

/* The time to which every subscription that has the group (NULL: every one) is complete, or 0.
 * *subscribed, unless NULL, says whether there is any. */
int64_t store_complete_to(Store *store, const char *group, bool *subscribed);

/* Numbers that expired before they were listed. */
typedef struct {
    int64_t count;
    int64_t after;      /* They came later than this sync of the group, or 0 if unknown... */
    int64_t noticed_at; /* ...and were gone by this one. */
} Loss;

typedef struct {
    char *server; /* Its name in the config. */
    char *group;
    int64_t low, high; /* The server's marks when last asked. */
    int64_t floor;     /* Numbers below it are older, and were not asked for. */
    int64_t older;     /* How many of those the server still has, at most. */
    /* For a timeline. From floor to high, a number in none of the three is accounted for. */
    Ranges *outstanding, *holes, *missed;
    GArray *losses; /* Of Loss, oldest first. */
    int64_t renumbered_at;
    char *refusal; /* Why the server would not show it at the last attempt, or NULL. */
} GroupCoverage;

/* Of GroupCoverage, by name: the groups that match a wildmat on one server (NULL: on each). Quick
 * for a literal name. */
GPtrArray *store_group_coverage(Store *store, const char *server, const char *pattern,
                                GError **error);
