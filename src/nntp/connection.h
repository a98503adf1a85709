/* The state of a connection, shared by the files that speak on it. */
#pragma once

#include "nntp/channel.h"
#include "tidings/nntp.h"

/* These continue NntpFeature with what only the handshake needs. */
enum {
    CAPABILITY_READER = NNTP_FEATURE_COMPRESS + 1,
    CAPABILITY_MODE_READER,
    CAPABILITY_STARTTLS,
    CAPABILITY_COUNT,
};

typedef enum {
    CAPABILITIES_UNKNOWN,
    CAPABILITIES_DUE,    /* To be asked at the head of the next flight. */
    CAPABILITIES_RIDING, /* Asked; the next reply is theirs. */
    CAPABILITIES_KNOWN,
} CapabilitiesState;

struct Nntp {
    Channel channel;
    char *name;
    guint trace_label;
    guint pending;
    char *reply_text;
    const char *secret; /* A password that the next reply might repeat. */

    bool in_block;
    bool mid_line; /* A dot at the start of the next piece is only a dot. */
    bool bare_lf;  /* The server ends its lines without CR. */

    CapabilitiesState capabilities;
    bool offers[CAPABILITY_COUNT];
    NntpCompress compress;
    guint replies_before_compress; /* While the channel is held. */
};

/* Takes the connection, on which a greeting is due. */
Nntp *connection_new(GSocketConnection *connection, int timeout);

/* Reads a status line, with no regard for pending commands. */
bool connection_read_status(Nntp *nntp, NntpReply *reply, GError **error);

/* Sends one command alone, and reads its status line. */
bool connection_ask(Nntp *nntp, const char *command, NntpReply *reply, GError **error);

/* Ends the flight with COMPRESS. Its reply is read on the way to the next command's. */
void connection_ask_to_compress(Nntp *nntp);

/* Asks now, alone. A refusal leaves the capabilities unknown. */
bool capabilities_ask(Nntp *nntp, GError **error);

/* Reads the reply to CAPABILITIES. */
bool capabilities_read(Nntp *nntp, GError **error);
