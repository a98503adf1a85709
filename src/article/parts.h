/* Walking the MIME parts of an article in place, in memory that does not grow with their number. */
#pragma once

#include "article/head.h"

typedef enum {
    PART_TEXT,
    PART_HTML,
    PART_FILE,
    PART_MESSAGE, /* The head of an enclosed message; its parts follow. */
} PartKind;

typedef struct {
    PartKind kind;
    Entity entity;
    Slice encoding;    /* Content-Transfer-Encoding. */
    const char *type;  /* In lower case, such as "text/plain". */
    const char *label; /* The declared charset, or NULL. */
    const char *name;  /* The declared file name, or NULL. Not yet safe. */
    bool flowed, delete_space;
} Part;

typedef void (*PartVisitor)(const Part *part, void *data);

/* Visits the leaves in order; of alternative texts, only the best. Fails with ERROR_LIMIT on
 * reaching a part that is nested too deep. */
bool parts_walk(Entity article, Charset charset, PartVisitor visit, void *data, GError **error);

/* The bytes without their transfer encoding. They may point into the article. It can fail only with
 * a folder, for which see spool.h. */
GBytes *part_content(const Part *part, const char *spool_folder, GError **error);
