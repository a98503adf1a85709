/* Moving out: files for other programs, and for another tidings. */
#pragma once

#include <stdio.h>

#include "tidings/articles.h"
#include "tidings/config.h"

typedef enum { EXPORT_NEWSRC, EXPORT_MBOX, EXPORT_MAILDIR, EXPORT_STATE } ExportKind;

/* The kinds as the command line names them, in that order. */
#define EXPORT_KINDS "newsrc|mbox|maildir|state"

typedef struct {
    ExportKind kind;
    const char *path; /* A file is written, synced, then renamed; a Maildir is added to. */
    FILE *stream;     /* Used if there is no path; its errors are the caller's to report. */
    const ConfigServer *server; /* For a newsrc. */
    const Query *query;         /* For an mbox or a Maildir. */
} ExportRequest;

typedef struct {
    int64_t written;      /* Groups, articles or entries. */
    int64_t without_body; /* Matches that were left out. */
} ExportTotals;

/* The caller finishes the chores that the answer depends on first. */
bool export_file(Store *store, const Config *config, const ExportRequest *request,
                 ExportTotals *totals, GError **error);

/* A fetched article with LF line ends, alone or as an mbox entry, in pieces of whole lines. */
bool export_article(Store *store, const ArticleInfo *info, bool as_mbox, PieceTaker *take,
                    void *data, GError **error);

/* A PieceTaker for a FILE, whose errors are left in it. */
void export_to_stream(const char *piece, gsize size, void *stream);

/* Adds one article to an mbox, which is made if need be. A failure leaves the file as it was. */
bool mbox_append(const char *path, Store *store, const ArticleInfo *info, GError **error);
