/* Writing articles to an mbox or a Maildir. */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "exchange/internal.h"

typedef struct Walk Walk;

struct Walk {
    Export *export;
    bool (*write)(Walk *walk, const ArticleInfo *info);
    GHashTable *delivered; /* For a Maildir: the names in it, without their flags. */
    GError *failure;
};

static bool visit(const Match *match, void *data)
{
    Walk *walk = data;
    if (match->info.status.state != STATE_FETCHED) {
        walk->export->totals->without_body++;
        return true;
    }
    return walk->write(walk, &match->info);
}

static bool write_matches(Walk *walk, GError **error)
{
    const Export *export = walk->export;
    bool ok =
        store_each_match(export->store, export->request->query, DETAIL_INFO, visit, walk, error);
    g_autoptr(GError) failure = walk->failure;
    if (ok && failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    return ok;
}

static bool needs_quote(const char *line, const char *end)
{
    while (line < end && *line == '>')
        line++;
    return (gsize)(end - line) >= strlen("From ") && memcmp(line, "From ", strlen("From ")) == 0;
}

/* With LF line ends. One more ">" before ">From " too keeps the quoting reversible. */
static void add_lines(GString *text, const char *line, gsize size, bool quotes)
{
    while (size > 0) {
        const char *feed = memchr(line, '\n', size);
        gsize length = feed ? (gsize)(feed - line) : size;
        if (quotes && needs_quote(line, line + length))
            g_string_append_c(text, '>');
        g_string_append_len(text, line, (gssize)length - (feed && length && feed[-1] == '\r'));
        g_string_append_c(text, '\n');
        length += feed != NULL;
        line += length;
        size -= length;
    }
}

/* Mail programs take it for the time of arrival, and insist on a year of four digits. */
static int64_t arrival(const ArticleInfo *info)
{
    return info->date >= 0 && info->date <= info->listed_at ? info->date : info->listed_at;
}

static void add_postmark(GString *entry, int64_t time)
{
    static const char DAYS[][4] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
    static const char MONTHS[][4] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                     "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    struct tm at = {0};
    gmtime_r(&(time_t){time}, &at);
    g_string_append_printf(entry, "From news %s %s %2d %02d:%02d:%02d %d\n", DAYS[at.tm_wday],
                           MONTHS[at.tm_mon], at.tm_mday, at.tm_hour, at.tm_min, at.tm_sec,
                           at.tm_year + 1900);
}

/* An article on its way out of the store. */
typedef struct {
    PieceTaker *take;
    void *data;
    bool quotes;
    GString *unwritten, *unfinished_line;
} Copy;

static void copy_piece(const char *piece, gsize size, void *data)
{
    Copy *copy = data;
    GString *lines = g_string_append_len(copy->unfinished_line, piece, (gssize)size);
    gsize rest = 0;
    while (rest < size && piece[size - rest - 1] != '\n')
        rest++;
    gsize whole = rest < size ? lines->len - rest : 0;
    add_lines(copy->unwritten, lines->str, whole, copy->quotes);
    g_string_erase(lines, 0, (gssize)whole);
    copy->take(copy->unwritten->str, copy->unwritten->len, copy->data);
    g_string_truncate(copy->unwritten, 0);
}

bool export_article(Store *store, const ArticleInfo *info, bool as_mbox, PieceTaker *take,
                    void *data, GError **error)
{
    g_autoptr(GString) text = g_string_sized_new(BUFSIZ);
    g_autoptr(GString) last_line = g_string_new(NULL);
    if (as_mbox)
        add_postmark(text, arrival(info));
    if (!store_read_body(store, info->id, copy_piece, &(Copy){take, data, as_mbox, text, last_line},
                         error))
        return false;
    add_lines(text, last_line->str, last_line->len, as_mbox);
    g_string_append(text, as_mbox ? "\n" : "");
    take(text->str, text->len, data);
    return true;
}

void export_to_stream(const char *piece, gsize size, void *stream)
{
    fwrite(piece, size, 1, stream);
}

static bool write_article(Walk *walk, const ArticleInfo *info, FILE *stream, bool as_mbox)
{
    if (!export_article(walk->export->store, info, as_mbox, export_to_stream, stream,
                        &walk->failure))
        return false;
    walk->export->totals->written++;
    return true;
}

static bool write_to_mbox(Walk *walk, const ArticleInfo *info)
{
    return write_article(walk, info, walk->export->stream, true) && !ferror(walk->export->stream);
}

bool mbox_export(Export *export, GError **error)
{
    return write_matches(&(Walk){.export = export, .write = write_to_mbox}, error);
}

static bool append_entry(FILE *mbox, const char *path, Store *store, const ArticleInfo *info,
                         GError **error)
{
    int file = fileno(mbox);
    struct stat before;
    if (fcntl(file, F_SETLK, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET}) != 0 ||
        fstat(file, &before) != 0)
        return fail_to_write(path, error);
    char edge[] = "From ";
    if (pread(file, edge, strlen(edge), 0) > 0 && !g_str_equal(edge, "From "))
        return fail(error, ERROR_INPUT, _("%s is not an mbox, and was left as it is"), path);
    if (before.st_size > 0 && pread(file, edge, 2, before.st_size - 2) == 2)
        fputs(edge[1] != '\n' ? "\n\n" : &"\n"[edge[0] == '\n'], mbox);

    if (export_article(store, info, true, export_to_stream, mbox, error) &&
        ((!ferror(mbox) && fsync(file) == 0) || fail_to_write(path, error)))
        return true;
    if (ftruncate(file, before.st_size) != 0)
        g_prefix_error(error, "%s", _("a part of the article is left in the file: "));
    return false;
}

bool mbox_append(const char *path, Store *store, const ArticleInfo *info, GError **error)
{
    int file = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    FILE *mbox = file >= 0 ? fdopen(file, "a") : NULL;
    if (!mbox) {
        fail_to_write(path, error);
        if (file >= 0)
            close(file);
        return false;
    }
    /* Or closing would write the rest of an entry that was taken back. */
    setvbuf(mbox, NULL, _IONBF, 0);
    bool ok = append_entry(mbox, path, store, info, error);
    fclose(mbox);
    return ok;
}

/* The name follows from the Message-ID, so a second export adds only what is missing. */
static bool write_to_maildir(Walk *walk, const ArticleInfo *info)
{
    g_autofree char *digest =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, info->message_id, -1);
    g_autofree char *name = g_strdup_printf("%.32s.tidings", digest);
    if (g_hash_table_contains(walk->delivered, name))
        return true;

    const char *maildir = walk->export->request->path;
    bool is_new = !info->status.read && !info->status.starred;
    g_autofree char *path =
        g_strconcat(maildir, is_new ? "/new/" : "/cur/", name, is_new ? "" : ":2,",
                    info->status.starred ? "F" : "", info->status.read ? "S" : "", NULL);
    g_autofree char *drafts = g_build_filename(maildir, "tmp", NULL);
    g_auto(Output) output = {0};
    return output_open(&output, path, drafts, &walk->failure) &&
           write_article(walk, info, output.stream, false) &&
           output_commit(&output, &walk->failure);
}

static void add_names(GHashTable *names, const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        g_hash_table_add(names, g_strndup(name, strcspn(name, ":,")));
}

bool maildir_export(Export *export, GError **error)
{
    static const char *const PARTS[] = {"tmp", "new", "cur"};
    const char *maildir = export->request->path;
    g_autoptr(GHashTable) delivered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    for (gsize i = 0; i < G_N_ELEMENTS(PARTS); i++) {
        char *folder = g_build_filename(maildir, PARTS[i], NULL);
        g_ptr_array_add(folders, folder);
        if (g_mkdir_with_parents(folder, 0700) != 0)
            return fail_to_write(folder, error);
        add_names(delivered, folder);
    }
    bool ok = write_matches(
        &(Walk){.export = export, .write = write_to_maildir, .delivered = delivered}, error);
    for (guint i = 0; i < folders->len; i++)
        folder_sync(folders->pdata[i]);
    folder_sync(maildir);
    return ok;
}
