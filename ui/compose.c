#include "compose.h"

#include "outbox.h"
#include "prompt.h"
#include "tidings/config_edit.h"
#include "tidings/names.h"
#include "tidings/subscriptions.h"

typedef struct {
    Composition *composition;
    char *name;
} Introduction;

Composition *composition_new(ComposeKind kind, Article *parent, const char *groups)
{
    Composition *self = g_rc_box_new(Composition);
    *self =
        (Composition){.kind = kind,
                      .parent = parent,
                      .groups = parent ? article_header(parent, "Newsgroups") : g_strdup(groups)};
    return self;
}

Composition *composition_ref(Composition *composition)
{
    return g_rc_box_acquire(composition);
}

static void composition_clear(void *data)
{
    Composition *self = data;
    article_free(self->parent);
    g_free(self->groups);
    g_clear_pointer(&self->paragraphs, g_ptr_array_unref);
}

void composition_unref(void *composition)
{
    g_rc_box_release_full(composition, composition_clear);
}

static void introduction_free(void *data)
{
    Introduction *introduction = data;
    composition_unref(introduction->composition);
    g_free(introduction->name);
    g_free(introduction);
}

static void ask_address(Reader *reader, Composition *composition, const char *name,
                        const char *address);

static void take_address(Reader *reader, const char *address, void *data)
{
    const Introduction *introduction = data;
    const char *name = *introduction->name ? introduction->name : NULL;
    g_autoptr(GError) error = NULL;
    if (!address_is_valid(address)) {
        ask_address(reader, introduction->composition, introduction->name, address);
        reader_warn(reader, "%s", _("An address looks like ann@example.org."));
    } else if (config_save_identity(name, address, &error) &&
               reader_reload_config(reader, &error)) {
        compose_start(reader, introduction->composition);
    }
    reader_check(reader, error);
}

static void ask_address(Reader *reader, Composition *composition, const char *name,
                        const char *address)
{
    Introduction *introduction = g_new(Introduction, 1);
    *introduction = (Introduction){composition_ref(composition), g_strdup(name)};
    prompt_ask(reader, &(Question){.label = _("Your mail address:"),
                                   .initial = address,
                                   .accepted = take_address,
                                   .data = introduction,
                                   .free = introduction_free});
    reader_say(reader, "%s", _("It is public too. One that ends in .invalid gets no mail."));
}

static void take_name(Reader *reader, const char *name, void *composition)
{
    ask_address(reader, composition, name, NULL);
}

static void ask_name(Reader *reader, Composition *composition, const char *name)
{
    prompt_ask(reader, &(Question){.label = _("Your name:"),
                                   .initial = name,
                                   .accepted = take_name,
                                   .data = composition_ref(composition),
                                   .free = composition_unref});
    reader_say(reader, "%s", _("Everyone who reads what you post will see this name."));
}

/* The subscriptions and the group may be NULL. */
static bool is_subscribed_on(const GPtrArray *subscriptions, const char *server, const char *group)
{
    for (guint i = 0; subscriptions && group && i < subscriptions->len; i++) {
        const Subscription *subscription = subscriptions->pdata[i];
        if (g_ascii_strcasecmp(subscription->server, server) == 0 &&
            wildmat_match(subscription->pattern, group))
            return true;
    }
    return false;
}

/* Best is a server that listed the parent, and next one on which the group is subscribed. */
static const ConfigServer *fitting_server(Reader *reader, const Composition *self, GError **error)
{
    const GPtrArray *servers = config_servers(reader->config);
    g_autoptr(GPtrArray) subscriptions = store_subscriptions(reader->store, NULL);
    g_autofree char *id = self->parent ? article_header(self->parent, "Message-ID") : NULL;
    const ConfigServer *best = servers->len ? NULL : config_server(reader->config, NULL, error);
    int best_rank = -1;
    for (guint i = 0; i < servers->len; i++) {
        const ConfigServer *server = servers->pdata[i];
        ServerId known = store_find_server(reader->store, server->address);
        int rank = id && known && store_has_sighting(reader->store, known, id)
                       ? 2
                       : is_subscribed_on(subscriptions, server->name, self->groups);
        if (rank > best_rank) {
            best = server;
            best_rank = rank;
        }
    }
    return best;
}

/* A post of the user's may be from another address than today's, and may have been given another
 * Message-ID than the one in our copy. */
static char *withdrawal(const Composition *self, const Identity *identity, const Post *sent,
                        GError **error)
{
    g_autofree char *from = article_header(self->parent, "From");
    g_autofree char *name = author_name(from ? from : "");
    g_autofree char *address = author_address(from ? from : "");
    Identity author = *identity;
    if (sent && g_strcmp0(address, identity->address) != 0)
        author = (Identity){.name = name, .address = address};
    g_autofree char *text = self->kind == COMPOSE_CANCEL
                                ? draft_cancel(&author, self->parent, error)
                                : draft_supersede(&author, self->parent, error);
    if (!text || !sent)
        return g_steal_pointer(&text);
    g_autofree char *copied_id = article_header(self->parent, "Message-ID");
    GString *renamed = g_string_new(text);
    g_string_replace(renamed, copied_id, sent->message_id, 0);
    return g_string_free(renamed, FALSE);
}

static char *first_text(const Composition *self, const Identity *identity, const Post *sent,
                        char **alternative, GError **error)
{
    switch (self->kind) {
    case COMPOSE_NEW:
        return draft_new(identity, self->groups);
    case COMPOSE_FOLLOW_UP:
        *alternative = reply_route(self->parent);
        return draft_followup(identity, self->parent);
    case COMPOSE_REPLY:
        *alternative = followup_route(self->parent);
        return draft_reply(identity, self->parent);
    case COMPOSE_FORWARD:
        return draft_forward(identity, self->parent, error);
    default:
        return withdrawal(self, identity, sent, error);
    }
}

static PostId add_draft(Reader *reader, const Composition *self, const Identity *identity,
                        GError **error)
{
    g_autoptr(Post) sent = self->sent ? store_post(reader->store, self->sent, NULL) : NULL;
    g_autofree char *alternative = NULL;
    g_autofree char *text = first_text(self, identity, sent, &alternative, error);
    if (!text)
        return 0;
    /* Mail needs no server, as in an archive that was imported. */
    const ConfigServer *server = fitting_server(reader, self, draft_is_mail(text) ? NULL : error);
    if (!server && !draft_is_mail(text))
        return 0;
    const char *name = server ? server->name : "";
    return store_add_draft(reader->store, sent ? sent->server : name, text, alternative, error);
}

/* A reply by mail is signed as a follow-up would be, so that it gives no pseudonym away. */
static Identity *identity_for(const Reader *reader, const Composition *self, GError **error)
{
    g_autofree char *route = self->kind == COMPOSE_FOLLOW_UP ? followup_route(self->parent) : NULL;
    g_autofree char *target = route ? draft_header(route, "Newsgroups") : NULL;
    const char *groups = target ? target : self->groups;
    return config_identity(reader->config, self->kind == COMPOSE_FORWARD ? NULL : groups, error);
}

void compose_start(Reader *reader, Composition *composition)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Identity) identity = identity_for(reader, composition, &error);
    bool withdraws = composition->kind >= COMPOSE_CANCEL;
    if (identity && !identity->address && !withdraws) {
        ask_name(reader, composition, identity->name);
        return;
    }
    PostId id = identity ? add_draft(reader, composition, identity, &error) : 0;
    if (!reader_check(reader, error))
        return;
    if (composition->kind == COMPOSE_CANCEL)
        preview_open(reader, id);
    else
        outbox_edit(reader, id);
}
