/* Saving articles to an mbox file, and piping them to a command. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "bodies.h"
#include "handlers.h"
#include "prompt.h"
#include "terminal.h"
#include "threads_view.h"
#include "tidings/export.h"
#include "workers.h"

typedef struct {
    GArray *articles;
    char *target; /* A path or a command. */
    FILE *file;   /* What the command will read. */
    long written;
} Output;

static void output_free(void *data)
{
    Output *output = data;
    if (output->file)
        (void)fclose(output->file);
    g_array_unref(output->articles);
    g_free(output->target);
    g_free(output);
}

static bool write_article(Store *store, const Output *output, ArticleId article, GError **error)
{
    g_autoptr(ArticleInfo) info = store_article_info(store, article, error);
    if (!info)
        return false;
    if (!output->file)
        return mbox_append(output->target, store, info, error);
    return export_article(store, info, output->articles->len > 1, export_to_stream, output->file,
                          error) &&
           ((fflush(output->file) == 0 && !ferror(output->file)) ||
            fail(error, ERROR_SYSTEM, _("cannot write a temporary file: %s"), g_strerror(errno)));
}

static bool write_articles(Store *store, Output *output, GError **error)
{
    for (guint i = 0; i < output->articles->len; i++) {
        ArticleId article = g_array_index(output->articles, ArticleId, i);
        if (store_article_status(store, article).state != STATE_FETCHED)
            continue;
        if (!write_article(store, output, article, error))
            return false;
        output->written++;
    }
    return output->written > 0 ||
           fail(error, ERROR_NOT_FOUND, "%s", _("the server no longer has that"));
}

static bool append_to_file(Store *store, void *data, GError **error)
{
    Output *output = data;
    g_autofree char *folder = g_path_get_dirname(output->target);
    g_mkdir_with_parents(folder, 0700);
    return write_articles(store, output, error);
}

static void warn_of_lacking(Reader *reader, const Output *output)
{
    long lacking = (long)output->articles->len - output->written;
    if (lacking > 0)
        reader_warn(reader,
                    ngettext("%s of the articles is no longer on the server.",
                             "%s of the articles are no longer on the server.", lacking),
                    digits(lacking).text);
}

static void report_saved(Reader *reader, void *data)
{
    const Output *output = data;
    reader_say(reader,
               ngettext("Saved %s article to %s.", "Saved %s articles to %s.", output->written),
               digits(output->written).text, output->target);
    warn_of_lacking(reader, output);
}

static bool write_to_pipe_file(Store *store, void *data, GError **error)
{
    Output *output = data;
    output->file = tmpfile();
    if (!output->file)
        return fail(error, ERROR_SYSTEM, _("cannot write a temporary file: %s"), g_strerror(errno));
    return write_articles(store, output, error);
}

static void run_command(Reader *reader, void *data)
{
    const Output *output = data;
    g_autoptr(GError) error = NULL;
    (void)lseek(fileno(output->file), 0, SEEK_SET);
    terminal_run((char *[]){"sh", "-c", output->target, NULL}, fileno(output->file), true, &error);
    warn_of_lacking(reader, output);
    reader_check(reader, error);
}

static void start_output(Reader *reader, const ErrandKind *kind, Output output)
{
    g_array_ref(output.articles);
    errand_start(reader, kind, g_memdup2(&output, sizeof output), NULL);
}

static void save_articles(Reader *reader, GArray *articles, void *path)
{
    static const ErrandKind kind = {LANE_WRITING, append_to_file, report_saved, output_free};
    start_output(reader, &kind, (Output){.articles = articles, .target = g_strdup(path)});
}

static void pipe_articles(Reader *reader, GArray *articles, void *command)
{
    static const ErrandKind kind = {LANE_WRITING, write_to_pipe_file, run_command, output_free};
    start_output(reader, &kind, (Output){.articles = articles, .target = g_strdup(command)});
}

static void save_as(Reader *reader, const char *name, void *view)
{
    if (!*name)
        return;
    g_autofree char *path =
        g_str_has_prefix(name, "~/")
            ? g_build_filename(g_get_home_dir(), name + 2, NULL)
            : g_canonicalize_filename(name, config_text(reader->config, SETTING_SAVE_FOLDER));
    g_autoptr(GArray) targets = threads_view_take_targets(view);
    if (targets)
        bodies_ensure(reader, &reader->to_save, targets,
                      (WithBodies){save_articles, g_strdup(path), g_free});
}

void act_save(Reader *reader)
{
    ThreadsView *view = threads_view(reader);
    const char *group = view->list->selection.group;
    g_autofree char *name = g_strconcat(group && *group != '.' ? group : "saved", ".mbox", NULL);
    prompt_ask(reader, &(Question){.label = _("Add to the mbox file:"),
                                   .initial = g_strdelimit(name, "/", '_'),
                                   .history = "save",
                                   .accepted = save_as,
                                   .data = view});
}

static void pipe_to(Reader *reader, const char *command, void *data)
{
    ThreadsView *view = data;
    g_autoptr(GArray) targets = *command ? threads_view_take_targets(view) : NULL;
    if (targets)
        bodies_ensure(reader, &view->bodies, targets,
                      (WithBodies){pipe_articles, g_strdup(command), g_free});
}

void act_pipe(Reader *reader)
{
    prompt_ask(reader, &(Question){.label = _("Pipe to:"),
                                   .history = "pipe",
                                   .accepted = pipe_to,
                                   .data = threads_view(reader)});
}
