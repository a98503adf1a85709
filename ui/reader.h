/* What all parts of the reader share: the store, the stack of views and the message line. */
#pragma once

#include "info_cache.h"
#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/sync.h"
#include "tidings/text.h"
#include "tidings/threads.h"
#include "view.h"

typedef struct Bindings Bindings;
typedef struct Bodies Bodies;
typedef struct Errand Errand;
typedef struct Menu Menu;
typedef struct Network Network;
typedef struct Prompt Prompt;
typedef struct Workers Workers;

/* They start from the config, and once changed by a key they last from group to group. */
typedef struct {
    ListOptions list;
    bool fold_threads, fold_quotes, zoomed;
} Choices;

struct Reader {
    Config *config; /* Replaced by reader_reload_config(). */
    Store *store;   /* The screen's own handle. */
    Sync *sync;
    Network *network;
    Workers *workers;
    Bindings *bindings;
    GArray *columns;
    InfoCache *infos;
    Choices choices;

    GPtrArray *views;
    Prompt *prompt;
    Menu *menu;
    /* Typed after an action's name; it answers the action's first question. */
    const char *argument;
    bool after_escape;
    guint keys_pressed;
    guint keys_at_posting; /* So many, when the last post was sent. */
    char *message;
    Style message_style;
    GPtrArray *undo;
    Bodies *to_save; /* Being fetched. Unlike a view's, they outlast it. */

    int64_t version;   /* Of the store, when the top view was last reloaded. */
    int64_t reload_at; /* When it is next due, by the monotonic clock; or 0. */
    int64_t reload_not_before;
    GQueue markings;  /* That wait for the worker; see marks.c. */
    bool wants_frame; /* Set while drawing, by what is still on the move. */
    Errand *chore;
    char *chore_problem; /* The last one that the user was told of. */
    bool quitting;
};

View *reader_view(const Reader *reader);

/* Takes the view, and reloads it. */
void reader_push(Reader *reader, View *view);

/* Asks first if that would drop a save. */
void reader_quit(Reader *reader);

/* Frees the top view. After the last one, the reader ends. */
void reader_pop(Reader *reader);

/* Pops all but the group list. */
void reader_pop_to_groups(Reader *reader);

/* Brings the top view up to date with the store: now, or at a pace that suits a running sync. */
void reader_reload(Reader *reader);
void reader_reload_soon(Reader *reader);

/* After the config file was edited. */
bool reader_reload_config(Reader *reader, GError **error);

/* A message stays until the next key. */
void reader_say(Reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);
void reader_warn(Reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* reader_say(), with the keys put in for each {action}. */
void reader_advise(Reader *reader, const char *text);

/* Shows the error, if there is one. Returns whether there was none. */
bool reader_check(Reader *reader, const GError *error);

/* store_remember(), showing any error. */
void reader_remember(Reader *reader, const char *key, const char *value);
