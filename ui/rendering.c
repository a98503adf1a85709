/* Turning the open article into a page. A large one is done behind the screen. */
#include "marks.h"
#include "threads_view.h"
#include "workers.h"

typedef struct {
    ThreadsView *view;
    ArticleId id;
    char *charset;
    PageFlags flags;
    guint top;
    int64_t size;  /* 0 unless it was at hand when this began. */
    GBytes *bytes; /* From the store, unless they are given. */
    Article *article;
    char *page;
    GError *problem;
} Rendering;

static bool render(Store *store, void *data, G_GNUC_UNUSED GError **error)
{
    Rendering *self = data;
    if (!self->bytes)
        self->bytes = store_article_body(store, self->id, &self->problem);
    if (self->bytes)
        self->article = article_parse(self->bytes, self->charset, &self->problem);
    if (self->article)
        self->page = article_page(self->article, self->flags);
    return true;
}

/* An article counts as read once it is on the screen, and no sooner. */
static void mark_read(Reader *reader, ArticleId article)
{
    if (store_article_status(reader->store, article).read)
        return;
    g_autoptr(GArray) articles = g_array_new(FALSE, FALSE, sizeof(ArticleId));
    marks_set(reader, g_array_append_val(articles, article), MARK_READ, true, false);
}

static void show_page(Reader *reader, void *data)
{
    Rendering *self = data;
    Reading *reading = &self->view->reading;
    reading->is_stale = false;
    if (self->size <= 0 && error_is(self->problem, ERROR_NOT_FOUND))
        return;
    if (!reading->bytes)
        reading->bytes = g_steal_pointer(&self->bytes);
    g_free(reading->problem);
    reading->problem = self->problem ? g_strdup(self->problem->message) : NULL;
    bool was_shown = reading->article != NULL;
    g_clear_pointer(&reading->article, article_free);
    reading->article = g_steal_pointer(&self->article);
    if (!reading->article)
        return;
    reading->pager.wrap = (int)config_number(reader->config, SETTING_WRAP);
    pager_show(&reading->pager, g_steal_pointer(&self->page),
               LAYOUT_HEADERS | (reader->choices.fold_quotes ? LAYOUT_FOLD_QUOTES : 0));
    if (self->top)
        pager_step(&reading->pager, (int)self->top);
    if (!was_shown)
        mark_read(reader, reading->id);
}

static void rendering_free(void *data)
{
    Rendering *self = data;
    g_free(self->charset);
    g_bytes_unref(self->bytes);
    article_free(self->article);
    g_free(self->page);
    g_clear_error(&self->problem);
    g_free(self);
}

void reading_render(ThreadsView *view, guint top)
{
    static const ErrandKind kind = {LANE_RENDERING, render, show_page, rendering_free};
    Reader *reader = view->view.reader;
    Reading *reading = &view->reading;
    Rendering *self = g_new(Rendering, 1);
    *self = (Rendering){.view = view,
                        .id = reading->id,
                        .charset = g_strdup(view->charset),
                        .flags = reading->flags,
                        .top = top,
                        .bytes = reading->bytes ? g_bytes_ref(reading->bytes) : NULL};
    reading->is_stale = true;
    errand_cancel(&reading->rendering);
    self->size = reading->bytes ? (int64_t)g_bytes_get_size(reading->bytes)
                                : store_body_size(reader->store, reading->id);
    if (self->size <= QUICK_ARTICLE_BYTES)
        errand_run_here(reader, &kind, self);
    else
        errand_start(reader, &kind, self, &reading->rendering);
}
