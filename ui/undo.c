#include "undo.h"

#include "bindings.h"
#include "handlers.h"

enum { MOST_STEPS = 1000 };

typedef struct {
    char *what;
    Undo undo;
    void *data;
    GDestroyNotify free;
} Step;

static void step_free(void *item)
{
    Step *step = item;
    step->free(step->data);
    g_free(step->what);
    g_free(step);
}

GPtrArray *undo_stack_new(void)
{
    return g_ptr_array_new_with_free_func(step_free);
}

void undo_push(Reader *reader, const char *what, Undo undo, void *data, GDestroyNotify free)
{
    if (reader->undo->len == MOST_STEPS)
        g_ptr_array_remove_index(reader->undo, 0);
    Step step = {g_strdup(what), undo, data, free};
    g_ptr_array_add(reader->undo, g_memdup2(&step, sizeof step));
}

bool undo_revise(Reader *reader, const void *data, const char *what)
{
    for (guint i = reader->undo->len; i-- > 0;) {
        Step *step = reader->undo->pdata[i];
        if (step->data != data)
            continue;
        g_free(step->what);
        step->what = g_strdup(what);
        if (!what)
            g_ptr_array_remove_index(reader->undo, i);
        return true;
    }
    return false;
}

void undo_announce(Reader *reader)
{
    const Step *step = reader->undo->pdata[reader->undo->len - 1];
    /* TRANSLATORS: here and elsewhere, {a-name} becomes a key. Leave it as it is. */
    g_autofree char *advice = bindings_expand(reader, _("{undo} undoes it."));
    reader_say(reader, "%s %s", step->what, advice);
}

void act_undo(Reader *reader)
{
    if (reader->undo->len == 0) {
        reader_say(reader, "%s", _("Nothing to undo."));
        return;
    }
    guint last = reader->undo->len - 1;
    Step *step = reader->undo->pdata[last];
    g_autoptr(GError) error = NULL;
    if (step->undo(reader, step->data, &error))
        reader_say(reader, _("Undone: %s"), step->what);
    reader_check(reader, error);
    g_ptr_array_remove_index(reader->undo, last);
}
