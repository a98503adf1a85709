#include "pager.h"
#include "tidings/text.h"

typedef struct {
    View view;
    Pager pager;
} TextView;

static Pager *pager_of(View *view)
{
    return &((TextView *)view)->pager;
}

static void draw(View *view, Area area)
{
    view->scroll.area = (Area){area.y + 1, area.x + 1, area.height - 1, area.width - 2};
    pager_draw(view->reader, pager_of(view), view->scroll.area);
}

static void release(View *view)
{
    pager_clear(pager_of(view));
}

static void step(View *view, int rows)
{
    pager_step(pager_of(view), rows);
}

static bool stop(View *view)
{
    return pager_stop(pager_of(view));
}

static void search(View *view)
{
    pager_search(view->reader, pager_of(view));
}

static void search_again(View *view)
{
    pager_search_again(view->reader, pager_of(view));
}

void text_view_open(Reader *reader, const char *title, const char *text)
{
    static const ViewOps ops = {.draw = draw,
                                .free = release,
                                .step = step,
                                .stop = stop,
                                .search = search,
                                .search_again = search_again};
    static const Hint hints[] = {{"back", N_("back")}, {"search", N_("find")}, {0}};
    View *view = view_new(sizeof(TextView), &ops, reader, IN_TEXT, title);
    view->hints = hints;
    pager_show(pager_of(view), text_defuse_block(text, -1), LAYOUT_DEFAULT);
    reader_push(reader, view);
}
