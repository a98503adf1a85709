/* What the server says it can do, and the compression that depends on it. */
#include "nntp/connection.h"

static const struct {
    const char *label, *argument;
} CAPABILITIES[CAPABILITY_COUNT] = {
    [NNTP_FEATURE_NEWNEWS] = {"NEWNEWS", NULL},        [NNTP_FEATURE_OVER] = {"OVER", NULL},
    [NNTP_FEATURE_COMPRESS] = {"COMPRESS", "DEFLATE"}, [CAPABILITY_READER] = {"READER", NULL},
    [CAPABILITY_MODE_READER] = {"MODE-READER", NULL},  [CAPABILITY_STARTTLS] = {"STARTTLS", NULL},
};

static void note_capability(Nntp *nntp, const char *line)
{
    g_autofree char *upper = g_ascii_strup(line, -1);
    g_auto(GStrv) words = g_strsplit_set(upper, " \t", -1);
    for (int i = 0; i < CAPABILITY_COUNT; i++) {
        const char *argument = CAPABILITIES[i].argument;
        if (g_strcmp0(words[0], CAPABILITIES[i].label) == 0 &&
            (!argument || g_strv_contains((const char *const *)words, argument)))
            nntp->offers[i] = true;
    }
}

static bool read_list(Nntp *nntp, const NntpReply *reply, GError **error)
{
    memset(nntp->offers, 0, sizeof nntp->offers);
    nntp->capabilities = CAPABILITIES_UNKNOWN;
    if (reply->code == NNTP_CAPABILITIES_FOLLOW) {
        for (const char *line; (line = nntp_read_line(nntp, NULL, NULL));)
            note_capability(nntp, line);
        if (!nntp->in_block)
            nntp->capabilities = CAPABILITIES_KNOWN;
    }
    return nntp_skip_block(nntp, error);
}

bool capabilities_read(Nntp *nntp, GError **error)
{
    NntpReply reply;
    return connection_read_status(nntp, &reply, error) && read_list(nntp, &reply, error);
}

bool capabilities_ask(Nntp *nntp, GError **error)
{
    NntpReply reply;
    nntp->capabilities = CAPABILITIES_UNKNOWN;
    return connection_ask(nntp, "CAPABILITIES", &reply, error) && read_list(nntp, &reply, error);
}

NntpSupport nntp_supports(const Nntp *nntp, NntpFeature feature)
{
    if (nntp->capabilities != CAPABILITIES_KNOWN)
        return NNTP_UNKNOWN;
    if (nntp->offers[feature])
        return NNTP_YES;
    /* Some servers that readers can use list next to nothing, not even READER. */
    return nntp->offers[CAPABILITY_READER] ? NNTP_NO : NNTP_UNKNOWN;
}

static bool wants_compression(const Nntp *nntp)
{
    if (nntp->compress == NNTP_COMPRESS_AUTO)
        return !nntp_uses_tls(nntp) && nntp_is_far(nntp);
    return nntp->compress == NNTP_COMPRESS_ON;
}

bool nntp_compress_if_worthwhile(Nntp *nntp, GError **error)
{
    if (wants_compression(nntp) && nntp->capabilities == CAPABILITIES_DUE &&
        !capabilities_ask(nntp, error))
        return false;
    if (!wants_compression(nntp) || nntp_supports(nntp, NNTP_FEATURE_COMPRESS) != NNTP_YES)
        return true;

    nntp->compress = NNTP_COMPRESS_OFF;
    connection_ask_to_compress(nntp);
    return true;
}
