#include "groups_view.h"

#include <string.h>

#include "format.h"
#include "frame.h"
#include "group_details.h"
#include "handlers.h"
#include "marks.h"
#include "outbox.h"
#include "search.h"
#include "tidings/charts.h"
#include "workers.h"

enum { INDENT = 3, NARROWEST_NAME = 22, COUNT_WIDTH = 6, GAP = 2, FEW_ROWS = 500 };

typedef struct {
    View view;
    GPtrArray *rows;    /* All of them. */
    GPtrArray *shown;   /* Those that are not folded or read away. */
    GHashTable *turned; /* The names of the headings that the user has folded or unfolded. */
    bool only_unread;
    int name_width;
    DetailCache *details;
    Errand *loading;
    bool outdated;
} GroupsView;

typedef struct {
    GroupsView *view;
    Config *config;
    GPtrArray *rows;
    int64_t complete_to;
} Load;

static void reload(View *view);

static GroupsView *groups_view(const Reader *reader)
{
    return reader->views->pdata[0];
}

static const GroupRow *shown_row(const GroupsView *self, int index)
{
    return index >= 0 && index < (int)self->shown->len ? self->shown->pdata[index] : NULL;
}

static bool is_heading(const GroupRow *row)
{
    return row->kind == ROW_PATTERN || row->kind == ROW_SECTION;
}

static bool is_folded(const GroupsView *self, const GroupRow *heading)
{
    return heading->starts_folded != (bool)g_hash_table_contains(self->turned, heading->name);
}

/* With no row to stay on, the cursor starts on the first group. */
static void arrange(GroupsView *self, const GroupRow *selected)
{
    Scroll *scroll = &self->view.scroll;
    bool folded = false, placed = false;
    g_ptr_array_set_size(self->shown, 0);
    self->name_width = NARROWEST_NAME;
    for (guint i = 0; i < self->rows->len; i++) {
        GroupRow *row = self->rows->pdata[i];
        if (is_heading(row))
            folded = is_folded(self, row);
        else if (folded || (self->only_unread && row->kind == ROW_GROUP && !row->counts.unread))
            continue;
        if (!placed &&
            (selected ? row->kind == selected->kind && g_str_equal(row->name, selected->name)
                      : row->kind == ROW_GROUP)) {
            scroll->top += selected ? (int)self->shown->len - scroll->cursor : 0;
            scroll->cursor = (int)self->shown->len;
            placed = true;
        }
        if (!is_heading(row))
            self->name_width = MAX(self->name_width, INDENT + cells_width(row->name, -1));
        g_ptr_array_add(self->shown, row);
    }
    scroll->count = (int)self->shown->len;
    scroll->cursor = CLAMP(scroll->cursor, 0, MAX(scroll->count - 1, 0));
}

static bool run_load(Store *store, void *data, GError **error)
{
    Load *load = data;
    load->complete_to = store_complete_to(store, NULL, NULL);
    load->rows = group_rows_load(store, load->config, error);
    return load->rows != NULL;
}

static bool has_groups(const GroupsView *self)
{
    for (guint i = 0; i < self->shown->len; i++) {
        if (shown_row(self, (int)i)->kind == ROW_GROUP)
            return true;
    }
    return false;
}

static void finish_load(Reader *reader, void *data)
{
    Load *load = data;
    GroupsView *self = load->view;
    G_GNUC_UNUSED g_autoptr(GPtrArray) earlier = self->rows;
    self->rows = g_steal_pointer(&load->rows);
    bool was_complete = self->view.complete_to != 0;
    self->view.complete_to = load->complete_to;
    int cursor = self->view.scroll.cursor;
    /* While the first sync brings groups, a cursor that nobody has moved stays on the first. */
    bool drifts = reader->views->len == 1 && !reader->keys_pressed && !was_complete;
    arrange(self, !drifts && (cursor > 0 || has_groups(self)) ? shown_row(self, cursor) : NULL);
    if (self->outdated)
        reload(&self->view);
}

static void load_free(void *data)
{
    Load *load = data;
    config_unref(load->config);
    g_clear_pointer(&load->rows, g_ptr_array_unref);
    g_free(load);
}

static void reload(View *view)
{
    static const ErrandKind kind = {LANE_READING, run_load, finish_load, load_free};
    GroupsView *self = (GroupsView *)view;
    detail_cache_expire(self->details);
    self->outdated = self->loading != NULL;
    if (self->outdated)
        return;
    Load *load = g_new(Load, 1);
    *load = (Load){.view = self, .config = config_ref(view->reader->config)};
    if (self->rows->len <= FEW_ROWS)
        errand_run_here(view->reader, &kind, load);
    else
        errand_start(view->reader, &kind, load, &self->loading);
}

/* TRANSLATORS: headings over counts of articles; "Marked" is for fetching. Keep them short. */
static const char *const count_labels[] = {NC_("column", "Unread"), NC_("column", "New"),
                                           NC_("column", "Marked")};

static const char *count_label(int column)
{
    return g_dpgettext2(NULL, "column", count_labels[column]);
}

static int count_width(int column)
{
    static int widths[G_N_ELEMENTS(count_labels)];
    if (!widths[column])
        widths[column] = MAX(COUNT_WIDTH, cells_width(count_label(column), -1) + 1) + 1;
    return widths[column];
}

static Pen take_name(const GroupsView *self, Pen *pen)
{
    int spare = pen_room(pen) - GAP;
    for (int i = 0; i < (int)G_N_ELEMENTS(count_labels); i++)
        spare -= count_width(i);
    return pen_take(pen, MIN(self->name_width, MAX(pen_room(pen) / 3, spare)));
}

static void draw_count(Pen *pen, int column, Style style, const char *text)
{
    Pen cell = pen_take(pen, count_width(column));
    pen_text_right(&cell, style, text);
}

static void draw_counts(Pen *pen, GroupCounts counts)
{
    const int64_t values[] = {counts.unread, counts.fresh, counts.marked};
    const Style styles[] = {counts.unread ? STYLE_UNREAD : STYLE_READ, STYLE_NEW, STYLE_MARKED};
    for (int i = 0; i < (int)G_N_ELEMENTS(values); i++) {
        Brief exact = digits(values[i]);
        g_autofree char *brief = format_count(values[i]);
        const char *text = cells_width(exact.text, -1) < count_width(i) ? exact.text : brief;
        draw_count(pen, i, styles[i], values[i] || i == 0 ? text : "");
    }
    pen_skip(pen, GAP);
}

static void draw_heading(const GroupsView *self, const GroupRow *row, Pen *pen)
{
    bool folded = is_folded(self, row);
    bool counted = folded && row->counts.unread;
    int width = MIN(INDENT + cells_width(row->name, -1) + GAP, pen_room(pen) * 2 / 3);
    Pen name = counted ? take_name(self, pen) : pen_take(pen, width);
    name.end -= counted ? 0 : GAP;
    pen_printf(&name, STYLE_HEADING, " %s %s", glyph(folded ? GLYPH_FOLDED : GLYPH_UNFOLDED),
               row->name);
    if (counted)
        draw_counts(pen, row->counts);
    if (row->kind != ROW_PATTERN)
        return;
    pen->end--;
    g_autofree char *complete = row->complete_to ? format_complete_to(row->complete_to) : NULL;
    if (row->error)
        pen_text_right(pen, STYLE_WARNING, row->error);
    else if (!complete)
        pen_text_right(pen, STYLE_FAINT, _("not complete yet"));
    else
        pen_text_right(pen, STYLE_FAINT, row->members ? complete : _("no group of its own"));
    g_autofree char *server = g_strconcat(row->server, C_("list", ", "), NULL);
    if (config_servers(self->view.reader->config)->len > 1)
        pen_text_right(pen, STYLE_FAINT, server);
}

/* Quiet days recede, so that the busy groups catch the eye. */
static void draw_activity(const int64_t *days, Pen *pen)
{
    g_autofree char *chart = chart_sparkline(days, ACTIVITY_DAYS, theme_is_ascii());
    const char *run = chart, *bar = chart;
    for (int day = 0; day < ACTIVITY_DAYS; day++) {
        bar = g_utf8_next_char(bar);
        if (day + 1 < ACTIVITY_DAYS && !days[day + 1] == !days[day])
            continue;
        pen_printf(pen, days[day] ? STYLE_CHART : STYLE_FAINT, "%.*s", (int)(bar - run), run);
        run = bar;
    }
}

static void draw_group_details(const Details *details, Pen *pen)
{
    long missed = (long)details->observed.missed;

    if (pen_room(pen) >= ACTIVITY_DAYS * (missed || details->observed.refused ? 2 : 1))
        draw_activity(details->activity, pen);
    title_add_count(pen, STYLE_WARNING, ngettext("%s missed", "%s missed", missed), missed);
    if (details->observed.refused)
        pen_printf(pen, STYLE_WARNING, "  %s", C_("group", "refused"));
    if (pen_room(pen) > COUNT_WIDTH + GAP)
        pen_printf(pen, STYLE_FAINT, "  %s", details->description);
}

static void draw_box(const GroupsView *self, const GroupRow *row, Pen *pen)
{
    Style style = row->box == BOX_OUTBOX ? STYLE_WARNING : STYLE_TEXT;
    Pen name = take_name(self, pen);
    pen_skip(&name, INDENT);
    pen_text(&name, style, row->name);
    g_autofree char *count = format_count(row->counts.listed);
    draw_count(pen, 0, row->box == BOX_SENT ? STYLE_READ : style, count);
}

static void draw_row(View *view, int index, Pen *pen)
{
    const GroupsView *self = (GroupsView *)view;
    const GroupRow *row = shown_row(self, index);
    if (is_heading(row)) {
        draw_heading(self, row, pen);
        return;
    }
    if (row->kind == ROW_BOX) {
        draw_box(self, row, pen);
        return;
    }
    const Details *details = detail_cache_get(self->details, row);
    GroupCounts counts = row->counts;
    if (row->kind == ROW_SEARCH && details)
        counts.unread = MAX(details->unread, 0);
    Pen name = take_name(self, pen);
    pen_skip(&name, INDENT);
    pen_text(&name, counts.unread ? STYLE_UNREAD : STYLE_TEXT, row->name);
    if (row->kind == ROW_GROUP || details)
        draw_counts(pen, counts);
    if (details && row->kind == ROW_GROUP)
        draw_group_details(details, pen);
    else if (details && details->matches < 0)
        pen_text(pen, STYLE_WARNING, _("its query has a mistake"));
    else if (details && details->matches > counts.unread)
        pen_printf(pen, STYLE_FAINT, ngettext("%s article", "%s articles", details->matches),
                   digits(details->matches).text);
}

static void draw(View *view, Area area)
{
    GroupsView *self = (GroupsView *)view;
    if (self->rows->len == 0) {
        frame_notice(view->reader, area, _("No subscriptions yet"),
                     config_servers(view->reader->config)->len > 0
                         ? _("{all-groups} browses the server's groups, and {subscribe} subscribes "
                             "to a group or to a pattern such as comp.lang.*")
                         : _("{all-groups} sets up a server and shows its groups."));
        return;
    }
    Pen pen = pen_for_row(area, 0, false);
    take_name(self, &pen);
    for (int i = 0; i < (int)G_N_ELEMENTS(count_labels); i++)
        draw_count(&pen, i, STYLE_FAINT, count_label(i));
    pen_skip(&pen, GAP);
    if (pen_room(&pen) >= ACTIVITY_DAYS) {
        /* TRANSLATORS: the heading over charts of the articles per day; 14 cells at most. */
        pen_text(&pen, STYLE_FAINT, _("Two weeks"));
    }
    view_draw_rows(view, (Area){area.y + 1, area.x, area.height - 1, area.width}, draw_row);
    detail_cache_fill(self->details);
}

const GroupRow *groups_view_selected(const Reader *reader)
{
    return shown_row(groups_view(reader), groups_view(reader)->view.scroll.cursor);
}

static void fold(View *view, bool folded)
{
    GroupsView *self = (GroupsView *)view;
    int index = view->scroll.cursor;
    while (index > 0 && !is_heading(shown_row(self, index)))
        index--;
    const GroupRow *heading = shown_row(self, index);
    if (!heading || is_folded(self, heading) == folded)
        return;
    if (!g_hash_table_remove(self->turned, heading->name))
        g_hash_table_add(self->turned, g_strdup(heading->name));
    view->scroll.cursor = index;
    arrange(self, heading);
}

/* What a search or a pattern stands for; NULL for other rows. */
static Query *query_of(Reader *reader, const GroupRow *row)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text =
        row->kind == ROW_PATTERN ? query_quote("group", row->name) : g_strdup(row->query);
    Query *query = text ? query_parse(text, &error) : NULL;
    reader_check(reader, error);
    return query;
}

static void open_row(View *view)
{
    const GroupRow *row = groups_view_selected(view->reader);
    if (!row)
        return;
    g_autofree char *name = g_strdup(row->name);
    g_autoptr(Query) query = row->kind == ROW_SEARCH ? query_of(view->reader, row) : NULL;
    if (is_heading(row))
        fold(view, !is_folded((GroupsView *)view, row));
    else if (row->kind == ROW_GROUP)
        groups_view_enter(view->reader, name);
    else if (row->kind == ROW_BOX)
        outbox_open(view->reader, row->box);
    else if (query)
        threads_view_open(view->reader, name, NULL, query);
}

static void catch_up(View *view)
{
    const GroupRow *row = groups_view_selected(view->reader);
    g_autoptr(Query) query = row ? query_of(view->reader, row) : NULL;
    if (query || (row && row->kind == ROW_GROUP))
        marks_catch_up(view->reader, &(Scope){.group = query ? NULL : row->name, .query = query},
                       row->name);
}

const char *group_in_view(const Reader *reader)
{
    Context context = reader_view(reader)->context;
    if (context & IN_THREADS)
        return threads_view(reader)->list->selection.group;
    const GroupRow *row = context & IN_GROUPS ? groups_view_selected(reader) : NULL;
    return row && row->kind == ROW_GROUP ? row->name : NULL;
}

/* Goes round from `skip` rows below the cursor, passing over the `present` group, if any. */
static bool open_unread_group(Reader *reader, int skip, const char *present)
{
    GroupsView *self = groups_view(reader);
    Scroll *scroll = &self->view.scroll;

    for (int step = skip; step < scroll->count + skip; step++) {
        const GroupRow *row = shown_row(self, (scroll->cursor + step) % scroll->count);
        if (row->kind != ROW_GROUP || !row->counts.unread || g_strcmp0(row->name, present) == 0)
            continue;
        /* The rows date from before the user left this list. */
        GroupCounts counts;
        if (!store_group_counts(reader->store, row->name, &counts) || !counts.unread)
            continue;
        g_autofree char *name = g_strdup(row->name);
        reader_pop_to_groups(reader);
        groups_view_enter(reader, name);
        return true;
    }
    return false;
}

bool groups_view_open_next(Reader *reader)
{
    reload(&groups_view(reader)->view);
    return open_unread_group(reader, 1, group_in_view(reader));
}

static void next_unread(View *view)
{
    if (!open_unread_group(view->reader, 0, NULL))
        reader_say(view->reader, "%s", _("No group has unread articles."));
}

void act_next_group(Reader *reader)
{
    if (!groups_view_open_next(reader))
        reader_say(reader, "%s", _("No other group has unread articles."));
}

void act_catch_up_next(Reader *reader)
{
    View *view = reader_view(reader);
    /* Its marks are set behind the screen, so it may still count as unread. */
    g_autofree char *done = g_strdup(group_in_view(reader));
    view->ops->catch_up(view);
    if (done)
        open_unread_group(reader, 1, done);
}

static void toggle_read(View *view)
{
    GroupsView *self = (GroupsView *)view;
    self->only_unread = !self->only_unread;
    arrange(self, groups_view_selected(view->reader));
    reader_say(view->reader, "%s",
               self->only_unread ? _("Showing only groups with unread articles.")
                                 : _("Showing all groups."));
}

static void release(View *view)
{
    GroupsView *self = (GroupsView *)view;
    errand_cancel(&self->loading);
    detail_cache_free(self->details);
    g_ptr_array_unref(self->rows);
    g_ptr_array_unref(self->shown);
    g_hash_table_unref(self->turned);
}

void groups_view_open(Reader *reader)
{
    static const ViewOps ops = {.draw = draw,
                                .free = release,
                                .reload = reload,
                                .open = open_row,
                                .read_on = open_row,
                                .search = search_everywhere,
                                .next_unread = next_unread,
                                .toggle_read = toggle_read,
                                .fold = fold,
                                .catch_up = catch_up};
    /* TRANSLATORS: what a key does, on the bottom line. Keep them short. */
    static const Hint hints[] = {{"open", N_("open")},
                                 {"all-groups", N_("all groups")},
                                 {"search", N_("search")},
                                 {"status", N_("status")},
                                 {"back", N_("quit")},
                                 {"check-news", N_("check")},
                                 {0}};
    GroupsView *self = view_new(sizeof *self, &ops, reader, IN_GROUPS, _("Groups"));
    self->view.hints = hints;
    self->rows = g_ptr_array_new();
    self->shown = g_ptr_array_new();
    self->turned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->details = detail_cache_new(reader);
    reader_push(reader, &self->view);
}

bool groups_view_is_empty(const Reader *reader)
{
    return groups_view(reader)->rows->len == 0;
}

void groups_view_select(Reader *reader, const char *name)
{
    GroupsView *self = groups_view(reader);
    for (int i = 0; shown_row(self, i); i++) {
        if (g_str_equal(shown_row(self, i)->name, name))
            self->view.scroll.cursor = i;
    }
}

void groups_view_enter(Reader *reader, const char *group)
{
    groups_view_select(reader, group);
    threads_view_open(reader, group, group, NULL);
}
