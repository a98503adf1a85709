/* Writing articles and mail. A draft is what the user edits: UTF-8 headers, an empty line and the
 * body. CRLF, a BOM, the case of header names, extra spaces and leading empty lines make no
 * difference. A draft with To and without Newsgroups is mail; any other is an article. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "tidings/article.h"

/* Who is writing. Any field may be NULL, and so may a pointer to the whole. */
typedef struct {
    const char *name;
    const char *address;
    const char *organization;
    const char *reply_to;
    const char *signature;   /* The text itself, with or without its "-- " line. */
    const char *attribution; /* With {name}, {address}, {date} and {id}; empty for none. */
} Identity;

#define DEFAULT_ATTRIBUTION "On {date}, {name} wrote:"

/* Whether the text is one bare ASCII address, such as "ann@example.org". */
bool address_is_valid(const char *address);

/* Starting a draft. Nothing copied from another's article can add a header. */

/* Groups are separated by commas; NULL leaves the header to be filled in. */
char *draft_new(const Identity *identity, const char *groups);

/* Whether the author asks for answers by mail ("Followup-To: poster"). Tell the user and offer
 * draft_reply(); draft_followup() overrides the wish. */
bool article_wants_mail(const Article *article);

/* These two quote up to LIMIT_COPIED_BYTES, and then "[...]". */
char *draft_followup(const Identity *identity, const Article *parent);
char *draft_reply(const Identity *identity, const Article *parent);

/* Fails with ERROR_LIMIT for a longer text. */
char *draft_forward(const Identity *identity, const Article *article, GError **error);

/* Just the headers that say where draft_followup() and draft_reply() go. */
char *followup_route(const Article *parent);
char *reply_route(const Article *parent);

/* The body's paragraphs, with the signature as one of them but without its "-- " line. */
GStrv article_paragraphs(const Article *article);

/* Cuts the body down to those paragraphs, counted from 0, so that an answer quotes only them. */
void article_keep_paragraphs(Article *article, guint first, guint last);

/* The draft, addressed as `model` is: a follow-up becomes mail, or the reverse. */
char *draft_reroute(const char *draft, const char *model);

/* These fail with ERROR_INPUT unless the article is from the identity's address. */
char *draft_cancel(const Identity *identity, const Article *article, GError **error);
char *draft_supersede(const Identity *identity, const Article *article, GError **error);

/* Reading a draft. */

/* A header's value on one line; NULL if it is absent or empty. */
char *draft_header(const char *draft, const char *name);

/* The words of Newsgroups and Followup-To, each once. They may not be valid names. */
GStrv draft_groups(const char *draft);

bool draft_is_mail(const char *draft);

/* The line, counted from 1, at which to put the editor's cursor. */
guint draft_first_body_line(const char *draft);

/* Checking a draft. */

typedef enum {
    POSTING_ALLOWED, /* Also the answer when the server's groups are not known. */
    POSTING_MODERATED,
    POSTING_FORBIDDEN,
    POSTING_NO_SUCH_GROUP,
} PostingStatus;

/* What the caller knows. Any field may be NULL, and so may a pointer to the whole. */
typedef struct {
    PostingStatus (*group_status)(const char *group, void *data);
    void *data;
    GPtrArray *recent; /* GBytes of articles lately sent or queued, to warn of a repeat. */
} DraftContext;

typedef struct {
    bool is_error; /* An error bars sending; a warning is for the user to weigh. */
    guint line;    /* Of the draft, from 1; 0 for the whole. */
    char *message; /* Translated, without the line number. */
} DraftProblem;

/* An array of DraftProblem that frees its items, errors first. The identity stands in for a
 * missing From. */
GPtrArray *draft_check(const char *draft, const Identity *identity, const DraftContext *context);

bool draft_problems_bar_sending(const GPtrArray *problems);

/* Sending a draft. Each of these fails with ERROR_INPUT, naming the line and the cause, on the
 * first error that draft_check() finds without a context. */

/* The draft's own Message-ID if it has a valid one; else a random one that reveals nothing. */
char *draft_message_id(const char *draft);

/* The article to post, with CRLF line ends and dots not yet doubled. `now` is Unix time. The
 * secret, of 32 or more random bytes, makes the Cancel-Lock, and the Cancel-Key of a cancel or
 * supersede. */
GBytes *draft_to_article(const char *draft, const Identity *identity, const char *message_id,
                         int64_t now, GBytes *secret, GError **error);

/* For a built cancel or supersede of an article to which the server gave a Message-ID of its own:
 * the key has to be that of the ID that the article's lock was made from. */
GBytes *article_rekey(GBytes *article, const char *locked_id, GBytes *secret);

/* A built article as it should go out now: with an Injection-Date if its Date is over a day old. */
GBytes *article_stamp_injection(GBytes *article, int64_t now);

/* The mail for the standard input of `sendmail -oi -t`, with LF line ends. */
GBytes *draft_to_mail(const char *draft, const Identity *identity, int64_t now, GError **error);

/* A mailto: URL with the draft's recipients, subject and body. To may be all that it has yet. */
char *draft_to_mailto(const char *draft);
