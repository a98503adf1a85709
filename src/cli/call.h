/* From the words of a command line to what a command works with. */
#pragma once

#include "cli/commands.h"

/* Finds the command and checks its options and operands, unless help or the version is wanted. */
bool call_parse(Call *call, char **arguments, GError **error);
void call_clear(Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

/* An argument as UTF-8. Never NULL. */
char *argument_text(const char *argument);

/* An operand as UTF-8; NULL if there are not that many. */
char *call_operand(const Call *call, guint index);

/* An operand that is a wildmat, or "*" if it is left out. */
char *call_pattern(const Call *call, guint index, GError **error);

/* The operands from `first` on as one query, or the fallback if there are none. */
Query *call_query(const Call *call, guint first, const char *fallback, GError **error);

/* The place of the first operand among the command's `kinds`. */
int call_kind(const Call *call);

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_IDS } Format;

Format call_format(const Call *call);

/* The server of --server, or each one without it; of ConfigServer. Fails if there is none. */
GPtrArray *call_servers(const Call *call, GError **error);

/* Opens call->store if need be, and finishes those chores. */
bool call_open_store(Call *call, Chores chores, GError **error);

/* The same, with the chores that the query's answer depends on. */
bool call_open_store_for(Call *call, const Query *query, GError **error);

/* The chores that follow from storing articles, with a bar if they take long. Ctrl-C ends them. */
bool call_finish_storing(Call *call, GError **error);

/* The listed article with this Message-ID; else 0, with ERROR_NOT_FOUND. */
ArticleId call_find_article(const Call *call, const char *message_id, GError **error);

/* Other queries may match nothing, but a lone Message-ID that is not listed is a mistake. */
bool call_check_lone_id(const Call *call, const Query *query, GError **error);

/* For a look that should not create a store. */
bool store_exists(void);

/* For threads that are busy in turns: glibc would let each keep all that it ever used. */
void share_one_heap(void);
