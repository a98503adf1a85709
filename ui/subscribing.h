/* Changing the subscriptions, so that it can be undone. */
#pragma once

#include "reader.h"

/* Lists the new groups' articles at once. Returns false after showing an error. */
bool subscribe_to(Reader *reader, const char *server, const char *pattern);

/* A NULL server means all. */
void unsubscribe_from(Reader *reader, const char *server, const char *pattern);

typedef void (*WithServer)(Reader *reader, const char *server, const char *argument);

/* Calls back with the only server or the one that the user picks. With none, starts the set-up. */
void with_server(Reader *reader, WithServer then, const char *argument);
