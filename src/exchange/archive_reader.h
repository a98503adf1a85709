/* Cutting an mbox or an rnews batch into its articles. */
#pragma once

#include "exchange/input.h"

typedef struct ArchiveReader ArchiveReader;

typedef struct {
    GBytes *bytes; /* NULL if there is a fault. */
    char *fault;
    int64_t line; /* Of the line that introduces it. */
} ArchiveEntry;

/* NULL, with the input refused, if it starts as neither. */
ArchiveReader *archive_reader_new(Input *input, const char *spool_folder);
void archive_reader_free(ArchiveReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ArchiveReader, archive_reader_free)

/* False at the end. The caller frees what the entry holds. */
bool archive_reader_next(ArchiveReader *reader, ArchiveEntry *entry);
