#include "tidings/attachment.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

#include "article/parsed.h"
#include "article/parts.h"
#include "article/pieces.h"
#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/text.h"

/* Leaves room for a number within the 255 bytes that file systems allow. */
enum { NAME_BYTES_MAX = 200 };

static char *safe_name(const char *given)
{
    g_autofree char *text = g_strstrip(text_defuse_line(given ? given : "", -1));
    const char *name = text;
    for (const char *at = text; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    /* The end of a long name is kept, since it tells the type. */
    gsize length = strlen(name);
    if (length > NAME_BYTES_MAX)
        name = g_utf8_find_next_char(name + length - NAME_BYTES_MAX, NULL);
    name += strspn(name, ".-~\" ");
    char *safe = g_strdup(*name ? name : "attachment");
    if (g_str_has_suffix(safe, "\""))
        safe[strlen(safe) - 1] = '\0';
    return safe;
}

Attachment *attachment_new(const char *name, const char *type, GBytes *data, char *fault)
{
    Attachment *attachment = g_new(Attachment, 1);
    attachment->name = safe_name(name);
    attachment->type = text_defuse_line(type ? type : "application/octet-stream", -1);
    attachment->data = data;
    attachment->fault = fault;
    return attachment;
}

static void attachment_free(void *data)
{
    Attachment *attachment = data;
    g_free(attachment->name);
    g_free(attachment->type);
    g_bytes_unref(attachment->data);
    g_free(attachment->fault);
    g_free(attachment);
}

typedef struct {
    GPtrArray *attachments, *pieces;
    const Article *article;
    guint part, total; /* By the article's subject; 0 if it does not say. */
} Collector;

static void collect_part(const Part *part, void *data)
{
    Collector *collector = data;
    if (part->kind == PART_MESSAGE)
        return;
    g_autoptr(GBytes) content = part_content(part, NULL, NULL);
    Slice text = slice_of_bytes(content);
    if (part->kind != PART_TEXT || part->name) {
        GBytes *copy = g_bytes_new(text.start, slice_length(text));
        const char *name = !part->name && part->kind == PART_HTML ? "article.html" : part->name;
        g_ptr_array_add(collector->attachments, attachment_new(name, part->type, copy, NULL));
    }
    for (Block block; part->kind == PART_TEXT && block_take(&text, &block);)
        g_ptr_array_add(collector->pieces, piece_new(&block, collector->article->charset,
                                                     collector->part, collector->total));
}

GPtrArray *attachments_decode(Article *const *articles, guint count)
{
    g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(piece_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *attachments = g_ptr_array_new_with_free_func(attachment_free);
    for (guint i = 0; i < count; i++) {
        Collector collector = {attachments, pieces, articles[i], 0, 0};
        char *id = article_header(articles[i], "Message-ID");
        if (id && !g_hash_table_add(seen, id))
            continue;
        g_autofree char *subject = article_header(articles[i], "Subject");
        if (subject)
            subject_part(subject, &collector.part, &collector.total);
        parts_walk(articles[i]->entity, articles[i]->charset, collect_part, &collector, NULL);
    }
    pieces_join(pieces, attachments);
    return attachments;
}

/* "photo.jpg", then "photo-2.jpg", and so on. */
static char *numbered_path(const char *folder, const char *name, guint number)
{
    const char *dot = strchr(name, '.');
    int stem = (int)(dot ? (gsize)(dot - name) : strlen(name));
    g_autofree char *numbered =
        number > 1 ? g_strdup_printf("%.*s-%u%s", stem, name, number, name + stem) : g_strdup(name);
    g_autofree char *on_disk = g_filename_from_utf8(numbered, -1, NULL, NULL, NULL);
    return g_build_filename(folder, on_disk ? on_disk : numbered, NULL);
}

/* Returns 0, or the errno of the failure. */
static int write_and_close(FILE *file, GBytes *data)
{
    Slice bytes = slice_of_bytes(data);
    gsize length = slice_length(bytes);
    bool ok = fwrite(bytes.start, 1, length, file) == length && fflush(file) == 0 &&
              fsync(fileno(file)) == 0;
    int cause = ok ? 0 : errno;
    return fclose(file) == 0 ? cause : errno;
}

char *attachment_save(const Attachment *attachment, const char *folder, GError **error)
{
    g_autofree char *name = safe_name(attachment->name);
    if (attachment->fault) {
        fail(error, ERROR_INPUT, _("%s was not saved: %s"), name, attachment->fault);
        return NULL;
    }
    int cause = g_mkdir_with_parents(folder, 0777) == 0 ? EEXIST : errno;
    for (guint number = 1; cause == EEXIST && g_file_test(folder, G_FILE_TEST_IS_DIR); number++) {
        g_autofree char *path = numbered_path(folder, name, number);
        /* "x" refuses whatever has that name, a symbolic link included. */
        FILE *file = fopen(path, "wxe");
        cause = file ? write_and_close(file, attachment->data) : errno;
        if (cause == 0)
            return g_steal_pointer(&path);
        if (file)
            g_unlink(path);
    }
    fail(error, ERROR_SYSTEM, _("cannot save %s in %s: %s"), name, folder, g_strerror(cause));
    return NULL;
}
