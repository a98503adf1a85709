#include "sync/delivery.h"

#include <string.h>

#include "tidings/error.h"
#include "tidings/names.h"
#include "tidings/outbox.h"
#include "tidings/overview.h"

enum { NEWEST_SEARCHED = 2000 };

typedef struct {
    Store *store;
    Nntp *nntp;
    Overview *ours;
    char *lock;
} Search;

static Overview *overview_of(GBytes *article)
{
    return overview_parse_head(g_bytes_get_data(article, NULL), g_bytes_get_size(article));
}

static char *header_of(GBytes *bytes, const char *name)
{
    g_autoptr(Article) article = article_parse(bytes, NULL, NULL);
    return article ? article_header(article, name) : NULL;
}

/* A server that wants a login or is out of order has not said "no". */
static bool read_answer(Nntp *nntp, NntpReply *reply, GError **error)
{
    if (!nntp_read_reply(nntp, reply, error))
        return false;
    return (reply->code != NNTP_LOGIN_NEEDED && reply->code != NNTP_TLS_NEEDED &&
            reply->code != NNTP_SERVER_FAULT) ||
           nntp_fail_reply(reply, error);
}

static bool ask(Nntp *nntp, const char *verb, const char *argument, NntpReply *reply,
                GError **error)
{
    return nntp_queue(nntp, error, "%s %s", verb, argument) && read_answer(nntp, reply, error);
}

static bool is_by_same_author(const Overview *one, const Overview *other)
{
    g_autofree char *first = author_address(one->author);
    g_autofree char *second = author_address(other->author);
    return g_ascii_strcasecmp(first, second) == 0;
}

/* Our Cancel-Lock is on no other article. The date has to do where a server has dropped the lock.
 */
static bool is_ours(const Search *search, GBytes *head)
{
    g_autofree char *locks = header_of(head, "Cancel-Lock");
    if (locks && search->lock && strstr(locks, search->lock))
        return true;
    g_autofree Overview *theirs = overview_of(head);
    return theirs && theirs->date == search->ours->date &&
           g_str_equal(theirs->subject, search->ours->subject) &&
           is_by_same_author(theirs, search->ours) && !store_find_sent(search->store, theirs->id);
}

/* Leaves *found as it is if the server will not show the head. */
static bool examine(const Search *search, const char *id, bool *found, GError **error)
{
    NntpReply reply;
    if (!ask(search->nntp, "HEAD", id, &reply, error))
        return false;
    if (reply.code != NNTP_HEAD_FOLLOWS)
        return true;
    g_autoptr(GBytes) head = nntp_read_block(search->nntp, NULL, error);
    *found = head && is_ours(search, head);
    return head != NULL;
}

static bool collect_lookalikes(const Search *search, GPtrArray *ids, GError **error)
{
    for (;;) {
        g_autoptr(GError) cause = NULL;
        gsize length;
        char *line = nntp_read_line(search->nntp, &length, &cause);
        if (!line && !cause)
            return true;
        if (!line && !error_is(cause, ERROR_LIMIT)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
        int64_t number;
        g_autofree Overview *row = line ? overview_parse_row(line, length, "UTF-8", &number) : NULL;
        if (row && strstr(row->subject, search->ours->subject) && message_id_is_valid(row->id) &&
            is_by_same_author(row, search->ours))
            g_ptr_array_add(ids, g_strdup(row->id));
    }
}

static bool list_lookalikes(const Search *search, const char *name, GPtrArray *ids, GError **error)
{
    NntpReply reply;
    NntpGroup group;
    if (!ask(search->nntp, "GROUP", name, &reply, error))
        return false;
    if (reply.code != NNTP_GROUP_SELECTED || !nntp_parse_group(reply.text, &group))
        return true;
    g_autofree char *range = g_strdup_printf(
        "%" G_GINT64_FORMAT "-", (gint64)MAX(MAX(group.low, 1), group.high - NEWEST_SEARCHED + 1));
    if (!ask(search->nntp, "OVER", range, &reply, error) ||
        (nntp_code_is_unsupported(reply.code) && !ask(search->nntp, "XOVER", range, &reply, error)))
        return false;
    return reply.code != NNTP_OVERVIEW_FOLLOWS || collect_lookalikes(search, ids, error);
}

static bool find_renamed(const Search *search, char **message_id, GError **error)
{
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < search->ours->filing_count && ids->len == 0; i++)
        if (!list_lookalikes(search, search->ours->filings[i].group, ids, error))
            return false;
    for (guint i = ids->len; i-- > 0 && !*message_id;) {
        bool found = false;
        if (!examine(search, ids->pdata[i], &found, error))
            return false;
        *message_id = found ? g_strdup(ids->pdata[i]) : NULL;
    }
    return true;
}

bool delivery_find(Store *store, Nntp *nntp, GBytes *article, bool may_be_renamed,
                   char **message_id, GError **error)
{
    *message_id = NULL;
    g_autofree Overview *ours = overview_of(article);
    g_autofree char *lock = header_of(article, "Cancel-Lock");
    Search search = {store, nntp, ours, lock};
    NntpReply reply;
    if (!ask(nntp, "STAT", ours->id, &reply, error))
        return false;

    /* A Message-ID that the user chose may be that of another's article. */
    bool found = reply.code == NNTP_ARTICLE_EXISTS;
    if ((found || nntp_code_is_unsupported(reply.code)) &&
        !examine(&search, ours->id, &found, error))
        return false;
    *message_id = found ? g_strdup(ours->id) : NULL;
    return found || !may_be_renamed || find_renamed(&search, message_id, error);
}

static bool is_group_moderated(Nntp *nntp, const char *group, bool *is_moderated, GError **error)
{
    NntpReply reply;
    if (!ask(nntp, "LIST ACTIVE", group, &reply, error))
        return false;
    if (reply.code != NNTP_LIST_FOLLOWS)
        return true;
    g_autoptr(GError) cause = NULL;
    NntpActive active;
    for (char *line; (line = nntp_read_line(nntp, NULL, &cause));)
        *is_moderated |= nntp_parse_active(line, &active) && g_str_equal(active.name, group) &&
                         g_str_equal(active.status, "m");
    if (!cause)
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

bool delivery_is_moderated(Nntp *nntp, GBytes *article, bool *is_moderated, GError **error)
{
    *is_moderated = false;
    g_autofree char *approved = header_of(article, "Approved");
    g_autofree Overview *ours = overview_of(article);
    for (guint i = 0; !approved && !*is_moderated && i < ours->filing_count; i++)
        if (!is_group_moderated(nntp, ours->filings[i].group, is_moderated, error))
            return false;
    return true;
}
