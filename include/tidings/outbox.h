/* What the user writes: drafts, the outbox and what was sent. Each is a post, bound to one server,
 * which goes by its name in the config. Every change survives a power cut once its call returns. */
#pragma once

#include "tidings/compose.h"
#include "tidings/store.h"

/* Never 0, and never used twice. */
typedef int64_t PostId;

/* These values are stored. */
typedef enum {
    POST_DRAFT,
    POST_QUEUED,      /* It goes out at the next sync. */
    POST_UNCONFIRMED, /* The server may have it. Each sync looks, but only the user resends it. */
    POST_REFUSED,     /* It stays until the user edits, resends or discards it. */
    POST_SENT,
} PostState;

/* "queued" and so on. The name is for JSON, and the label is its translation. */
const char *post_state_name(PostState state);
const char *post_state_label(PostState state);

/* The cells of the widest label that a post in the outbox can have. */
int outbox_state_width(void);

typedef enum { BOX_DRAFTS, BOX_OUTBOX, BOX_SENT, BOX_COUNT } Box;

/* Translate it with _(). */
const char *box_name(Box box);

/* Text is defused. */
typedef struct {
    PostId id;
    PostState state;
    char *server;
    char *subject, *recipients; /* The groups, or the addresses of mail. Never NULL. */
    char *message_id;           /* As the server knows it. NULL for drafts and mail. */
    char *note;                 /* Why it was refused or still waits; or NULL. */
    int64_t changed_at;
    int unanswered; /* How often it went out with no reply; if not 0, the server may have it. */
} Post;

void post_free(Post *post);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Post, post_free)

/* Looking */

/* Of Post: the outbox in the order of sending, and the others newest first. */
GPtrArray *store_posts(Store *store, Box box, GError **error);

/* Cheap. */
int64_t store_count_posts(Store *store, Box box);

/* These fail with ERROR_NOT_FOUND if there is no such post. */
Post *store_post(Store *store, PostId id, GError **error);
char *store_post_text(Store *store, PostId id, GError **error);      /* As the user wrote it. */
GBytes *store_post_article(Store *store, PostId id, GError **error); /* Not for a draft. */

/* The post that was sent under this Message-ID, or 0. */
PostId store_find_sent(Store *store, const char *message_id);

/* The first post, sent or on its way, that cancels or supersedes this Message-ID; or 0. */
PostId store_find_withdrawal(Store *store, const char *message_id);

/* Claiming */

/* The sole right to change or send one post, among all threads and processes. It ends when it is
 * freed, or when its process dies. */
typedef struct {
    Store *store;
    Post *post; /* Kept up to date by the calls that take the claim. */
    int lock;
} Claim;

/* Never waits: fails with ERROR_REFUSED if someone else has the claim. */
Claim *store_claim_post(Store *store, PostId id, GError **error);
void claim_free(Claim *claim);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claim, claim_free)

/* Fails with ERROR_REFUSED, saying what has become of it, unless the post is in that box. */
bool claim_expect(const Claim *claim, Box box, GError **error);

bool post_discard(Claim *claim, GError **error);

/* Drafts */

/* For an answer, `alternative` has the headers that would send it the other way, by mail or to the
 * groups; else NULL. Returns 0 on failure. */
PostId store_add_draft(Store *store, const char *server, const char *text, const char *alternative,
                       GError **error);

/* The file to give to an editor: whatever is saved there is the draft. A post in the outbox becomes
 * a draft again, and loses its Message-ID. One that was sent is ERROR_REFUSED. */
char *post_open_draft(Claim *claim, GError **error);

/* Turns an article into mail, or the reverse. Without an alternative, it has no recipients yet. */
bool post_reroute(Claim *claim, GError **error);

bool post_set_server(Claim *claim, const char *server, GError **error);

/* Files a draft under Sent once a mail program has taken it. */
bool post_record_mail(Claim *claim, GBytes *mail, const char *note, GError **error);

/* Queueing */

typedef struct {
    const char *server;
    const char *text;
    const Identity *identity; /* The one configured for the text's groups; may be NULL. */

    /* Optional, for the checks. */
    GHashTable *answers; /* Group -> PostingStatus, fresh from the server; overrides the catalog. */
    PostId queued_as;    /* So that it is not taken for a repeat of itself. */
} Submission;

/* draft_check() with all that the store knows: the server's groups, what was posted lately, and
 * whose article it is that the text cancels or supersedes. */
GPtrArray *store_check_submission(Store *store, const Submission *submission);

/* The article or mail that the text would become, but for its Message-ID and Cancel-Lock. */
GBytes *submission_preview(const Submission *submission, GError **error);

/* Gives the text its Message-ID and Cancel-Lock, and queues it in place of the claimed draft, if
 * there is one. If the same article waits already or went out within a day, nothing is queued:
 * that one is returned, and *is_repeat set. Returns 0 on failure. */
PostId store_queue(Store *store, const Submission *submission, Claim *draft, bool *is_repeat,
                   GError **error);

/* Queues a refused or unconfirmed post again, as it is and under the same Message-ID. */
bool post_retry(Claim *claim, GError **error);

/* For a server that is removed: what waits for it must not go to a later one of that name. */
bool store_hold_posts(Store *store, const char *server, GError **error);

/* Sending */

/* Call it before the first byte goes out. The attempt is unanswered until the next call. */
bool post_begin_attempt(Claim *claim, GError **error);

/* Moves a post within the outbox. `answered` says that the server replied to the attempt. */
bool post_settle(Claim *claim, PostState state, const char *note, bool answered, GError **error);

/* Files it under Sent, and marks the server's Message-ID for it as the user's own. */
bool post_record_sent(Claim *claim, const char *message_id, const char *note, GError **error);
