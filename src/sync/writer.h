/* The one thread that writes news, so that the others go on reading from the network meanwhile,
 * and the one that indexes what it wrote. Whatever is waiting goes into a single transaction. */
#pragma once

#include "tidings/config.h"
#include "tidings/sync.h"

/* A store handle that is opened at first use, and again when the config changes. */
typedef struct {
    Store *store;
    Config *config;
} LazyStore;

Store *lazy_store_get(LazyStore *lazy, const Config *config, GError **error);
void lazy_store_close(LazyStore *lazy);

/* Follows a series of writes. They are applied in order, and none after one has failed: so a later
 * one may vouch for the earlier. Start it as all zeros. */
typedef struct {
    guint pending;
    GError *failure;
} Receipt;

/* The first member of a struct that holds what is to be written. Both functions are called on the
 * writer's thread, and may be NULL. */
typedef struct Write Write;
struct Write {
    void (*apply)(Write *write, Store *store);
    /* After the commit, or with the reason why there was none. It may free the write. */
    void (*finish)(Write *write, const GError *failure);
    Receipt *receipt; /* Or NULL. */
    gsize size;       /* Roughly the memory that it holds. */
    bool is_durable;
    bool is_urgent;    /* Goes ahead of the others, and never waits for room. */
    bool starts_index; /* There is enough to index that it should not wait until the end. */
    bool ends_run;     /* Set for finish(): no write like it follows at once in this commit. */
};

typedef struct Writer Writer;

Writer *writer_new(const Config *config, SyncMode mode);
void writer_reconfigure(Writer *writer, const Config *config);

/* Writes what is waiting first. */
void writer_free(Writer *writer);

/* Waits while too much is waiting. */
void writer_submit(Writer *writer, Write *write);

/* In the reader, lets keys go before the calling thread once there is more to write than time. */
void writer_yield_if_behind(Writer *writer);

/* Both fail if any write of the series has; the first waits for them all. */
bool writer_wait(Writer *writer, Receipt *receipt, GError **error);
bool writer_check(Writer *writer, Receipt *receipt, GError **error);
