#include "sync/newnews.h"

#include <stdlib.h>

#include "sync/numbers.h"
#include "sync/patterns.h"
#include "tidings/names.h"

NewNews *newnews_new(Pattern *pattern, int64_t since, GHashTable *unknown)
{
    NewNews *newnews = g_new(NewNews, 1);
    *newnews = (NewNews){.pattern = pattern,
                         .since = since,
                         .unknown = unknown,
                         .hashes = g_array_new(FALSE, FALSE, sizeof(int64_t))};
    return newnews;
}

void newnews_free(void *data)
{
    NewNews *newnews = data;
    g_array_unref(newnews->hashes);
    g_clear_error(&newnews->fault);
    g_free(newnews);
}

/* Returns how many repeats it dropped. */
static guint make_set(GArray *hashes)
{
    g_array_sort(hashes, compare_int64);
    int64_t *items = (int64_t *)(void *)hashes->data;
    guint kept = 0;
    for (guint i = 0; i < hashes->len; i++)
        if (!kept || items[i] != items[kept - 1])
            items[kept++] = items[i];
    guint repeats = hashes->len - kept;
    g_array_set_size(hashes, kept);
    return repeats;
}

bool newnews_has(const NewNews *newnews, int64_t id_hash)
{
    return g_array_binary_search(newnews->hashes, &id_hash, compare_int64, NULL);
}

int64_t newnews_count_omitted(const NewNews *newnews)
{
    g_autoptr(GArray) omitted = g_array_new(FALSE, FALSE, sizeof(int64_t));
    const GPtrArray *groups = newnews->pattern->groups;
    for (guint i = 0; i < groups->len; i++) {
        const GArray *fresh = ((GroupState *)groups->pdata[i])->fresh;
        for (guint j = 0; fresh && j < fresh->len; j++)
            if (!newnews_has(newnews, g_array_index(fresh, int64_t, j)))
                g_array_append_val(omitted, g_array_index(fresh, int64_t, j));
    }
    make_set(omitted);
    return omitted->len;
}

typedef struct {
    NewNews *newnews;
    const Task *task;
} Reading;

static void take_id(char *line, gsize length, void *data)
{
    (void)length;
    const Reading *reading = data;
    NewNews *newnews = reading->newnews;
    if (!line || !message_id_is_valid(g_strstrip(line))) {
        newnews->malformed++;
        return;
    }
    int64_t hash = numbers_hash_id(line);
    g_array_append_val(newnews->hashes, hash);
    if (newnews->unknown && !g_hash_table_contains(newnews->listed, line) &&
        !store_has_sighting(reading->task->store, reading->task->server_id, line))
        g_hash_table_insert(newnews->unknown, g_strdup(line), newnews);
}

static bool is_not_offered(int code)
{
    return nntp_code_is_unsupported(code) || code == NNTP_DENIED || code == NNTP_LOGIN_NEEDED ||
           code == NNTP_TLS_NEEDED;
}

static bool read_ids(Pipeline *pipeline, void *data, GError **error)
{
    NewNews *newnews = data;
    Task *task = pipeline->task;
    if (newnews->unknown && !task_flush(task, error))
        return false;
    NntpReply reply;
    if (!pipeline_reply(pipeline, &reply, error))
        return false;
    if (reply.code != NNTP_NEW_ARTICLES_FOLLOW) {
        if (!is_not_offered(reply.code) && !newnews->fault)
            nntp_fail_reply(&reply, &newnews->fault);
        return true;
    }
    store_hold(task->store);
    bool is_read = pipeline_each_line(pipeline, take_id, &(Reading){newnews, task}, error);
    store_release(task->store);
    if (!is_read)
        return false;
    if (--newnews->replies_left == 0) {
        newnews->duplicates = make_set(newnews->hashes);
        newnews->is_whole = true;
    }
    return true;
}

void newnews_ask(Survey *survey, NewNews *newnews)
{
    Pipeline *pipeline = &survey->pipeline;
    if (!survey->date || nntp_supports(pipeline->nntp, NNTP_FEATURE_NEWNEWS) == NNTP_NO)
        return;
    g_autoptr(GPtrArray) wildmats = pattern_for_newnews(newnews->pattern->text);
    g_autofree char *time = nntp_format_time(newnews->since);
    newnews->replies_left = wildmats->len;
    newnews->listed = survey->listed;
    for (guint i = 0; i < wildmats->len; i++) {
        pipeline_send(pipeline, "NEWNEWS %s %s", (char *)wildmats->pdata[i], time);
        pipeline_expect(pipeline, read_ids, newnews, NULL);
    }
    /* Some servers forget the selected group here, and INN takes another's marks for it. */
    g_clear_pointer(&pipeline->selected, g_free);
}
