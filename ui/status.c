/* The status view: the evidence of what each subscription has observed. */
#include "format.h"
#include "group_details.h"
#include "handlers.h"
#include "network.h"
#include "outbox.h"
#include "sheet.h"
#include "terminal.h"
#include "tidings/charts.h"
#include "tidings/layout.h"
#include "workers.h"

enum {
    INDENT = 3,

    GAP = 2,
    NARROWEST_TIMELINE = 8,
    WIDEST_TIMELINE = 60,
    MOST_GROUPS = 2000
};

typedef struct {
    SheetView sheet;
    Errand *errand;
    bool outdated;
} StatusView;

typedef struct {
    StatusView *view;
    Sheet *sheet;
    int width;
} Report;

enum { METHOD, OBSERVED, ATTEMPT, ARTICLES, START, CROSS_CHECK, MALFORMED, GAPS };

static void reload(View *view);

/* TRANSLATORS: the labels of the status view, in one column. */
static const char *const labels[] = {[METHOD] = N_("Method"),
                                     [OBSERVED] = N_("Observed"),
                                     [ATTEMPT] = N_("Last attempt"),
                                     [ARTICLES] = N_("Articles"),
                                     [START] = N_("Start"),
                                     [CROSS_CHECK] = N_("Cross-check"),
                                     [MALFORMED] = N_("Malformed IDs"),
                                     [GAPS] = N_("Gaps")};

static int label_width(void)
{
    int width = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++)
        width = MAX(width, cells_width(_(labels[i]), -1));
    return width;
}

static void add_fact(Sheet *sheet, const char *name, Style style, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

static void add_fact(Sheet *sheet, const char *name, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sheet_tab(sheet, INDENT);
    sheet_add(sheet, STYLE_FAINT, "%s", name);
    sheet_wrap(sheet, INDENT + label_width() + GAP, style, value);
}

/* The format takes the count as %s. */
static void list_count(GString *list, const char *format, int64_t count)
{
    /* TRANSLATORS: what stands between the items of a list. */
    g_string_append(list, list->len ? C_("list", ", ") : "");
    g_string_append_printf(list, format, digits(count).text);
}

static void add_counts(Sheet *sheet, const SubscriptionStatus *status)
{
    g_autoptr(GString) articles = g_string_new(""), checks = g_string_new(""),
                       gaps = g_string_new("");
    list_count(articles, ngettext("%s listed", "%s listed", status->listed), status->listed);
    list_count(articles, ngettext("%s fetched", "%s fetched", status->fetched), status->fetched);
    list_count(articles,
               ngettext("%s older on the server", "%s older on the server", status->older),
               status->older);
    add_fact(sheet, _(labels[ARTICLES]), STYLE_TEXT, "%s", articles->str);

    list_count(checks, _("%s only by NEWNEWS"), status->only_newnews);
    list_count(checks, _("%s only by number"), status->only_numbers);
    list_count(checks, ngettext("%s duplicate", "%s duplicates", status->duplicates),
               status->duplicates);
    add_fact(sheet, _(labels[CROSS_CHECK]), STYLE_TEXT, "%s", checks->str);
    if (status->malformed)
        add_fact(sheet, _(labels[MALFORMED]), STYLE_WARNING, "%s", digits(status->malformed).text);

    /* TRANSLATORS: article numbers that the server skipped. */
    list_count(gaps, ngettext("%s still asked for", "%s still asked for", status->holes),
               status->holes);
    list_count(gaps, ngettext("%s missed", "%s missed", status->missed), status->missed);
    add_fact(sheet, _(labels[GAPS]), status->holes || status->missed ? STYLE_WARNING : STYLE_GOOD,
             "%s", gaps->str);
}

static void add_facts(Sheet *sheet, const SubscriptionStatus *status)
{
    g_autofree char *from = format_moment(status->observed_from),
                    *to = format_moment(status->complete_to),
                    *attempt = format_moment(status->attempted_at);
    if (!status->attempted_at) {
        add_fact(sheet, _(labels[OBSERVED]), STYLE_WARNING, "%s", _("not synced yet"));
        return;
    }
    add_fact(sheet, _(labels[METHOD]), STYLE_TEXT, "%s",
             status->method == METHOD_NEWNEWS ? _("NEWNEWS, checked against article numbers")
                                              : _("article numbers, as NEWNEWS is not available"));
    if (status->complete_to)
        add_fact(sheet, _(labels[OBSERVED]), STYLE_GOOD, _("from %s, complete to %s"), from, to);
    else
        add_fact(sheet, _(labels[OBSERVED]), STYLE_WARNING, "%s", _("not complete yet"));
    if (status->estimated)
        add_fact(sheet, _(labels[START]), STYLE_TEXT, "%s", _("an estimate from Date headers"));
    if (status->error)
        add_fact(sheet, _(labels[ATTEMPT]), STYLE_ERROR, _("%s, failed: %s"), attempt,
                 status->error);
    else
        add_fact(sheet, _(labels[ATTEMPT]), STYLE_TEXT, "%s", attempt);
    add_counts(sheet, status);
}

static void add_losses(Sheet *sheet, const GroupCoverage *coverage)
{
    for (guint i = 0; i < coverage->losses->len; i++) {
        Loss loss = g_array_index(coverage->losses, Loss, i);
        g_autofree char *after = format_moment(loss.after), *by = format_moment(loss.noticed_at);
        long count = (long)loss.count;
        g_autofree char *text =
            loss.after
                ? g_strdup_printf(ngettext("%s article expired unseen between %s and %s",
                                           "%s articles expired unseen between %s and %s", count),
                                  digits(count).text, after, by)
                : g_strdup_printf(ngettext("%s article expired unseen before %s",
                                           "%s articles expired unseen before %s", count),
                                  digits(count).text, by);
        sheet_wrap(sheet, INDENT + GAP, STYLE_WARNING, text);
    }
    g_autofree char *when = format_moment(coverage->renumbered_at);
    g_autofree char *renumbered = g_strdup_printf(_("found renumbered at %s"), when);
    if (coverage->renumbered_at)
        sheet_wrap(sheet, INDENT + GAP, STYLE_FAINT, renumbered);
    if (coverage->refusal)
        sheet_wrap(sheet, INDENT + GAP, STYLE_ERROR, coverage->refusal);
}

static bool has_trouble(const GroupCoverage *coverage)
{
    return coverage->holes->len || coverage->missed->len || coverage->outstanding->len ||
           coverage->refusal;
}

static void add_groups(Store *store, Report *report, const GPtrArray *coverages)
{
    Sheet *sheet = report->sheet;
    int name_width = label_width();
    for (guint i = 0; i < coverages->len; i++)
        name_width =
            MAX(name_width, cells_width(((GroupCoverage *)coverages->pdata[i])->group, -1));
    name_width = MIN(name_width, report->width / 2);
    int timeline_width = CLAMP(report->width - INDENT - name_width - ACTIVITY_DAYS - 3 * GAP,
                               NARROWEST_TIMELINE, WIDEST_TIMELINE);
    /* TRANSLATORS: the heading over timelines of article numbers. */
    g_autofree char *heading = cells_pad(_("Coverage, oldest to newest"), timeline_width);
    if (coverages->len > 0) {
        sheet_tab(sheet, INDENT + name_width + GAP);
        sheet_add(sheet, STYLE_FAINT, "%s  %s", heading, _("Two weeks"));
        sheet_break(sheet);
    }
    for (guint i = 0; i < coverages->len; i++) {
        const GroupCoverage *coverage = coverages->pdata[i];
        if (i >= MOST_GROUPS && !has_trouble(coverage))
            continue;
        int64_t activity[ACTIVITY_DAYS];
        store_group_activity(store, coverage->group, activity, ACTIVITY_DAYS);
        g_autofree char *name = cells_pad(coverage->group, name_width + GAP);
        g_autofree char *timeline = chart_timeline(coverage, timeline_width, theme_is_ascii());
        g_autofree char *sparkline = chart_sparkline(activity, ACTIVITY_DAYS, theme_is_ascii());
        sheet_tab(sheet, INDENT);
        sheet_add(sheet, STYLE_TEXT, "%s", name);
        sheet_add(sheet, has_trouble(coverage) ? STYLE_WARNING : STYLE_GOOD, "%s", timeline);
        sheet_add(sheet, STYLE_CHART, "  %s", sparkline);
        sheet_break(sheet);
        add_losses(sheet, coverage);
    }
    if (coverages->len > MOST_GROUPS)
        sheet_wrap(sheet, INDENT, STYLE_FAINT, _("Further groups without gaps are left out."));
}

static bool add_subscription(Store *store, Report *report, const Subscription *subscription,
                             GError **error)
{
    g_autoptr(SubscriptionStatus) status = store_subscription_status(store, subscription, error);
    if (!status || !store_count_subscription(store, subscription, status, error))
        return false;
    g_autoptr(GPtrArray) coverages =
        store_group_coverage(store, subscription->server, subscription->pattern, error);
    if (!coverages)
        return false;
    sheet_break(report->sheet);
    sheet_add(report->sheet, STYLE_HEADING, " %s", subscription->pattern);
    sheet_add(report->sheet, STYLE_FAINT, "  %s", subscription->server);
    sheet_break(report->sheet);
    add_facts(report->sheet, status);
    add_groups(store, report, coverages);
    return true;
}

static bool add_waiting_posts(Store *store, Sheet *sheet, GError **error)
{
    g_autoptr(GPtrArray) posts = store_posts(store, BOX_OUTBOX, error);
    if (posts && posts->len) {
        sheet_break(sheet);
        sheet_wrap(sheet, 1, STYLE_HEADING, _(box_name(BOX_OUTBOX)));
    }
    for (guint i = 0; posts && i < posts->len; i++) {
        const Post *post = posts->pdata[i];
        add_fact(sheet, post_state_label(post->state), post_state_style(post->state), "%s%s%s",
                 post->subject, post->note ? ": " : "", post->note ? post->note : "");
    }
    return posts != NULL;
}

static bool write_report(Store *store, void *data, GError **error)
{
    Report *report = data;
    if (!add_waiting_posts(store, report->sheet, error))
        return false;
    g_autoptr(GPtrArray) subscriptions = store_subscriptions(store, error);
    for (guint i = 0; subscriptions && i < subscriptions->len; i++) {
        if (!add_subscription(store, report, subscriptions->pdata[i], error))
            return false;
    }
    if (!subscriptions)
        return false;
    if (subscriptions->len == 0) {
        sheet_break(report->sheet);
        sheet_wrap(report->sheet, 1, STYLE_TEXT,
                   _("Nothing is subscribed, so nothing is observed."));
    }
    return true;
}

static void show_report(G_GNUC_UNUSED Reader *reader, void *data)
{
    Report *report = data;
    sheet_view_show(&report->view->sheet, g_steal_pointer(&report->sheet));
    if (report->view->outdated)
        reload(&report->view->sheet.view);
}

static void report_free(void *data)
{
    g_clear_pointer(&((Report *)data)->sheet, sheet_free);
    g_free(data);
}

static void add_server_problems(Sheet *sheet, const Reader *reader)
{
    const GPtrArray *servers = config_servers(reader->config);
    for (guint i = 0; i < servers->len; i++) {
        const ConfigServer *server = servers->pdata[i];
        const char *problem = network_problem(reader, server->name);
        if (!problem)
            continue;
        sheet_break(sheet);
        sheet_wrap(sheet, 1, STYLE_HEADING, server->name);
        sheet_wrap(sheet, INDENT, STYLE_ERROR, problem);
    }
}

static void reload(View *view)
{
    static const ErrandKind kind = {LANE_READING, write_report, show_report, report_free};
    StatusView *self = (StatusView *)view;
    self->outdated = self->errand != NULL;
    if (self->outdated)
        return;
    Report report = {self, sheet_new(terminal_area().width), terminal_area().width};
    add_server_problems(report.sheet, view->reader);
    view->complete_to = store_complete_to(view->reader->store, NULL, NULL);
    errand_start(view->reader, &kind, g_memdup2(&report, sizeof report), &self->errand);
}

/* The legend stays in sight, however long the report is. */
static void draw(View *view, Area area)
{
    g_autofree char *legend = chart_timeline_legend(theme_is_ascii());
    g_autoptr(GPtrArray) rows = wrap_text(legend, area.width - 2);
    int top = MAX(area.height - (int)rows->len, area.height / 2);
    for (guint i = 0; i < rows->len; i++) {
        Pen pen = pen_for_row(area, top + (int)i, false);
        pen_printf(&pen, STYLE_FAINT, " %s", (char *)rows->pdata[i]);
    }
    sheet_view_draw(view, (Area){area.y, area.x, top, area.width});
}

static void release(View *view)
{
    errand_cancel(&((StatusView *)view)->errand);
    sheet_view_free(view);
}

void act_status(Reader *reader)
{
    static const ViewOps ops = {.draw = draw,
                                .free = release,
                                .reload = reload,
                                .step = sheet_view_step,
                                .search = sheet_view_search,
                                .search_again = sheet_view_search_again};
    static const Hint hints[] = {
        {"back", N_("back")}, {"check-news", N_("check")}, {"search", N_("find")}, {0}};
    StatusView *self = view_new(sizeof *self, &ops, reader, IN_TEXT, _("Status"));
    self->sheet.view.hints = hints;
    reader_push(reader, &self->sheet.view);
    errand_await(reader, &self->errand);
}
