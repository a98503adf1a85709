/* One post as its readers will see it, below where it goes and what its checks found. */
#include <string.h>

#include "bindings.h"
#include "network.h"
#include "outbox.h"
#include "pager.h"
#include "tidings/names.h"
#include "tidings/subscriptions.h"
#include "tidings/text.h"

typedef struct {
    Style style;
    char *text;
} Remark;

typedef struct {
    View view;
    PostId id;
    char *text; /* Of a draft. */
    char *unwatched_group;
    GArray *remarks;
    Pager pager;

    /* The server's word on a draft's groups. */
    char *asked; /* The server and the groups. */
    JobId asking;
    GHashTable *answers;
} Preview;

static void remark_clear(void *remark)
{
    g_free(((Remark *)remark)->text);
}

static void remark(Preview *self, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
static void remark(Preview *self, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Remark added = {style, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(self->remarks, added);
}

static bool is_for_machines(const char *line, bool is_draft)
{
    static const char *const STARTS[] = {
        "References:",  "In-Reply-To:", "MIME-Version:", "Content-Transfer-Encoding:",
        "Cancel-Lock:", "Cancel-Key:",  "User-Agent:",   "Content-Type: text/plain; charset=UTF-8"};
    for (gsize i = 0; i < G_N_ELEMENTS(STARTS); i++)
        if (g_str_has_prefix(line, STARTS[i]))
            return true;
    return g_str_has_prefix(line, "Message-ID:") || (is_draft && g_str_has_prefix(line, "Date:"));
}

/* With every header that the user wrote, as the usual choice would hide some. */
static char *page_of(GBytes *bytes, bool is_draft)
{
    g_autoptr(Article) article = bytes ? article_parse(bytes, NULL, NULL) : NULL;
    if (!article)
        return NULL;
    g_autofree char *whole = article_page(article, PAGE_ALL_HEADERS);
    GString *page = g_string_new(NULL);
    const char *line = whole;
    for (const char *end; (end = strchr(line, '\n')) && end > line; line = end + 1)
        if (!is_for_machines(line, is_draft))
            g_string_append_len(page, line, end + 1 - line);
    return g_string_free(g_string_append(page, line), FALSE);
}

static void remark_on_problems(Preview *self, const GPtrArray *problems)
{
    for (guint i = 0; i < problems->len; i++) {
        const DraftProblem *problem = problems->pdata[i];
        Style style = problem->is_error ? STYLE_ERROR : STYLE_WARNING;
        const char *kind = problem->is_error ? _("Error") : _("Warning");
        if (problem->line)
            remark(self, style, _("%s, line %u: %s"), kind, problem->line, problem->message);
        else
            remark(self, style, "%s: %s", kind, problem->message);
    }
    if (problems->len == 0)
        remark(self, STYLE_GOOD, "%s", _("The checks found nothing wrong."));
}

static const Hint *draft_hints(bool is_mail, bool is_barred)
{
    /* clang-format off */
    static const Hint ARTICLE[] = {{"submit", N_("post")}, {"edit", N_("edit")},
        {"back", N_("keep as draft")}, {"discard", N_("discard")}, {"reroute", N_("mail instead")}, {0}};
    static const Hint MAIL[] = {{"submit", N_("mail")}, {"edit", N_("edit")},
        {"back", N_("keep as draft")}, {"discard", N_("discard")}, {"reroute", N_("post instead")}, {0}};
    /* clang-format on */
    return (is_mail ? MAIL : ARTICLE) + is_barred;
}

static void hear_of_groups(Reader *reader, const SyncEvent *event, void *data)
{
    Preview *self = data;
    if (event->kind == SYNC_POSTING)
        g_hash_table_insert(self->answers, g_strdup(event->group), GINT_TO_POINTER(event->number));
    if (event->kind == SYNC_DONE) {
        self->asking = 0;
        reader_reload(reader);
    }
}

static void ask_about_groups(Preview *self, const char *server)
{
    Reader *reader = self->view.reader;
    g_auto(GStrv) groups = draft_groups(self->text);
    g_autofree char *names = g_strjoinv(",", groups);
    g_autofree char *question = g_strconcat(server, " ", names, NULL);
    if (g_strcmp0(question, self->asked) == 0)
        return;
    g_free(self->asked);
    self->asked = g_steal_pointer(&question);
    network_abandon(reader, &self->asking);
    g_hash_table_remove_all(self->answers);
    if (*groups)
        self->asking = network_follow(reader, sync_ask_posting(reader->sync, server, groups),
                                      hear_of_groups, self);
}

static char *find_unwatched_group(Store *store, const char *text)
{
    g_autofree char *followup = draft_header(text, "Followup-To");
    g_autofree char *names =
        followup && *followup ? g_strdup(followup) : draft_header(text, "Newsgroups");
    g_autoptr(GPtrArray) subscriptions = store_subscriptions(store, NULL);
    if (!names || !subscriptions || is_cancel(text))
        return NULL;
    g_auto(GStrv) groups = g_strsplit(names, ",", -1);
    for (char **group = groups; *group; group++) {
        g_strstrip(*group);
        for (guint i = 0; i < subscriptions->len; i++)
            if (wildmat_match(((const Subscription *)subscriptions->pdata[i])->pattern, *group))
                return NULL;
    }
    return *groups && group_name_is_valid(*groups) && !g_str_equal(*groups, "poster")
               ? g_strdup(*groups)
               : NULL;
}

static void remark_on_answers(Preview *self)
{
    Reader *reader = self->view.reader;
    self->unwatched_group = find_unwatched_group(reader->store, self->text);
    if (!self->unwatched_group)
        return;
    g_autofree char *key = bindings_expand(reader, "{subscribe-pattern}");
    /* TRANSLATORS: a group, and the name of a key. */
    remark(self, STYLE_WARNING,
           _("%s is not subscribed, so you would miss the answers. %s subscribes."),
           self->unwatched_group, key);
}

static char *describe_draft(Preview *self, const Post *post, GError **error)
{
    Reader *reader = self->view.reader;
    if (!(self->text = store_post_text(reader->store, post->id, error)))
        return NULL;
    bool is_mail = draft_is_mail(self->text);
    g_autoptr(Identity) identity =
        config_identity(reader->config, is_mail ? NULL : post->recipients, error);
    if (!is_mail)
        ask_about_groups(self, post->server);
    Submission submission = {post->server, self->text, identity, .answers = self->answers};
    g_autoptr(GPtrArray) problems = store_check_submission(reader->store, &submission);
    if (is_mail)
        remark(self, STYLE_HEADING, "%s", _("This is private mail."));
    else
        remark(self, STYLE_HEADING, _("This is a public article, to be posted through %s."),
               post->server);
    if (post->note)
        remark(self, STYLE_WARNING, _("Last time it was refused: %s"), post->note);
    remark_on_problems(self, problems);
    if (!is_mail && !draft_problems_bar_sending(problems))
        remark_on_answers(self);
    if (self->asking && !is_mail)
        remark(self, STYLE_FAINT, _("%s has not said yet whether it has these groups."),
               post->server);
    self->view.hints = draft_hints(is_mail, draft_problems_bar_sending(problems));

    g_autoptr(GBytes) bytes = submission_preview(&submission, NULL);
    char *page = page_of(bytes, true);
    return page ? page : text_defuse_block(self->text, -1);
}

static char *describe_submitted(Preview *self, const Post *post, GError **error)
{
    /* clang-format off */
    static const Hint WAITING[] = {{"edit", N_("edit")}, {"submit", N_("try again")},
        {"discard", N_("discard")}, {"back", N_("back")}, {0}};
    static const Hint POSTED[] = {{"cancel-article", N_("cancel")}, {"supersede", N_("supersede")},
        {"back", N_("back")}, {0}};
    static const Hint MAILED[] = {{"back", N_("back")}, {0}};
    static const char *const FATES[] = {
        [POST_QUEUED] = N_("This waits to be posted through %s."),
        [POST_UNCONFIRMED] = N_("This may have been posted through %s; every sync looks for it."),
        [POST_REFUSED] = N_("This was refused by %s."),
        [POST_SENT] = N_("This was posted through %s.")};
    /* clang-format on */
    const Hint *sent_hints = post->message_id ? POSTED : MAILED;
    self->view.hints = post->state == POST_SENT ? sent_hints : WAITING;
    if (post->message_id)
        remark(self, post_state_style(post->state), _(FATES[post->state]), post->server);
    if (post->note)
        remark(self, post_state_style(post->state), "%s", post->note);
    if (post->message_id && store_find_withdrawal(self->view.reader->store, post->message_id))
        remark(self, STYLE_WARNING, "%s", _("You have cancelled or superseded it."));
    if (post->message_id)
        remark(self, STYLE_FAINT, "%s", post->message_id);
    g_autoptr(GBytes) bytes = store_post_article(self->view.reader->store, post->id, error);
    return page_of(bytes, false);
}

static void reload(View *view)
{
    Preview *self = (Preview *)view;
    g_array_set_size(self->remarks, 0);
    g_clear_pointer(&self->text, g_free);
    g_clear_pointer(&self->unwatched_group, g_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(Post) post = store_post(view->reader->store, self->id, &error);
    g_autofree char *page = NULL;
    if (post && post->state == POST_DRAFT)
        page = describe_draft(self, post, &error);
    else if (post)
        page = describe_submitted(self, post, &error);
    if (error)
        remark(self, STYLE_ERROR, "%s", error->message);
    if (!page || g_strcmp0(page, self->pager.page) != 0)
        pager_show(&self->pager, g_strdup(page ? page : ""), LAYOUT_HEADERS);
}

/* Returns how many rows they took. */
static int draw_remarks(const Preview *self, Area area)
{
    int row = 0;
    for (guint i = 0; i < self->remarks->len; i++) {
        const Remark *each = &g_array_index(self->remarks, Remark, i);
        g_autoptr(GPtrArray) rows = wrap_text(each->text, area.width);
        long left = (long)(self->remarks->len - i);
        if (row > 0 && row + (int)rows->len + (left > 1) > area.height) {
            Pen pen = pen_for_row(area, row, false);
            pen_printf(&pen, each->style, ngettext("and %ld more", "and %ld more", left), left);
            return row + 1;
        }
        for (guint j = 0; j < rows->len; j++) {
            Pen pen = pen_for_row(area, row++, false);
            pen_text(&pen, each->style, rows->pdata[j]);
        }
    }
    return row;
}

static void draw(View *view, Area area)
{
    Preview *self = (Preview *)view;
    int used =
        1 + draw_remarks(self, (Area){area.y + 1, area.x + 1, area.height / 2, area.width - 2});
    Pen pen = pen_for_row(area, used++, false);
    pen_repeat(&pen, STYLE_BORDER, GLYPH_HORIZONTAL, area.width);
    view->scroll.area = (Area){area.y + used, area.x, MAX(area.height - used, 0), area.width};
    pager_draw(view->reader, &self->pager, view->scroll.area);
}

static void step(View *view, int rows)
{
    pager_step(&((Preview *)view)->pager, rows);
}

static bool stop(View *view)
{
    return pager_stop(&((Preview *)view)->pager);
}

static void search(View *view)
{
    pager_search(view->reader, &((Preview *)view)->pager);
}

static bool back(View *view)
{
    if (((Preview *)view)->text)
        reader_advise(view->reader, _("Kept as a draft; {drafts} shows the drafts."));
    return false;
}

static void release(View *view)
{
    Preview *self = (Preview *)view;
    network_abandon(view->reader, &self->asking);
    g_hash_table_unref(self->answers);
    g_free(self->asked);
    pager_clear(&self->pager);
    g_array_unref(self->remarks);
    g_free(self->text);
    g_free(self->unwatched_group);
}

static const ViewOps PREVIEW_OPS = {.draw = draw,
                                    .free = release,
                                    .reload = reload,
                                    .step = step,
                                    .stop = stop,
                                    .search = search,
                                    .back = back};

void preview_open(Reader *reader, PostId id)
{
    if (preview_post(reader) == id) {
        reader_reload(reader);
        return;
    }
    Preview *self = view_new(sizeof *self, &PREVIEW_OPS, reader, IN_POSTS, _("Preview"));
    self->id = id;
    self->answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->remarks = g_array_new(FALSE, FALSE, sizeof(Remark));
    g_array_set_clear_func(self->remarks, remark_clear);
    reader_push(reader, &self->view);
}

void preview_close(Reader *reader, PostId id)
{
    if (preview_post(reader) == id)
        reader_pop(reader);
    else
        reader_reload(reader);
}

static const Preview *top_preview(const Reader *reader)
{
    return reader_view(reader)->ops == &PREVIEW_OPS ? (Preview *)reader_view(reader) : NULL;
}

PostId preview_post(const Reader *reader)
{
    return top_preview(reader) ? top_preview(reader)->id : 0;
}

const char *preview_text(const Reader *reader)
{
    return top_preview(reader) ? top_preview(reader)->text : NULL;
}

const char *preview_unwatched_group(const Reader *reader)
{
    return top_preview(reader) ? top_preview(reader)->unwatched_group : NULL;
}
