/* Starting a draft: who writes it, to which server it goes, and its first text. */
#pragma once

#include "reader.h"
#include "tidings/outbox.h"

typedef enum {
    COMPOSE_NEW,
    COMPOSE_FOLLOW_UP,
    COMPOSE_REPLY,
    COMPOSE_FORWARD,
    COMPOSE_CANCEL,
    COMPOSE_SUPERSEDE,
} ComposeKind;

/* A draft that is about to be started. It is shared between the questions that lead up to it. */
typedef struct {
    ComposeKind kind;
    Article *parent;       /* NULL for a new article. */
    char *groups;          /* May be NULL. */
    PostId sent;           /* The parent, if it is a post of the user's; or 0. */
    GPtrArray *paragraphs; /* How each of the parent's begins, if only some are to be quoted. */
    guint first_quoted;
} Composition;

/* Takes the parent. */
Composition *composition_new(ComposeKind kind, Article *parent, const char *groups);
Composition *composition_ref(Composition *composition);
void composition_unref(void *composition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Composition, composition_unref)

/* Asks for a name and address if there are none, stores the draft and opens the editor. */
void compose_start(Reader *reader, Composition *composition);
