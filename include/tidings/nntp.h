/* An NNTP connection (RFC 3977, 4642, 4643, 8054), driven by one thread at a time.
 *
 * Queue any number of commands, then read their replies in order. No reply is ever cut short
 * silently. ERROR_CONNECTION and ERROR_CANCELLED end the connection: every later call fails too. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

enum { NNTP_PORT = 119, NNTP_TLS_PORT = 563, NNTP_DEFAULT_TIMEOUT = 30 };

typedef enum {
    NNTP_SECURITY_TLS,        /* From the first byte. */
    NNTP_SECURITY_STARTTLS,   /* Required. */
    NNTP_SECURITY_IF_OFFERED, /* STARTTLS is tried if it is listed, or if there is no list. */
    NNTP_SECURITY_OFF,
} NntpSecurity;

typedef enum {
    NNTP_COMPRESS_AUTO, /* On a slow link, and never under TLS. */
    NNTP_COMPRESS_ON,
    NNTP_COMPRESS_OFF,
} NntpCompress;

/* Where and how to connect. The strings are the caller's, and all but the host may be NULL. */
typedef struct {
    char *host; /* A name or an address, without brackets. */
    int port;   /* 0 for the usual one. */
    NntpSecurity security;
    char *ca_file;     /* Trusted in place of the system's authorities. */
    char *fingerprint; /* SHA-256 in hex. This certificate is trusted, and no other. */
    char *proxy;       /* socks5://HOST:PORT. Never bypassed. */
    char *user, *password;
    bool allow_cleartext_password;
    int timeout; /* Seconds of silence that end a wait; 0 for the default. */
    NntpCompress compress;
    char *name; /* The user's name for the server, for the commands that errors suggest. */
} NntpEndpoint;

typedef struct Nntp Nntp;

/* Connecting */

/* Returns a connection that is ready for reader commands, and logged in if there is a user.
 * Cancelling (the cancellable may be NULL) wakes this and every later wait. Fails with
 *   ERROR_CONNECTION   unreachable, silent, or busy, as with too many connections
 *   ERROR_REFUSED      the server does not serve us
 *   ERROR_LOGIN        the password is wrong, or is NULL and was asked for
 *   ERROR_CLEARTEXT    TLS is required, or a password would go without it
 *   ERROR_CERTIFICATE  see nntp_error_fingerprint()
 *   ERROR_INPUT        the endpoint's CA file, fingerprint, proxy or login is malformed */
Nntp *nntp_connect(const NntpEndpoint *endpoint, GCancellable *cancellable, GError **error);

/* Says QUIT, without waiting, and frees. Accepts NULL. */
void nntp_close(Nntp *nntp);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Nntp, nntp_close)

void nntp_set_cancellable(Nntp *nntp, GCancellable *cancellable);

/* The fingerprint of the certificate that an ERROR_CERTIFICATE is about, or NULL. */
char *nntp_error_fingerprint(const GError *error);

/* A SHA-256 fingerprint as people paste it (any case, with or without colons) in the form
 * "AB:CD:...". Fails with ERROR_INPUT. */
char *nntp_fingerprint_parse(const char *text, GError **error);

/* Fails with ERROR_INPUT unless the text is a proxy that nntp_connect() takes. */
bool nntp_proxy_check(const char *proxy, GError **error);

/* Appends the dialogue of all later connections to a private file, without passwords. Call it
 * before any thread starts. */
bool nntp_trace_to(const char *path, GError **error);

/* What is known of a connection */

typedef enum {
    NNTP_FEATURE_NEWNEWS,
    NNTP_FEATURE_OVER, /* If not, XOVER may still work. */
    NNTP_FEATURE_COMPRESS,
} NntpFeature;

typedef enum { NNTP_UNKNOWN, NNTP_NO, NNTP_YES } NntpSupport;

/* Where it can, CAPABILITIES rides with the caller's first flight, so the answer may be
 * NNTP_UNKNOWN until the first reply is read. On NNTP_UNKNOWN, try the command. */
NntpSupport nntp_supports(const Nntp *nntp, NntpFeature feature);

/* Waiting past it fails as a timeout does. By the monotonic clock; 0 for none. */
void nntp_set_deadline(Nntp *nntp, int64_t deadline);

bool nntp_uses_tls(const Nntp *nntp);

/* Whether the shortest round trip so far, counting the wait for the greeting, is beyond a LAN's. */
bool nntp_is_far(const Nntp *nntp);

typedef struct {
    int64_t bytes;  /* Received, before any inflating. */
    int64_t waited; /* The microseconds that reading has waited for them. */
    bool is_compressed;
} NntpTraffic;

NntpTraffic nntp_traffic(const Nntp *nntp);

/* Sends what is queued, as far as that needs no waiting. Reading does so too, but only once it has
 * used up what has come. */
void nntp_flush(Nntp *nntp);

/* Whether a line or a failure is there to be read. Never waits. */
bool nntp_is_ready(Nntp *nntp);

/* How many queued commands have a status line still to be read. */
guint nntp_pending(const Nntp *nntp);

/* False once the connection has failed, or the server has closed it while idle. Never waits. */
bool nntp_is_alive(Nntp *nntp);

/* Commands and replies */

typedef enum {
    NNTP_CAPABILITIES_FOLLOW = 101,
    NNTP_DATE_IS = 111,
    NNTP_READY = 200,
    NNTP_READY_NO_POSTING = 201,
    NNTP_COMPRESSING = 206,
    NNTP_GROUP_SELECTED = 211,
    NNTP_LIST_FOLLOWS = 215,
    NNTP_ARTICLE_FOLLOWS = 220,
    NNTP_HEAD_FOLLOWS = 221,
    NNTP_BODY_FOLLOWS = 222,
    NNTP_ARTICLE_EXISTS = 223,
    NNTP_OVERVIEW_FOLLOWS = 224,
    NNTP_HEADERS_FOLLOW = 225,
    NNTP_NEW_ARTICLES_FOLLOW = 230,
    NNTP_NEW_GROUPS_FOLLOW = 231,
    NNTP_POSTED = 240,
    NNTP_LOGGED_IN = 281,
    NNTP_SEND_ARTICLE = 340,
    NNTP_SEND_PASSWORD = 381,
    NNTP_START_TLS = 382,
    NNTP_CLOSING = 400,
    NNTP_SERVER_FAULT = 403,
    NNTP_NO_SUCH_GROUP = 411,
    NNTP_NO_CURRENT_ARTICLE = 420,
    NNTP_NO_SUCH_NUMBER = 423,
    NNTP_NO_SUCH_ID = 430,
    NNTP_POSTING_FORBIDDEN = 440,
    NNTP_ARTICLE_REMOVED = 451, /* Some providers' 430. */
    NNTP_LOGIN_NEEDED = 480,
    NNTP_TLS_NEEDED = 483,
    NNTP_UNKNOWN_COMMAND = 500,
    NNTP_SYNTAX_ERROR = 501,
    NNTP_DENIED = 502,
    NNTP_NOT_SUPPORTED = 503,
} NntpCode;

typedef struct {
    int code;
    const char *text;   /* What follows the code, defused. Valid until the next reply is read. */
    const char *server; /* The endpoint's name; it lasts as long as the connection. */
} NntpReply;

/* Whether a block follows. 211 counts as the reply to GROUP: LISTGROUP is not supported. */
bool nntp_code_has_block(int code);

/* 500, 501, 503: another command may do the job. */
bool nntp_code_is_unsupported(int code);

/* 420, 423, 430, 451: no such article, or none in the range. */
bool nntp_code_is_missing(int code);

/* Turns an unwanted reply into an error that quotes it, and returns false: ERROR_LOGIN for 480,
 * ERROR_CLEARTEXT for 483, ERROR_NOT_FOUND for 411 and a missing article, else ERROR_REFUSED. */
bool nntp_fail_reply(const NntpReply *reply, GError **error);

/* Adds a command, given without CRLF, to the next flight, which leaves when a read needs the
 * network. One with a line end in it or past 512 octets is ERROR_INPUT, and is not queued. */
bool nntp_queue(Nntp *nntp, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Reads the next status line, first discarding what is left of the previous block. A 400, with
 * which a server hangs up, is ERROR_CONNECTION; every other code is the caller's to judge. */
bool nntp_read_reply(Nntp *nntp, NntpReply *reply, GError **error);

/* The next line of the block, unstuffed and with a NUL in place of its line end. It may be changed,
 * and is valid until the next call. Returns NULL at the end, and with an error. After ERROR_LIMIT
 * one overlong line has been skipped, and reading can go on. The length may be NULL. */
char *nntp_read_line(Nntp *nntp, gsize *length, GError **error);

/* The whole block, unstuffed and otherwise as served. Past LIMIT_ARTICLE_BYTES it fails with
 * ERROR_LIMIT and, rather than wait for the rest, ends the connection. An overlong line is
 * ERROR_LIMIT too, but the next reply can be read. For the folder, see spool.h. */
GBytes *nntp_read_block(Nntp *nntp, const char *spool_folder, GError **error);

/* Discards what is left of the block, if there is one. */
bool nntp_skip_block(Nntp *nntp, GError **error);

/* Switches COMPRESS DEFLATE on for the commands queued after this call, if the endpoint's setting
 * and the server allow. They wait for its reply, which comes with those of the commands before it.
 * A refusal is no failure, and is asked only once. */
bool nntp_compress_if_worthwhile(Nntp *nntp, GError **error);

/* Posts an article with LF or CRLF line ends. The reply is the server's last word: NNTP_POSTED or a
 * refusal. After a failure, the server may or may not have the article. No reply may be pending. */
bool nntp_post(Nntp *nntp, const char *article, gsize length, NntpReply *reply, GError **error);

/* Parsers. Each returns false for a malformed text. */

/* The text of a 111 reply, as Unix time. */
bool nntp_parse_date(const char *text, int64_t *time);

/* "yyyymmdd hhmmss GMT", for NEWNEWS and NEWGROUPS. A time before 1970 becomes 1970. */
char *nntp_format_time(int64_t time);

typedef struct {
    int64_t count; /* An estimate, which can be 0 for a group that has articles. */
    int64_t low, high;
} NntpGroup;

/* The text of a 211 reply. */
bool nntp_parse_group(const char *text, NntpGroup *group);

typedef struct {
    const char *name; /* Valid. */
    int64_t low, high;
    const char *status; /* "y", "n", "m", "=other.group" and so on; "" if absent or unprintable. */
} NntpActive;

/* A line of LIST ACTIVE or NEWGROUPS, which it changes and points into. */
bool nntp_parse_active(char *line, NntpActive *active);

/* A line of LIST NEWSGROUPS, likewise. The name is valid; the description is raw, and may be "". */
bool nntp_parse_description(char *line, const char **name, const char **description);
