/* The links of the open article. */
#include <string.h>

#include "editor.h"
#include "go_to.h"
#include "handlers.h"
#include "menu.h"
#include "threads_view.h"
#include "workers.h"

typedef struct {
    GBytes *page;
    GArray *links;
} LinkSearch;

static void open_link(Reader *reader, int index, void *links)
{
    const char *url = g_array_index((GArray *)links, Link, index).url;
    g_autoptr(GError) error = NULL;
    if (url_is_link(url))
        go_to_text(reader, url, NULL);
    else
        browser_run(reader, url, &error);
    reader_check(reader, error);
}

static int compare_links(const void *left, const void *right, void *head_length)
{
    gsize head = GPOINTER_TO_SIZE(head_length);
    return (((const Link *)left)->start < head) - (((const Link *)right)->start < head);
}

static bool find_links(G_GNUC_UNUSED Store *store, void *data, G_GNUC_UNUSED GError **error)
{
    LinkSearch *search = data;
    const char *page = search->page ? g_bytes_get_data(search->page, NULL) : "";
    search->links = links_find(page);
    /* Those of the body first: the headers' addresses are seldom what is wanted. */
    const char *body = strstr(page, "\n\n");
    g_array_sort_with_data(search->links, compare_links, GSIZE_TO_POINTER(body ? body - page : 0));
    return true;
}

static void offer_links(Reader *reader, void *data)
{
    GArray *links = ((LinkSearch *)data)->links;
    if (links->len == 0) {
        reader_say(reader, "%s", _("This article has no links."));
        return;
    }
    if (reader->prompt || reader->menu)
        return;
    Menu *menu =
        menu_new(_("Links"), NULL, open_link, g_array_ref(links), (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < links->len; i++)
        menu_add(menu, 0, "%s", g_array_index(links, Link, i).url);
    menu_show(reader, menu);
}

static void link_search_free(void *data)
{
    LinkSearch *search = data;
    g_bytes_unref(search->page);
    g_clear_pointer(&search->links, g_array_unref);
    g_free(search);
}

void act_links(Reader *reader)
{
    static const ErrandKind kind = {LANE_RENDERING, find_links, offer_links, link_search_free};
    Reading *reading = &threads_view(reader)->reading;
    LinkSearch *search = g_new0(LinkSearch, 1);
    search->page = reading->article ? g_bytes_ref(reading->pager.owner) : NULL;
    if (reading->pager.length <= QUICK_ARTICLE_BYTES)
        errand_run_here(reader, &kind, search);
    else
        errand_start(reader, &kind, search, &reading->finding_links);
}
