#include "cli/call.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/output.h"
#include "cli/progress.h"
#include "cli/waiting.h"
#include "tidings/articles.h"
#include "tidings/names.h"

void call_clear(Call *call)
{
    g_strfreev(call->operands);
    for (Option option = 0; option < OPTION_COUNT; option++)
        g_free(call->options[option]);
    g_clear_pointer(&call->store, store_close);
    g_clear_pointer(&call->config, config_unref);
}

char *call_operand(const Call *call, guint index)
{
    return index < call->operand_count ? argument_text(call->operands[index]) : NULL;
}

char *call_pattern(const Call *call, guint index, GError **error)
{
    g_autofree char *pattern = call_operand(call, index);
    if (!pattern)
        return g_strdup("*");
    return wildmat_check(g_strstrip(pattern), error) ? g_steal_pointer(&pattern) : NULL;
}

static bool are_message_ids(char *const *words)
{
    while (*words && message_id_is_valid(*words))
        words++;
    return !*words;
}

Query *call_query(const Call *call, guint first, const char *fallback, GError **error)
{
    if (first >= call->operand_count)
        return query_parse(fallback, error);
    /* No article has two IDs, so a list of them, as from xargs, can only mean each of them. */
    char **words = call->operands + first;
    g_autofree char *joined = g_strjoinv(are_message_ids(words) ? " or " : " ", words);
    g_autofree char *text = argument_text(joined);
    return query_parse(text, error);
}

int call_kind(const Call *call)
{
    g_auto(GStrv) kinds = g_strsplit(call->command->kinds, "|", -1);
    int kind = 0;
    while (kinds[kind + 1] && !g_str_equal(kinds[kind], call->operands[0]))
        kind++;
    return kind;
}

Format call_format(const Call *call)
{
    const char *name = call->options[command_option(call->command, "format")];
    if (g_strcmp0(name, "json") == 0)
        return FORMAT_JSON;
    return g_strcmp0(name, "ids") == 0 ? FORMAT_IDS : FORMAT_TEXT;
}

GPtrArray *call_servers(const Call *call, GError **error)
{
    const char *name = call->options[command_option(call->command, "server")];
    const GPtrArray *all = config_servers(call->config);
    g_autoptr(GPtrArray) servers = g_ptr_array_new();
    if (all->len && (!name || !*name)) {
        g_ptr_array_extend(servers, (GPtrArray *)all, NULL, NULL);
        return g_steal_pointer(&servers);
    }
    const ConfigServer *server = config_server(call->config, name, error);
    g_ptr_array_add(servers, (gpointer)server);
    return server ? g_steal_pointer(&servers) : NULL;
}

bool call_open_store(Call *call, Chores chores, GError **error)
{
    if (!call->store)
        call->store = store_open(config_store_setup(call->config), error);
    return call->store && (!chores || store_finish_chores(call->store, chores, error));
}

bool call_open_store_for(Call *call, const Query *query, GError **error)
{
    Chores chores = query_searches_text(query) ? CHORE_ALL : CHORE_MARKS | CHORE_SCORES;
    return call_open_store(call, chores, error);
}

bool call_finish_storing(Call *call, GError **error)
{
    for (bool more = true; more && !is_interrupted();) {
        if (!store_do_chore(call->store, CHORE_ALL, &more, error))
            return false;
        if (more)
            progress_show(_("articles left to index:"), store_search_gaps(call->store).unindexed,
                          0);
    }
    return true;
}

ArticleId call_find_article(const Call *call, const char *message_id, GError **error)
{
    ArticleId article = store_find_article(call->store, message_id);
    if (article && store_article_status(call->store, article).state != STATE_MISSING)
        return article;
    fail(error, ERROR_NOT_FOUND, _("%s is not listed; check the ID, or run 'tidings sync'"),
         message_id);
    return 0;
}

bool call_check_lone_id(const Call *call, const Query *query, GError **error)
{
    const char *text = query_text(query);
    return !message_id_is_valid(text) || call_find_article(call, text, error);
}

bool store_exists(void)
{
    return g_file_test(config_data_folder(), G_FILE_TEST_IS_DIR);
}

void share_one_heap(void)
{
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1);
    /* Left to itself, glibc would raise these after a long thread, and never give its room back. */
    mallopt(M_MMAP_THRESHOLD, 512 << 10);
    mallopt(M_TRIM_THRESHOLD, 2 << 20);
#endif
}
