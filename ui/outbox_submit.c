/* Sending a post on its way: to the outbox, or to a mail program. */
#include <errno.h>
#include <stdio.h>
#include <time.h>

#include "editor.h"
#include "handlers.h"
#include "menu.h"
#include "network.h"
#include "outbox.h"
#include "terminal.h"

static void offer_refused(Reader *reader, int index, void *id)
{
    if (index == 0)
        outbox_edit(reader, *(PostId *)id);
}

/* A user who has moved on would type into the menu. The outbox shows it in any case. */
static void offer_to_edit(Reader *reader, PostId id)
{
    g_autoptr(Post) post = store_post(reader->store, id, NULL);
    if (!post || post->state != POST_REFUSED || reader->prompt || reader->menu ||
        reader->keys_pressed != reader->keys_at_posting)
        return;
    Menu *menu = menu_new(_("The server refused your article"), post->note, offer_refused,
                          g_memdup2(&post->id, sizeof post->id), g_free);
    menu_add(menu, 'e', "%s", _("Edit it"));
    menu_add(menu, 'q', "%s", _("Leave it in the outbox"));
    menu_show(reader, menu);
}

static void hear_of_sending(Reader *reader, const SyncEvent *event, void *id)
{
    network_show_error(reader, event);
    if (event->kind != SYNC_DONE)
        return;
    if (event->error)
        offer_to_edit(reader, (PostId)GPOINTER_TO_SIZE(id));
    else
        network_poll(reader);
}

static void send_queued(Reader *reader, const ConfigServer *server, Claim **claim)
{
    PostId id = (*claim)->post->id;
    g_clear_pointer(claim, claim_free);
    preview_close(reader, id);
    reader->keys_at_posting = reader->keys_pressed;
    network_follow(reader, sync_send(reader->sync, server->name), hear_of_sending,
                   GSIZE_TO_POINTER(id));
    if (network_problem(reader, server->name))
        reader_say(reader, _("It waits in the outbox until %s can be reached."), server->name);
    else
        reader_say(reader, _("Posting through %s. It is in the outbox until that is confirmed."),
                   server->name);
}

static bool run_sendmail(const char *command, GBytes *mail, GError **error)
{
    g_auto(GStrv) argv = NULL;
    if (!g_shell_parse_argv(command, NULL, &argv, error))
        return false;
    gsize size;
    const void *bytes = g_bytes_get_data(mail, &size);
    FILE *input = tmpfile();
    bool worked = input && fwrite(bytes, 1, size, input) == size && fseek(input, 0, SEEK_SET) == 0
                      ? terminal_run(argv, fileno(input), false, error)
                      : fail(error, ERROR_SYSTEM, "%s", g_strerror(errno));
    if (input)
        (void)fclose(input);
    if (!worked)
        g_prefix_error(error, "%s: ", command);
    return worked;
}

static bool run_mail_program(Reader *reader, const char *text, GError **error)
{
    g_autofree char *url = draft_to_mailto(text);
    g_autoptr(GError) cause = NULL;
    return browser_run(reader, url, &cause) ||
           fail(error, ERROR_SYSTEM, _("to send mail, set sendmail or browser in the config; %s"),
                cause->message);
}

static bool mail_draft(Reader *reader, Claim *claim, const Submission *submission, GError **error)
{
    const char *sendmail = config_text(reader->config, SETTING_SENDMAIL);
    const char *outcome =
        sendmail ? _("Mailed.") : _("Handed to your mail program, to send from there.");
    g_autoptr(GBytes) mail =
        draft_to_mail(submission->text, submission->identity, time(NULL), error);
    if (!mail ||
        !(sendmail ? run_sendmail(sendmail, mail, error)
                   : run_mail_program(reader, submission->text, error)) ||
        !post_record_mail(claim, mail, outcome, error))
        return false;
    preview_close(reader, claim->post->id);
    reader_say(reader, "%s", outcome);
    return true;
}

static bool queue_draft(Reader *reader, Claim **claim, const Submission *submission, GError **error)
{
    const ConfigServer *server = config_server(reader->config, submission->server, error);
    bool is_repeat = false;
    if (!server || !store_queue(reader->store, submission, *claim, &is_repeat, error))
        return false;
    if (is_repeat)
        return fail(error, ERROR_INPUT, _("you have posted this very article already"));
    send_queued(reader, server, claim);
    return true;
}

/* What goes out is what the user has been shown, even if an editor is still at work on the file. */
static bool submit_draft(Reader *reader, Claim **claim, GError **error)
{
    const Post *post = (*claim)->post;
    g_autofree char *text = store_post_text(reader->store, post->id, error);
    if (!text)
        return false;
    if (g_strcmp0(text, preview_text(reader)) != 0) {
        preview_open(reader, post->id);
        reader_advise(reader, _("This is the draft as it is now; {submit} confirms it."));
        return true;
    }
    bool is_mail = draft_is_mail(text);
    g_autoptr(Identity) identity =
        config_identity(reader->config, is_mail ? NULL : post->recipients, error);
    if (!identity)
        return false;
    Submission submission = {.server = post->server, .text = text, .identity = identity};
    g_autoptr(GPtrArray) problems = store_check_submission(reader->store, &submission);
    if (draft_problems_bar_sending(problems)) {
        reader_advise(reader, _("Mend the errors first; {edit} edits it."));
        return true;
    }
    return is_mail ? mail_draft(reader, *claim, &submission, error)
                   : queue_draft(reader, claim, &submission, error);
}

static bool submit_again(Reader *reader, Claim **claim, GError **error)
{
    const ConfigServer *server = claim_expect(*claim, BOX_OUTBOX, error)
                                     ? config_server(reader->config, (*claim)->post->server, error)
                                     : NULL;
    if (!server || !post_retry(*claim, error))
        return false;
    send_queued(reader, server, claim);
    return true;
}

void act_submit(Reader *reader)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Claim) claim = outbox_claim_selected(reader);
    if (claim && claim->post->state == POST_DRAFT)
        submit_draft(reader, &claim, &error);
    else if (claim)
        submit_again(reader, &claim, &error);
    reader_check(reader, error);
}
