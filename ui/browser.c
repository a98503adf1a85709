#include "browser.h"

#include "format.h"
#include "frame.h"
#include "groups_view.h"
#include "handlers.h"
#include "network.h"
#include "prompt.h"
#include "subscribing.h"
#include "tidings/catalog.h"
#include "tidings/layout.h"
#include "tidings/names.h"
#include "workers.h"

enum { NARROWEST_NAME = 24, COUNT_WIDTH = 6, CATALOG_LIFE = 7 * 24 * 60 * 60 };

/* Counted, since an errand may still be filtering it when the view lets go. */
typedef struct {
    Catalog *catalog;
} Shared;

typedef struct {
    View view;
    char *server, *filter, *problem;
    Shared *shared;
    int64_t loaded_time;
    GPtrArray *matches; /* NULL until there is a catalog. */
    bool current;       /* The matches are those of the filter and the stored catalog. */
    /* This server's subscriptions; those to one group may be thousands. */
    GHashTable *names;
    GPtrArray *patterns;
    int name_width;
    JobId job;
    Errand *errand;
} Browser;

typedef struct {
    Browser *browser;
    char *server, *filter;
    Shared *shared;
    GPtrArray *matches;
} Filtering;

static void shared_clear(void *data)
{
    g_clear_pointer(&((Shared *)data)->catalog, catalog_free);
}

static void shared_release(Shared *shared)
{
    g_rc_box_release_full(shared, shared_clear);
}

static bool run_filter(Store *store, void *data, GError **error)
{
    Filtering *filtering = data;
    Shared *shared = filtering->shared;
    if (!shared->catalog)
        shared->catalog = store_catalog(store, filtering->server, error);
    if (shared->catalog)
        filtering->matches = catalog_filter(shared->catalog, filtering->filter);
    return shared->catalog != NULL;
}

static void finish_filter(G_GNUC_UNUSED Reader *reader, void *data)
{
    Filtering *filtering = data;
    Browser *self = filtering->browser;
    g_clear_pointer(&self->matches, g_ptr_array_unref);
    self->matches = g_steal_pointer(&filtering->matches);
    self->current = true;
    self->view.scroll.count = (int)self->matches->len;
    scroll_fit(&self->view.scroll, self->view.scroll.area);
}

static void filtering_free(void *data)
{
    Filtering *filtering = data;
    g_clear_pointer(&filtering->matches, g_ptr_array_unref);
    shared_release(filtering->shared);
    g_free(filtering->server);
    g_free(filtering->filter);
    g_free(filtering);
}

static void start_filter(Browser *self)
{
    static const ErrandKind kind = {LANE_READING, run_filter, finish_filter, filtering_free};
    self->current = false;
    if (!self->loaded_time)
        return;
    Filtering filtering = {self, g_strdup(self->server), g_strdup(self->filter),
                           g_rc_box_acquire(self->shared), NULL};
    errand_start(self->view.reader, &kind, g_memdup2(&filtering, sizeof filtering), &self->errand);
    errand_await(self->view.reader, &self->errand);
}

static void forget_catalog(Browser *self)
{
    errand_cancel(&self->errand);
    g_clear_pointer(&self->matches, g_ptr_array_unref);
    g_clear_pointer(&self->shared, shared_release);
    self->view.scroll.count = 0;
    self->current = false;
}

static void load_subscriptions(Browser *self)
{
    g_hash_table_remove_all(self->names);
    g_ptr_array_set_size(self->patterns, 0);
    g_autoptr(GPtrArray) all = store_subscriptions(self->view.reader->store, NULL);
    for (guint i = 0; all && i < all->len; i++) {
        Subscription *each = all->pdata[i];
        if (g_ascii_strcasecmp(each->server, self->server) != 0)
            continue;
        if (wildmat_is_literal(each->pattern))
            g_hash_table_add(self->names, g_steal_pointer(&each->pattern));
        else
            g_ptr_array_add(self->patterns, g_steal_pointer(&each->pattern));
    }
}

static void reload(View *view)
{
    Browser *self = (Browser *)view;
    load_subscriptions(self);
    int64_t time = store_catalog_time(view->reader->store, self->server);
    if (time != self->loaded_time || !self->shared) {
        forget_catalog(self);
        self->shared = g_rc_box_new0(Shared);
        self->loaded_time = time;
    }
    if (!self->current && !self->errand)
        start_filter(self);
}

static bool is_subscribed(const Browser *self, const char *group)
{
    for (guint i = 0; i < self->patterns->len; i++)
        if (wildmat_match(self->patterns->pdata[i], group))
            return true;
    return g_hash_table_contains(self->names, group);
}

static const CatalogEntry *entry_at(const Browser *self, int index)
{
    return index < self->view.scroll.count ? self->matches->pdata[index] : NULL;
}

static void draw_row(View *view, int index, Pen *pen)
{
    const Browser *self = (Browser *)view;
    const CatalogEntry *entry = entry_at(self, index);
    bool subscribed = is_subscribed(self, entry->name);
    pen_printf(pen, STYLE_GOOD, " %s ", subscribed ? glyph(GLYPH_CHECK) : " ");
    Pen name = pen_take(pen, self->name_width), size = pen_take(pen, COUNT_WIDTH);
    pen_text(&name, subscribed ? STYLE_UNREAD : STYLE_TEXT, entry->name);
    g_autofree char *articles = format_count(entry->articles);
    pen_text_right(&size, STYLE_CHART, articles);
    pen_printf(pen, STYLE_FAINT, "  %s", entry->description);
}

static void draw_notice(const Browser *self, Area area)
{
    const Reader *reader = self->view.reader;
    const char *problem = self->problem ? self->problem : network_problem(reader, self->server);
    if (self->matches && *self->filter)
        frame_notice(reader, area, _("No group matches"),
                     _("Try fewer words, or a pattern such as comp.*"));
    else if (self->matches)
        frame_notice(reader, area, _("The server lists no groups"),
                     _("It may want a login: {log-in}. {refresh-groups} asks again."));
    else if (problem)
        paint_notice(area, _("The list of groups cannot be had"), problem);
    else
        paint_notice(area, _("Asking the server for its groups"), "");
}

static void draw(View *view, Area area)
{
    Browser *self = (Browser *)view;
    if (view->scroll.count == 0) {
        draw_notice(self, area);
        return;
    }
    scroll_fit(&view->scroll, area);
    self->name_width = NARROWEST_NAME;
    for (int i = view->scroll.top; i < view->scroll.top + area.height && entry_at(self, i); i++)
        self->name_width = MAX(self->name_width, cells_width(entry_at(self, i)->name, -1));
    self->name_width = MIN(self->name_width, area.width * 3 / 5);
    view_draw_rows(view, area, draw_row);
}

static void describe(View *view, Pen *pen)
{
    const Browser *self = (Browser *)view;
    title_add_count(pen, STYLE_TEXT, ngettext("%s group", "%s groups", view->scroll.count),
                    view->scroll.count);
    if (*self->filter)
        pen_printf(pen, STYLE_FAINT, "  %s", self->filter);
}

static void set_filter(G_GNUC_UNUSED Reader *reader, const char *text, void *data)
{
    Browser *self = data;
    g_free(self->filter);
    self->filter = g_strdup(text);
    self->view.scroll.cursor = 0;
    start_filter(self);
}

static void search(View *view)
{
    prompt_ask(view->reader, &(Question){.label = _("Filter groups (Enter when done):"),
                                         .initial = ((Browser *)view)->filter,
                                         .changed = set_filter,
                                         .data = view});
}

const char *browser_server(const Reader *reader)
{
    return ((Browser *)reader_view(reader))->server;
}

void browser_set_subscribed(Reader *reader, bool subscribed)
{
    Browser *self = (Browser *)reader_view(reader);
    const CatalogEntry *entry = entry_at(self, self->view.scroll.cursor);
    if (!entry)
        return;
    g_autofree char *group = g_strdup(entry->name);
    if (subscribed && !is_subscribed(self, group))
        subscribe_to(reader, self->server, group);
    else if (!subscribed && is_subscribed(self, group))
        unsubscribe_from(reader, self->server, group);
    view_step(&self->view, 1);
}

static void toggle(View *view)
{
    const CatalogEntry *entry = entry_at((Browser *)view, view->scroll.cursor);
    if (entry)
        browser_set_subscribed(view->reader, !is_subscribed((Browser *)view, entry->name));
}

static void subscribe_and_read(View *view)
{
    Browser *self = (Browser *)view;
    Reader *reader = view->reader;
    const CatalogEntry *entry = entry_at(self, view->scroll.cursor);
    g_autofree char *group = entry ? g_strdup(entry->name) : NULL;
    if (group && (is_subscribed(self, group) || subscribe_to(reader, self->server, group))) {
        reader_pop(reader);
        groups_view_enter(reader, group);
    }
}

static void hear_of_catalog(Reader *reader, const SyncEvent *event, void *data)
{
    Browser *self = data;
    network_show_error(reader, event);
    if (event->kind != SYNC_DONE)
        return;
    self->job = 0;
    g_free(self->problem);
    self->problem = event->error ? g_strdup(event->error->message) : NULL;
    if (!event->error)
        forget_catalog(self);
    reader_reload(reader);
}

void act_refresh_groups(Reader *reader)
{
    Browser *self = (Browser *)reader_view(reader);
    network_abandon(reader, &self->job);
    self->job = network_follow(reader, sync_refresh_catalog(reader->sync, self->server),
                               hear_of_catalog, self);
}

static void retry(View *view)
{
    if (((Browser *)view)->problem || view->scroll.count == 0)
        act_refresh_groups(view->reader);
}

static void release(View *view)
{
    Browser *self = (Browser *)view;
    network_ignore(view->reader, &self->job);
    forget_catalog(self);
    g_hash_table_unref(self->names);
    g_ptr_array_unref(self->patterns);
    g_free(self->server);
    g_free(self->filter);
    g_free(self->problem);
}

void browser_open(Reader *reader, const char *server, const char *filter)
{
    static const ViewOps ops = {.draw = draw,
                                .free = release,
                                .describe = describe,
                                .reload = reload,
                                .open = subscribe_and_read,
                                .read_on = toggle,
                                .search = search,
                                .retry = retry};
    /* TRANSLATORS: what a key does, on the bottom line. Keep them short. */
    static const Hint hints[] = {{"open", N_("subscribe and read")},
                                 {"read-on", N_("pick")},
                                 {"search", N_("find")},
                                 {"back", N_("done")},
                                 {"subscribe-pattern", N_("pattern")},
                                 {0}};
    if (!server) {
        with_server(reader, browser_open, filter);
        return;
    }
    Browser *self = view_new(sizeof *self, &ops, reader, IN_BROWSER, _("All groups"));
    self->view.hints = hints;
    self->server = g_strdup(server);
    self->filter = g_strdup(filter ? filter : "");
    self->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->patterns = g_ptr_array_new_with_free_func(g_free);
    reader_push(reader, &self->view);
    if (g_get_real_time() / G_USEC_PER_SEC - self->loaded_time > CATALOG_LIFE)
        act_refresh_groups(reader);
    if (!filter)
        search(&self->view);
}

void act_all_groups(Reader *reader)
{
    browser_open(reader, NULL, g_steal_pointer(&reader->argument));
}
