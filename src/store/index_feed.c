/* FTS5 has one writer. So while that takes in bodies, a second thread decodes the next ones, and
 * does the waiting for the disk. */
#include "store/internal.h"

struct IndexFeed {
    Store *store;
    int64_t done, end;
    bool trims_log;
    GAsyncQueue *texts; /* Of BodyText; the last has no article. */
    GAsyncQueue *taken; /* A token for each text but the first of an article. */
    BodyText next;
    GThread *thread;
};

static void hand_over(IndexFeed *feed, BodyText text)
{
    g_async_queue_push(feed->texts, g_memdup2(&text, sizeof text));
}

/* Decoding is the quicker side, and would pile up all of a huge text. */
static void take_portion(char *text, void *data)
{
    IndexFeed *feed = data;
    feed->next.text = text;
    hand_over(feed, feed->next);
    if (feed->next.portion++ > 0)
        g_async_queue_pop(feed->taken);
}

static void decode_body(IndexFeed *feed, ArticleId article)
{
    g_autoptr(GBytes) bytes = body_spool(feed->store, article);
    feed->next = (BodyText){.article = article};
    if (bytes)
        article_search_text(bytes, feed->store->folder, take_portion, feed,
                            &feed->store->news.failure);
}

static void decode_bodies(IndexFeed *feed)
{
    Db *news = &feed->store->news;
    g_auto(Rows) rows =
        db_query(news, "SELECT article FROM body WHERE id > ? AND id <= ? ORDER BY +article",
                 DB_INT(feed->done), DB_INT(feed->end));
    while (db_next(&rows))
        decode_body(feed, db_int(&rows, 0));
    hand_over(feed, (BodyText){0});
}

static void *run_feed(void *data)
{
    IndexFeed *feed = data;
    decode_bodies(feed);
    db_sync_log(&feed->store->news);
    if (feed->trims_log)
        db_checkpoint(&feed->store->news, "words");
    return NULL;
}

IndexFeed *index_feed_start(Store *store, int64_t done, int64_t end)
{
    IndexFeed *feed = g_new(IndexFeed, 1);
    *feed = (IndexFeed){.store = store,
                        .done = done,
                        .end = end,
                        .trims_log = db_has_long_log(&store->index),
                        .texts = g_async_queue_new(),
                        .taken = g_async_queue_new()};
    feed->thread = g_thread_new("decode", run_feed, feed);
    return feed;
}

bool index_feed_next(IndexFeed *feed, BodyText *text)
{
    g_autofree BodyText *next = g_async_queue_pop(feed->texts);
    *text = *next;
    if (text->portion > 0)
        g_async_queue_push(feed->taken, feed);
    return text->article != 0;
}

void index_feed_end(IndexFeed *feed)
{
    g_thread_join(feed->thread);
    g_async_queue_unref(feed->texts);
    g_async_queue_unref(feed->taken);
    g_free(feed);
}
