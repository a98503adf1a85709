/* tidings show */
#include "cli/call.h"
#include "cli/output.h"
#include "tidings/article.h"
#include "tidings/articles.h"
#include "tidings/export.h"
#include "tidings/names.h"
#include "tidings/text.h"
#include "tidings/url.h"

/* With or without its angle brackets, or as a news: URL. */
static char *parse_id(const char *text, GError **error)
{
    g_autoptr(Url) url = url_is_link(text) ? url_parse_link(text, NULL) : NULL;
    g_autofree char *id = *text == '<' ? g_strdup(text) : g_strdup_printf("<%s>", text);
    if (url && url->id)
        return g_strdup(url->id);
    if (message_id_is_valid(id))
        return g_steal_pointer(&id);
    fail(error, ERROR_USAGE, _("'%s' is not a Message-ID such as <a1@example.org>"), text);
    return NULL;
}

static ArticleInfo *fetched_article(Call *call, const char *id, GError **error)
{
    ArticleId article = call_find_article(call, id, error);
    if (!article)
        return NULL;
    ArticleState state = store_article_status(call->store, article).state;
    if (state == STATE_FETCHED)
        return store_article_info(call->store, article, error);
    g_autofree char *quoted = g_shell_quote(id);
    fail(error, ERROR_NOT_FOUND,
         state == STATE_UNAVAILABLE ? _("%s is unavailable: no server had it when asked; to ask "
                                        "again, run: tidings fetch %s")
                                    : _("%s is not fetched yet; run: tidings fetch %s"),
         id, quoted);
    return NULL;
}

static void put_as_served(const char *lines, gsize size, G_GNUC_UNUSED void *data)
{
    g_autofree char *safe = output_is_terminal() ? text_defuse_block(lines, (gssize)size) : NULL;
    if (safe)
        put(STYLE_PLAIN, safe);
    else
        put_bytes(lines, size);
}

bool run_show(Call *call, GError **error)
{
    g_autofree char *text = call_operand(call, 0);
    g_autofree char *id = parse_id(g_strstrip(text), error);
    if (!id || !call_open_store(call, 0, error))
        return false;
    g_autoptr(ArticleInfo) info = fetched_article(call, id, error);
    if (!info)
        return false;
    if (call->options[OPTION_RAW])
        return export_article(call->store, info, false, put_as_served, NULL, error);
    g_autoptr(GBytes) bytes = store_article_body(call->store, info->id, error);
    g_autoptr(Article) article =
        bytes ? article_parse(bytes, call->options[OPTION_CHARSET], error) : NULL;
    if (!article)
        return false;
    g_autofree char *page =
        article_page(article, call->options[OPTION_HEADERS] ? PAGE_ALL_HEADERS : PAGE_DEFAULT);
    put(STYLE_PLAIN, page);
    return true;
}
