/* The files in an article. */
#include "bodies.h"
#include "editor.h"
#include "handlers.h"
#include "menu.h"
#include "threads_view.h"
#include "tidings/attachment.h"
#include "tidings/text.h"
#include "workers.h"

enum { SAVE_FILE, SAVE_AND_OPEN, SHOW_AS_TEXT };

typedef struct {
    ThreadsView *view;
    ArticleInfo *first; /* The part that the user asked about. */
    GArray *parts;
    GPtrArray *files;
    int chosen;
} Unpacking;

static void unpacking_clear(void *data)
{
    Unpacking *unpacking = data;
    g_clear_pointer(&unpacking->first, article_info_free);
    g_clear_pointer(&unpacking->parts, g_array_unref);
    g_clear_pointer(&unpacking->files, g_ptr_array_unref);
}

static void unpacking_release(void *unpacking)
{
    g_rc_box_release_full(unpacking, unpacking_clear);
}

static void show_as_text(Reader *reader, const Attachment *file)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(file->data, &size);
    g_autofree char *text = text_defuse_block(data ? data : "", (gssize)size);
    text_view_open(reader, file->name, text);
}

static const char *save_folder(const Reader *reader)
{
    const char *folder = config_text(reader->config, SETTING_SAVE_FOLDER);
    return folder ? folder : g_get_home_dir();
}

static void save_all(Reader *reader, const GPtrArray *files)
{
    g_autoptr(GError) error = NULL;
    for (guint i = 0; !error && i < files->len; i++)
        g_free(attachment_save(files->pdata[i], save_folder(reader), &error));
    if (reader_check(reader, error))
        reader_say(reader, ngettext("Saved %s file in %s.", "Saved %s files in %s.", files->len),
                   digits(files->len).text, save_folder(reader));
}

static void use_file(Reader *reader, int use, void *data)
{
    const Unpacking *unpacking = data;
    const Attachment *file = unpacking->files->pdata[unpacking->chosen];
    if (use == SHOW_AS_TEXT) {
        show_as_text(reader, file);
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *path = attachment_save(file, save_folder(reader), &error);
    if (path)
        reader_say(reader, _("Saved as %s."), path);
    if (path && use == SAVE_AND_OPEN)
        browser_run(reader, path, &error);
    reader_check(reader, error);
}

static void offer_uses(Reader *reader, int index, void *data)
{
    Unpacking *unpacking = data;
    if (index == (int)unpacking->files->len) {
        save_all(reader, unpacking->files);
        return;
    }
    const Attachment *file = unpacking->files->pdata[index];
    unpacking->chosen = index;
    Menu *menu =
        menu_new(file->name, file->fault, use_file, g_rc_box_acquire(unpacking), unpacking_release);
    menu_add(menu, 's', "%s", _("Save"));
    menu_add(menu, 'o', "%s", _("Save, and open with another program"));
    menu_add(menu, 'v', "%s", _("View as text"));
    menu_show(reader, menu);
}

static void offer_files(Reader *reader, void *data)
{
    Unpacking *unpacking = data;
    if (unpacking->files->len == 0) {
        reader_say(reader, "%s", _("This article has no attachments."));
        return;
    }
    Menu *menu = menu_new(_("Attachments"), NULL, offer_uses, g_rc_box_acquire(unpacking),
                          unpacking_release);
    for (guint i = 0; i < unpacking->files->len; i++) {
        const Attachment *file = unpacking->files->pdata[i];
        g_autofree char *size = g_format_size(g_bytes_get_size(file->data));
        menu_add(menu, 0, "%s  %s  %s  %s", file->name, file->type, size,
                 file->fault ? _("(damaged)") : "");
    }
    if (unpacking->files->len > 1)
        menu_add(menu, 'a', "%s", _("Save all"));
    menu_show(reader, menu);
}

static bool decode_parts(Store *store, void *data, GError **error)
{
    Unpacking *unpacking = data;
    g_autoptr(GPtrArray) articles = g_ptr_array_new_with_free_func((GDestroyNotify)article_free);
    for (guint i = 0; i < unpacking->parts->len; i++) {
        g_autoptr(GBytes) bytes =
            store_article_body(store, g_array_index(unpacking->parts, ArticleId, i), NULL);
        Article *article = bytes ? article_parse(bytes, NULL, error) : NULL;
        if (bytes && !article)
            return false;
        if (article)
            g_ptr_array_add(articles, article);
    }
    if (articles->len == 0)
        return fail(error, ERROR_NOT_FOUND, "%s", _("the server no longer has that"));
    unpacking->files = attachments_decode((Article **)articles->pdata, articles->len);
    return true;
}

static void start_decoding(Reader *reader, GArray *parts, void *data)
{
    static const ErrandKind kind = {LANE_READING, decode_parts, offer_files, unpacking_release};
    ThreadsView *view = data;
    Unpacking *unpacking = g_rc_box_new0(Unpacking);
    unpacking->parts = g_array_ref(parts);
    errand_start(reader, &kind, unpacking, &view->errand);
    errand_await(reader, &view->errand);
}

static void fetch_and_decode(ThreadsView *view, GArray *parts)
{
    bodies_ensure(view->view.reader, &view->bodies, parts,
                  (WithBodies){start_decoding, view, NULL});
}

static bool add_if_sibling(const Match *match, void *data)
{
    Unpacking *unpacking = data;
    if (match->info.id != unpacking->first->id &&
        subjects_are_siblings(match->info.subject, unpacking->first->subject))
        g_array_append_val(unpacking->parts, match->info.id);
    return true;
}

static bool find_siblings(Store *store, void *data, GError **error)
{
    Unpacking *unpacking = data;
    g_autofree char *text = query_quote("from", unpacking->first->author);
    g_autoptr(Query) query = query_parse(text, error);
    return query && store_each_match(store, query, DETAIL_INFO, add_if_sibling, unpacking, error);
}

static void fetch_parts(G_GNUC_UNUSED Reader *reader, void *data)
{
    Unpacking *unpacking = data;
    fetch_and_decode(unpacking->view, unpacking->parts);
}

void act_attachments(Reader *reader)
{
    static const ErrandKind kind = {LANE_READING, find_siblings, fetch_parts, unpacking_release};
    ThreadsView *view = threads_view(reader);
    g_autoptr(GArray) targets = threads_view_take_targets(view);
    if (!targets)
        return;
    g_autoptr(ArticleInfo) only =
        targets->len == 1
            ? store_article_info(reader->store, g_array_index(targets, ArticleId, 0), NULL)
            : NULL;
    guint part = 0, total = 0;
    if (!only || !subject_part(only->subject, &part, &total)) {
        fetch_and_decode(view, targets);
        return;
    }
    Unpacking unpacking = {
        .view = view, .first = g_steal_pointer(&only), .parts = g_steal_pointer(&targets)};
    errand_start(reader, &kind, g_rc_box_dup(sizeof unpacking, &unpacking), &view->errand);
}
