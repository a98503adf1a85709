/* Past these, one item is refused with the limit named, and the rest goes on. */
#pragma once

enum {
    MEBIBYTE = 1024 * 1024,
    LIMIT_ARTICLE_BYTES = 64 * MEBIBYTE,
    LIMIT_COPIED_BYTES = MEBIBYTE, /* Of an article's text, into a draft. */
    LIMIT_LINE_BYTES = MEBIBYTE,
    LIMIT_USER_FILE_BYTES = 64 * MEBIBYTE,
    LIMIT_MIME_DEPTH = 64,
    LIMIT_QUERY_DEPTH = 64,
};
