/* Storing an archive's articles as fetched, from no server. */
#include "exchange/archive_reader.h"
#include "exchange/internal.h"
#include "tidings/articles.h"
#include "tidings/listing.h"

enum { LOAD_BYTES = 4 << 20, LOAD_ARTICLES = 4000, STEP_ARTICLES = 128, FAULTS_NAMED = 100 };

typedef struct {
    GBytes *bytes;
    Overview *overview;
    ArticleId article;
    bool is_known;
} Parsed;

typedef struct {
    Import *import;
    ArchiveReader *reader;
    int64_t articles;

    /* One load is stored on a thread of its own, while the next is read. */
    GArray *load; /* Of Parsed: whole, so that no transaction waits for a pipe. */
    bool is_last;
    int64_t known;
    GError *failure;
} Archive;

static void parsed_clear(void *data)
{
    Parsed *parsed = data;
    g_bytes_unref(parsed->bytes);
    g_free(parsed->overview);
}

static void leave_out(Import *import, int64_t line, const char *cause)
{
    if (import->report->left_out < FAULTS_NAMED)
        report_left_out(import->report, (Place){import->input->name, line}, cause);
    else
        import->report->left_out++;
}

/* Returns whether there may be more. */
static bool read_load(Archive *archive, GArray *load)
{
    for (gsize bytes = 0; bytes < LOAD_BYTES && load->len < LOAD_ARTICLES;) {
        ArchiveEntry entry;
        if (!archive_reader_next(archive->reader, &entry))
            return false;
        archive->articles++;
        gsize size = 0;
        const char *text = entry.bytes ? g_bytes_get_data(entry.bytes, &size) : NULL;
        Parsed parsed = {.bytes = entry.bytes,
                         .overview = text ? overview_parse_archived(text, size) : NULL};
        bytes += size;
        if (parsed.overview) {
            g_array_append_val(load, parsed);
            continue;
        }
        leave_out(archive->import, entry.line,
                  entry.fault ? entry.fault : _("the article has no Message-ID"));
        parsed_clear(&parsed);
        g_free(entry.fault);
    }
    return true;
}

static void list_one(Store *store, Parsed *parsed)
{
    const Overview *overview = parsed->overview;
    parsed->is_known =
        store_add_sighting(store, 0, NULL, overview, &parsed->article) == SIGHTING_KNOWN;
    if (parsed->is_known && store_article_status(store, parsed->article).state == STATE_MISSING) {
        store_revive(store, overview->id);
        store_add_sighting(store, 0, NULL, overview, &parsed->article);
    }
}

/* Listings are quicker in a row than between bodies. */
static void store_some(Archive *archive, Parsed *first, guint count)
{
    Store *store = archive->import->store;
    for (Parsed *each = first; each < first + count; each++)
        list_one(store, each);
    for (Parsed *each = first; each < first + count; each++) {
        archive->known +=
            each->is_known && store_article_status(store, each->article).state == STATE_FETCHED;
        store_add_body(store, each->article, each->bytes, BODY_IMPORTED);
    }
}

static bool store_load(Archive *archive, GError **error)
{
    Store *store = archive->import->store;
    const GArray *load = archive->load;
    guint done = 0;
    do {
        if (!store_begin(store, error))
            return false;
        for (guint first = done;
             done < load->len && (done == first || !store_turn_is_over(store));) {
            guint count = MIN(load->len - done, STEP_ARTICLES);
            store_some(archive, &g_array_index(load, Parsed, done), count);
            done += count;
        }
        bool is_end = archive->is_last && done == load->len;
        if (!store_commit(store, is_end ? COMMIT_DURABLE : COMMIT_ORDERED, error))
            return false;
    } while (done < load->len);
    return true;
}

static void count_known(Archive *archive)
{
    Store *store = archive->import->store;
    for (guint i = 0; i < archive->load->len; i++) {
        ArticleId article =
            store_find_article(store, g_array_index(archive->load, Parsed, i).overview->id);
        archive->known += article && store_article_status(store, article).state == STATE_FETCHED;
    }
}

static void *take_load(void *data)
{
    Archive *archive = data;
    if (archive->import->request->dry_run)
        count_known(archive);
    else
        store_load(archive, &archive->failure);
    g_clear_pointer(&archive->load, g_array_unref);
    return NULL;
}

static bool take_all_loads(Archive *archive, GError **error)
{
    const ImportRequest *request = archive->import->request;
    const Input *input = archive->import->input;
    g_autoptr(Store) syncer = store_open(config_store_setup(archive->import->config), error);
    if (!syncer)
        return false;
    GThread *taker = NULL;
    bool is_wanted = true;
    for (bool more = true; more && is_wanted;) {
        g_autoptr(GArray) load = g_array_new(FALSE, FALSE, sizeof(Parsed));
        g_array_set_clear_func(load, parsed_clear);
        more = read_load(archive, load);
        if (taker) {
            store_sync_ahead(syncer);
            g_thread_join(g_steal_pointer(&taker));
        }
        if (archive->failure)
            break;
        archive->load = g_steal_pointer(&load);
        archive->is_last = !more;
        taker = g_thread_new("import", take_load, archive);
        is_wanted = !more || !request->progress ||
                    request->progress(input->position, input->size, request->data);
    }
    if (taker)
        g_thread_join(g_steal_pointer(&taker));
    if (!archive->failure)
        return is_wanted ||
               fail(error, ERROR_CANCELLED, _("interrupted; what was imported so far is kept"));
    g_propagate_error(error, archive->failure);
    return false;
}

bool archive_import(Import *import, GError **error)
{
    const ImportRequest *request = import->request;
    Input *input = import->input;
    g_autoptr(ArchiveReader) reader =
        archive_reader_new(input, config_store_setup(import->config)->folder);
    Archive archive = {.import = import, .reader = reader};
    if (reader && !take_all_loads(&archive, error))
        return false;
    report_count(import->report, _("Articles in the file:"), archive.articles);
    if (!request->dry_run)
        report_count(import->report, _("New articles:"),
                     archive.articles - archive.known - import->report->left_out);
    report_count(import->report, _("Already here:"), archive.known);
    return input_check(input, error);
}
