/* The actions that any view may have. */
#include "handlers.h"
#include "terminal.h"

/* Not every view has every operation. */
static void operate(View *view, void (*operation)(View *view))
{
    if (operation)
        operation(view);
}

void act_open(Reader *reader)
{
    operate(reader_view(reader), reader_view(reader)->ops->open);
}

void act_read_on(Reader *reader)
{
    View *view = reader_view(reader);
    if (view->ops->read_on)
        view->ops->read_on(view);
    else
        view_step_pages(view, 1);
}

void act_next_unread(Reader *reader)
{
    operate(reader_view(reader), reader_view(reader)->ops->next_unread);
}

void act_back(Reader *reader)
{
    View *view = reader_view(reader);
    if (!view->ops->back || !view->ops->back(view))
        reader_pop(reader);
}

void act_down(Reader *reader)
{
    view_step(reader_view(reader), 1);
}

void act_up(Reader *reader)
{
    view_step(reader_view(reader), -1);
}

void act_page_down(Reader *reader)
{
    view_step_pages(reader_view(reader), 1);
}

void act_page_up(Reader *reader)
{
    view_step_pages(reader_view(reader), -1);
}

void act_first(Reader *reader)
{
    view_step(reader_view(reader), -ALL_THE_WAY);
}

void act_last(Reader *reader)
{
    view_step(reader_view(reader), ALL_THE_WAY);
}

void act_catch_up(Reader *reader)
{
    operate(reader_view(reader), reader_view(reader)->ops->catch_up);
}

void act_fold(Reader *reader)
{
    reader_view(reader)->ops->fold(reader_view(reader), true);
}

void act_unfold(Reader *reader)
{
    reader_view(reader)->ops->fold(reader_view(reader), false);
}

void act_toggle_read(Reader *reader)
{
    operate(reader_view(reader), reader_view(reader)->ops->toggle_read);
}

void act_search(Reader *reader)
{
    operate(reader_view(reader), reader_view(reader)->ops->search);
}

void act_search_again(Reader *reader)
{
    operate(reader_view(reader), reader_view(reader)->ops->search_again);
}

void act_redraw(G_GNUC_UNUSED Reader *reader)
{
    terminal_forget_screen();
}

void act_suspend(Reader *reader)
{
    terminal_suspend();
    reader_reload(reader);
}

void act_quit(Reader *reader)
{
    reader_quit(reader);
}
