#include "threads_view.h"

#include "bodies.h"
#include "columns.h"
#include "frame.h"
#include "marks.h"
#include "network.h"
#include "observed.h"
#include "search.h"
#include "workers.h"

enum {
    WIDE_WINDOW = 160,
    NARROWEST_SPLIT = 60,
    ARTICLE_WIDTH = 82,
    LOWEST_SPLIT = 10,
    FEWEST_LIST_ROWS = 3,
};

/* In the order of the setting's words. */
enum { ARRANGE_AUTO, ARRANGE_BELOW, ARRANGE_BESIDE };

/* TRANSLATORS: what a key does, on the bottom line. Keep them short. */
static const Hint list_hints[] = {
    {"open", N_("open")},          {"mark", N_("mark")},         {"next-unread", N_("next")},
    {"fetch-marked", N_("fetch")}, {"catch-up", N_("catch up")}, {"search", N_("search")},
    {"post", N_("post")},          {"back", N_("back")},         {0}};

static const Hint article_hints[] = {{"read-on", N_("read on")},  {"back", N_("close")},
                                     {"next-unread", N_("next")}, {"follow-up", N_("follow up")},
                                     {"parent", N_("parent")},    {"zoom", N_("zoom")},
                                     {"search", N_("find")},      {0}};

ThreadsView *threads_view(const Reader *reader)
{
    return (ThreadsView *)reader_view(reader);
}

const char *threads_view_unsubscribed_group(const Reader *reader)
{
    for (guint i = reader->views->len; i-- > 0;) {
        const ThreadsView *view = reader->views->pdata[i];
        if (view->view.context & IN_THREADS && view->list->selection.group)
            return view->subscribed ? NULL : view->list->selection.group;
    }
    return NULL;
}

static void explain_empty_group(const ThreadsView *self, Area area)
{
    const Reader *reader = self->view.reader;
    const char *offline = network_problem(reader, NULL);
    if (self->counts.listed > self->counts.hidden && !self->list->selection.with_read)
        frame_notice(reader, area, _("No unread articles"),
                     _("{toggle-read} shows the read ones, {check-news} checks for news, and "
                       "{next-group} goes to the next group."));
    else if (self->counts.hidden > 0)
        frame_notice(reader, area, _("Every article here is hidden"),
                     _("{toggle-hidden} shows them."));
    else if (self->problem || offline)
        paint_notice(area, _("Nothing is listed"), self->problem ? self->problem : offline);
    else if (self->job)
        paint_notice(area, _("Asking the server for the newest articles"), "");
    else
        frame_notice(
            reader, area, _("No articles"),
            _("{older} asks for older ones, {check-news} checks for news, and {back} goes back."));
}

static void draw_list(ThreadsView *self, Area area)
{
    ThreadList *list = self->list;
    self->view.scroll.area = area;
    if (!list->current) {
        if (thread_list_is_loading(list))
            paint_notice(area,
                         list->awaits_top || thread_list_has_put_off(list)
                             ? _("Laying out a long thread")
                             : _("Searching"),
                         "");
        else if (self->is_search)
            search_explain_empty(self, area);
        else
            explain_empty_group(self, area);
        return;
    }
    info_cache_renew(self->view.reader->infos, self->view.reader->store);
    ListRow row = {list, thread_list_top(list, area.height), self->tags, self->charset, self->words,
                   true};
    for (int y = 0; y < area.height; y++) {
        Pen pen = pen_for_row(area, y, y == list->offset);
        columns_draw(self->view.reader->columns, &row, &pen);
        row.topmost = false;
        if (!thread_list_walk(list, &row.place, 1, REACH_READY))
            break;
    }
}

static bool stands_beside(const ThreadsView *self, Area area)
{
    int64_t layout = config_number(self->view.reader->config, SETTING_LAYOUT);
    return layout != ARRANGE_BELOW &&
           area.width >= (layout == ARRANGE_BESIDE ? NARROWEST_SPLIT : WIDE_WINDOW);
}

static void draw(View *view, Area area)
{
    ThreadsView *self = (ThreadsView *)view;
    thread_list_look_ahead(self->list);
    /* A rule may have hidden the open article. */
    if (self->reading.id && self->reading.id != self->list->current)
        reading_close(self);
    view->hints = self->reading.id ? article_hints : list_hints;
    Area list = area, article = area;
    if (!self->reading.id) {
        draw_list(self, search_draw_gaps(self, area));
        return;
    }
    if (view->reader->choices.zoomed || area.height < LOWEST_SPLIT) {
        view->scroll.area = (Area){0};
    } else if (stands_beside(self, area)) {
        article.width = MAX(area.width / 2, MIN(ARTICLE_WIDTH, area.width * 3 / 5));
        list.width -= article.width + 1;
        article.x += list.width + 1;
        draw_list(self, list);
        for (int y = area.y; y < area.y + area.height; y++)
            pen_text(&(Pen){y, article.x - 1, article.x, false}, STYLE_BORDER,
                     glyph(y == area.y ? GLYPH_TOP_LEFT : GLYPH_VERTICAL));
    } else {
        list.height = MAX(area.height * 3 / 10, FEWEST_LIST_ROWS);
        article.y += list.height;
        article.height -= list.height;
        draw_list(self, list);
    }
    reading_draw(self, article);
}

static void describe(View *view, Pen *pen)
{
    const ThreadsView *self = (ThreadsView *)view;
    GroupCounts counts = self->counts;
    guint tagged = g_hash_table_size(self->tags);
    if (self->list->current && thread_list_has_put_off(self->list))
        pen_printf(pen, STYLE_FAINT, "  %s", _("Laying out a long thread"));
    /* TRANSLATORS: a count of articles, one of several in the title. Keep it short. */
    title_add_count(pen, STYLE_TAG, ngettext("%s tagged", "%s tagged", tagged), tagged);
    if (self->is_search) {
        search_describe(self, pen);
        return;
    }
    title_add_count(pen, STYLE_TEXT, ngettext("%s unread", "%s unread", counts.unread),
                    counts.unread);
    /* TRANSLATORS: articles that are marked for fetching. */
    title_add_count(pen, STYLE_MARKED, ngettext("%s marked", "%s marked", counts.marked),
                    counts.marked);
    /* TRANSLATORS: articles that expired on the server before they were listed. */
    title_add_count(pen, STYLE_WARNING, ngettext("%s missed", "%s missed", self->missed),
                    self->missed);
    title_add_count(pen, STYLE_FAINT,
                    self->list->selection.with_hidden
                        ? ngettext("%s killed", "%s killed", counts.hidden)
                        : ngettext("%s hidden", "%s hidden", counts.hidden),
                    counts.hidden);
    /* TRANSLATORS: older articles that the server has, and that are not listed. */
    title_add_count(pen, STYLE_FAINT, ngettext("%s older", "%s older", self->older), self->older);
}

static void reload(View *view)
{
    ThreadsView *self = (ThreadsView *)view;
    Store *store = view->reader->store;
    const Selection *selection = &self->list->selection;
    if (selection->group) {
        Observed observed = observe_group(store, selection->group);
        self->missed = observed.missed;
        self->older = observed.older;
        store_group_counts(store, selection->group, &self->counts);
    }
    view->complete_to = store_complete_to(store, selection->group, &self->subscribed);
    if (selection->query)
        self->gaps = store_search_gaps(store);
    if (!self->is_search || selection->query)
        thread_list_reload(self->list);
    reading_reload(self);
}

static void step(View *view, int rows)
{
    ThreadsView *self = (ThreadsView *)view;
    if (!self->reading.id)
        thread_list_step(self->list, rows);
    else if (self->reading.article)
        pager_step(&self->reading.pager, rows);
}

static int page_height(View *view)
{
    const Reading *reading = &((ThreadsView *)view)->reading;
    return reading->id ? reading->pager.area.height : view->scroll.area.height;
}

static void point(View *view, Input mouse)
{
    ThreadsView *self = (ThreadsView *)view;
    ThreadList *list = self->list;
    int rows = mouse.y - view->scroll.area.y - list->offset;
    Place place = list->cursor;
    if (mouse.key != PRESS_CLICK) {
        step(view, wheel_rows(mouse));
    } else if (list->current && area_contains(view->scroll.area, mouse.y, mouse.x) &&
               thread_list_walk(list, &place, rows, REACH_READY) == ABS(rows)) {
        thread_list_select(list, place);
        if (rows == 0 || self->reading.id)
            reading_open(self);
    }
}

static void open_current(View *view)
{
    ThreadsView *self = (ThreadsView *)view;
    if (self->reading.article)
        pager_step(&self->reading.pager, 1);
    else
        reading_open(self);
}

static bool close_article(View *view)
{
    ThreadsView *self = (ThreadsView *)view;
    bool was_open = self->reading.id != 0;
    reading_close(self);
    return was_open;
}

static bool stop(View *view)
{
    ThreadsView *self = (ThreadsView *)view;
    bool had_errand = self->errand;
    errand_cancel(&self->errand);
    return pager_stop(&self->reading.pager) || had_errand;
}

static void search(View *view)
{
    ThreadsView *self = (ThreadsView *)view;
    if (self->reading.id && !self->reading.problem)
        pager_search(view->reader, &self->reading.pager);
    else
        search_everywhere(view);
}

static void search_again(View *view)
{
    ThreadsView *self = (ThreadsView *)view;
    if (self->reading.id && !self->reading.problem)
        pager_search_again(view->reader, &self->reading.pager);
}

static void toggle_read(View *view)
{
    ThreadsView *self = (ThreadsView *)view;
    bool shown = self->list->selection.with_read = !self->list->selection.with_read;
    ArticleId current = self->list->current;
    threads_view_restart(
        self, current && (shown || !store_article_status(view->reader->store, current).read));
    reader_say(view->reader, "%s",
               shown ? _("Showing read articles too.") : _("Showing only unread articles."));
}

static void fold(View *view, bool folded)
{
    ThreadsView *self = (ThreadsView *)view;
    if (folded)
        reading_close(self);
    thread_list_fold(self->list, folded);
}

static void catch_up(View *view)
{
    Reader *reader = view->reader;
    Scope scope = selection_scope(&((ThreadsView *)view)->list->selection);
    marks_catch_up(reader, &scope, view->title);
    reader_pop(reader);
}

static void retry(View *view)
{
    ThreadsView *self = (ThreadsView *)view;
    if (self->reading.problem) {
        reading_close(self);
        reading_open(self);
    }
}

static void release(View *view)
{
    ThreadsView *self = (ThreadsView *)view;
    const Selection *selection = &self->list->selection;
    g_autoptr(GError) error = NULL;
    if (!self->is_search && self->counts.listed > 0)
        store_leave_group(view->reader->store, selection->group, &error);
    reader_check(view->reader, error);
    reading_close(self);
    bodies_cancel(view->reader, &self->bodies);
    errand_cancel(&self->errand);
    network_ignore(view->reader, &self->job);
    thread_list_free(self->list);
    g_hash_table_unref(self->tags);
    g_free(self->charset);
    g_free(self->words);
    g_free(self->problem);
}

static void hear_of_group(Reader *reader, const SyncEvent *event, void *data)
{
    ThreadsView *self = data;
    network_show_error(reader, event);
    if (event->kind != SYNC_DONE)
        return;
    self->job = 0;
    if (event->error)
        self->problem = g_strdup(event->error->message);
}

ThreadsView *threads_view_open(Reader *reader, const char *title, const char *group,
                               const Query *query)
{
    static const ViewOps ops = {.draw = draw,
                                .free = release,
                                .describe = describe,
                                .reload = reload,
                                .step = step,
                                .page_height = page_height,
                                .point = point,
                                .open = open_current,
                                .read_on = threads_view_read_on,
                                .back = close_article,
                                .stop = stop,
                                .search = search,
                                .search_again = search_again,
                                .next_unread = threads_view_next_unread,
                                .toggle_read = toggle_read,
                                .fold = fold,
                                .catch_up = catch_up,
                                .retry = retry};
    const Config *config = reader->config;
    Selection selection = {.group = (char *)group,
                           .query = (Query *)query,
                           .with_read = query || !group || config_flag(config, SETTING_SHOW_READ),
                           .options = reader->choices.list};
    ThreadsView *self = view_new(sizeof *self, &ops, reader, IN_LIST, title);
    self->list = thread_list_new(reader, &selection);
    self->is_search = query || !group;
    self->words = query ? g_strdup(query_words(query)) : NULL;
    self->list->all_folded = !self->is_search && reader->choices.fold_threads;
    self->tags = g_hash_table_new(NULL, NULL);
    reader_push(reader, &self->view);
    if (!self->is_search && (!self->subscribed || self->counts.listed == 0) &&
        config_servers(config)->len > 0)
        self->job =
            network_follow(reader, sync_poll_group(reader->sync, NULL, group), hear_of_group, self);
    return self;
}

void threads_view_follow_cursor(ThreadsView *view)
{
    if (view->reading.id && view->reading.id != view->list->current)
        reading_open(view);
}

void threads_view_set_query(ThreadsView *view, const Query *query)
{
    query_unref(view->list->selection.query);
    view->list->selection.query = query_ref(query);
    view->list->selection.is_one_thread = false;
    g_free(view->words);
    view->words = g_strdup(query_words(query));
}

void threads_view_restart(ThreadsView *view, bool keep_place)
{
    thread_list_restart(view->list, keep_place || view->reading.id);
}

ArticleInfo *threads_view_article(const ThreadsView *view)
{
    Reader *reader = view->view.reader;
    ThreadList *list = view->list;
    ArticleId id = list->current;
    if (id && thread_list_is_folded(list, list->cursor.entry)) {
        const Tree *tree = thread_list_tree(list, list->cursor.entry);
        id = tree_row(tree, tree_first_listed(tree, 0))->id;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(ArticleInfo) info = id ? store_article_info(reader->store, id, &error) : NULL;
    if (info && info->status.state != STATE_MISSING)
        return g_steal_pointer(&info);
    if (reader_check(reader, error))
        reader_say(reader, "%s",
                   info ? _("This article is not listed. Open it to ask the server.")
                        : _("There is no article here."));
    return NULL;
}
