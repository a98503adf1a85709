#include "articles.h"

#include "tidings/compose.h"
#include "tidings/error.h"

#define FROM "From: Ann <ann@example.org>\n"
#define HEAD FROM "Newsgroups: a.b\nSubject: s\n"
#define ID "<new@example.org>"
#define SECRET "0123456789abcdef0123456789abcdef"
enum { NOW = 1767323045 };

static const Identity ANN = {"Ann B. Lee", "ann@example.org", .signature = "-- \r\nAnn\r\n"};

static char *text_of(GBytes *bytes)
{
    assert_non_null(bytes);
    char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_bytes_unref(bytes);
    return text;
}

static char *build(const char *draft)
{
    g_autoptr(GBytes) secret = g_bytes_new_static(SECRET, strlen(SECRET));
    g_autoptr(GError) error = NULL;
    GBytes *article = draft_to_article(draft, &ANN, ID, NOW, secret, &error);
    if (error)
        fail_msg("%s in:\n%s", error->message, draft);
    return text_of(article);
}

static char *start(char *(*make)(const Identity *, const Article *), const char *parent)
{
    g_autoptr(Article) article = parse_text(parent);
    return make(&ANN, article);
}

static char *forward_of(const Identity *identity, const Article *article)
{
    return draft_forward(identity, article, NULL);
}

/* With a line of the writer's own below the quotation. */
static char *answer_to(char *(*make)(const Identity *, const Article *), const char *parent)
{
    g_autofree char *started = start(make, parent);
    GString *draft = g_string_new(started);
    g_string_replace(draft, "\n-- \n", "Yes.\n-- \n", 1);
    return g_string_free(draft, FALSE);
}

static char *base64_of_digest(GHmac *hmac, const char *text)
{
    guint8 digest[32];
    gsize length = sizeof digest;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    if (hmac) {
        g_hmac_update(hmac, (const guchar *)text, -1);
        g_hmac_get_digest(hmac, digest, &length);
        g_hmac_unref(hmac);
    } else {
        g_checksum_update(sum, (const guchar *)text, -1);
        g_checksum_get_digest(sum, digest, &length);
    }
    return g_base64_encode(digest, length);
}

/* RFC 8315, worked out with GLib. */
static char *cancel_key(const char *id)
{
    return base64_of_digest(g_hmac_new(G_CHECKSUM_SHA256, (const guchar *)SECRET, strlen(SECRET)),
                            id);
}

static void builds_an_article(void **state G_GNUC_UNUSED)
{
    g_autofree char *key = cancel_key(ID);
    g_autofree char *lock = base64_of_digest(NULL, key);
    g_autofree char *expected = g_strconcat(
        "Newsgroups: a.b\r\nSubject: s\r\nFrom: \"Ann B. Lee\" <ann@example.org>\r\n"
        "Date: Fri, 02 Jan 2026 03:04:05 +0000\r\nMessage-ID: " ID "\r\nMIME-Version: 1.0\r\n"
        "Content-Type: text/plain; charset=UTF-8\r\nContent-Transfer-Encoding: 8bit\r\n"
        "User-Agent: tidings/" PACKAGE_VERSION "\r\nCancel-Lock: sha256:",
        lock, "\r\n\r\nда\r\n.\r\n.b\r\n", NULL);
    assert_gives(build("Newsgroups: a.b\nFollowup-To:\nSubject: s\nXref: h a.b:1\n\nда\n.\n.b"),
                 expected);
}

static void reads_a_draft_however_it_was_saved(void **state G_GNUC_UNUSED)
{
    g_autofree char *clean = build(FROM "Newsgroups: a.b,c.d\nSubject: s t\n\nx\n\n y\n");
    assert_gives(
        build("\uFEFF\r\n \r\n  from:  Ann  <ann@example.org> \r\nNEWSGROUPS : a.b , c.d,\r\n"
              "subject:s\r\n\tt  \r\n \r\n\r\nx\r\n\r\n y\r\n\r\n"),
        clean);
    assert_gives(build("From: Ann <ann@example.org>\rNewsgroups: a.b c.d\rSubject: s t\r\rx\r\r y"),
                 clean);
}

static void headers_go_out_in_ascii_and_come_back(void **state G_GNUC_UNUSED)
{
    static const char *const PIECES[] = {"word", " ", "é", "Привет", "中文字中文字中文字",
                                         "👍",    "?", "_", "\"",     ","};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int i = 0; i < 300; i++) {
        g_autofree char *middle = shuffle(random, PIECES, G_N_ELEMENTS(PIECES), 30);
        g_autofree char *subject = g_strconcat("é", middle, "z", NULL);
        g_autofree char *draft = g_strconcat(
            "From: \"Lée, Я\" <a@b.c>\nNewsgroups: a.b\nSubject: ", subject, "\n\nx", NULL);
        g_autofree char *wire = build(draft);
        assert_true(g_str_is_ascii(wire));
        assert_false(g_regex_match_simple("[^\r\n]{77}", wire, 0, 0));
        g_autoptr(Article) article = parse_text(wire);
        assert_gives(article_header(article, "Subject"), subject);
        g_autofree char *reply = draft_reply(&ANN, article);
        assert_gives(draft_header(reply, "To"), "\"Lée, Я\" <a@b.c>");
    }
}

static void long_lists_stay_plain(void **state G_GNUC_UNUSED)
{
#define GROUPS                                                                                     \
    "comp.aaaaaaaaaaaaaaaaaaaaaaaaa,comp.bbbbbbbbbbbbbbbbbbbbbbbbb,comp.ccccccccccccccccccccccccc"
    g_autofree char *wire =
        build("Newsgroups: " GROUPS "\nFollowup-To: " GROUPS "\nSubject: s\n\nx");
    assert_contains(wire, "Newsgroups: " GROUPS "\r\nFollowup-To: " GROUPS "\r\n");

    g_autofree char *parent = repeat(HEAD "Message-ID: <", "x", 80, "@y>\n\nx\n");
    g_autofree char *draft = answer_to(draft_followup, parent);
    g_autofree char *answer = build(draft);
    assert_contains(answer, "\r\nReferences: <xxx");
}

static void trims_references(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) parent =
        g_string_new(HEAD "Message-ID: <last@x>\nReferences: <cut <no-sign>");
    for (int i = 0; i < 300; i++)
        g_string_append_printf(parent, "\n <%d@x>", i);
    g_autofree char *draft = answer_to(draft_followup, g_string_append(parent, "\n\nx\n")->str);
    g_autofree char *wire = build(draft);
    g_autoptr(Article) article = parse_text(wire);
    g_autofree char *references = article_header(article, "References");
    assert_true(g_str_has_prefix(references, "<0@x> <1"));
    assert_true(g_str_has_suffix(references, " <298@x> <299@x> <last@x>"));
    assert_in_range(strlen("References: ") + strlen(references), 990, 998);
}

static void attributes_as_the_identity_says(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"{name} <{address}> schrieb am {date} in {id}:",
         "<2@x>\n\n{id} <b@c.d> schrieb am ? in <2@x>:\n> x\n"},
        {"%s {other}\r\nBcc: e@f.g", "<2@x>\n\n%s {other} Bcc: e@f.g\n> x\n"},
        {"", "<2@x>\n\n> x\n"},
        {DEFAULT_ATTRIBUTION, "<2@x>\n\n{id} wrote:\n> x\n"}};
    static const char TEXT[] = "From: {id} <b@c.d>\nNewsgroups: a.b\nMessage-ID: <2@x>\n\nx\n";
    g_autoptr(GBytes) bytes = g_bytes_new_static(TEXT, strlen(TEXT));
    g_autoptr(Article) parent = article_parse(bytes, NULL, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *draft = draft_followup(&(Identity){.attribution = cases[i][0]}, parent);
        assert_contains(draft, cases[i][1]);
    }
}

static void follows_up(void **state G_GNUC_UNUSED)
{
    assert_gives(
        start(draft_followup,
              "From: b@c.d (Bob)\nNewsgroups: a.b,c.d\nFollowup-To: c.d\nSubject: RE: Re: s\n"
              "Date: 2 Jan 2026 03:04:05 GMT\nMessage-ID: <2@x>\nIn-Reply-To: <1@x>\n"
              "Distribution: de\n\n> old\n\nnew\n\n-- \nBob\n"),
        "From: \"Ann B. Lee\" <ann@example.org>\nNewsgroups: c.d\nFollowup-To: \n"
        "Distribution: de\nSubject: Re: s\nReferences: <1@x> <2@x>\n\n"
        "On 2026-01-02, Bob wrote:\n>> old\n>\n> new\n\n\n\n-- \nAnn\n");

    g_autoptr(Article) shy = parse_text(HEAD "Followup-To: Poster\nReply-To: r@s.t\n\nx\n");
    assert_true(article_wants_mail(shy));
    g_autofree char *in_public = draft_followup(NULL, shy);
    assert_gives(draft_header(in_public, "Newsgroups"), "a.b");
    g_autofree char *by_mail = draft_reply(NULL, shy);
    assert_gives(draft_header(by_mail, "To"), "r@s.t");
    assert_true(draft_is_mail(by_mail) && !draft_is_mail(in_public));
}

static void copied_text_adds_no_header(void **state G_GNUC_UNUSED)
{
#define EVIL "=?utf-8?q?x=0ABcc=3A_=3Ce=40v.il=3E=2C=0D=0A=0A?="
    static const char PARENT[] =
        "From: " EVIL " <b@c.d>\nNewsgroups: a.b\nSubject: " EVIL "\rBcc: e@v.il\n"
        "Message-ID: <1@x>\nReferences: " EVIL "\n\nBcc: e@v.il\n";
    char *(*const makers[])(const Identity *, const Article *) = {draft_followup, draft_reply,
                                                                  forward_of};
    for (gsize i = 0; i < G_N_ELEMENTS(makers); i++) {
        g_autofree char *draft = start(makers[i], PARENT);
        assert_null(draft_header(draft, "Bcc"));
    }
    g_autofree char *reply = answer_to(draft_reply, PARENT);
    g_autofree char *mail = text_of(draft_to_mail(reply, NULL, NOW, NULL));
    assert_lacks(mail, "\nBcc");
    g_autofree char *url = draft_to_mailto(reply);
    assert_true(g_str_has_prefix(url, "mailto:b@c.d?subject="));
}

static PostingStatus status_by_name(const char *group, void *data G_GNUC_UNUSED)
{
    if (g_str_equal(group, "moderated"))
        return POSTING_MODERATED;
    if (g_str_equal(group, "closed"))
        return POSTING_FORBIDDEN;
    return g_str_equal(group, "unknown") ? POSTING_NO_SUCH_GROUP : POSTING_ALLOWED;
}

/* Such as "E3 message;W0 message;". */
static char *problems_of(const char *draft)
{
    g_autoptr(GPtrArray) recent = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_add(recent, g_bytes_new_static("\r\nagain\r\n", 9));
    g_autoptr(GPtrArray) problems =
        draft_check(draft, NULL, &(DraftContext){status_by_name, NULL, recent});
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < problems->len; i++) {
        const DraftProblem *problem = g_ptr_array_index(problems, i);
        g_string_append_printf(text, "%c%u %s;", problem->is_error ? 'E' : 'W', problem->line,
                               problem->message);
    }
    assert_int_equal(draft_problems_bar_sending(problems), text->str[0] == 'E');
    return g_string_free(text, FALSE);
}

static void checks_drafts(void **state G_GNUC_UNUSED)
{
#define TO(groups) FROM "Subject: s\nNewsgroups: " groups "\n\nx"
#define FORTY "a line of just about forty characters ok "
    static const char *const CASES[][2] = {
        {"Newsgroups: a.b\nSubject: s\n\nx", "E0 From is missing"},
        {"\nFrom: ann\nNewsgroups: a.b\nSubject: s\n\nx", "E2 From needs a valid address"},
        {FROM "Newsgroups: a.b\nSubject: \n\nx", "E0 Subject is missing"},
        {FROM "Subject: s\n\nx", "E0 Newsgroups is missing"},
        {FROM "To:\nSubject: s\n\nx", "E0 To is empty"},
        {FROM "To: a@b.c, Bob b@c.d\nSubject: s\n\nx", "E2 To needs a valid address"},
        {HEAD "the body\n", "E4 this is no header"},
        {HEAD " Followup-To: a.b\n\nx", "E4 an indented line"},
        {HEAD "subject: t\n\nx", "E4 there is more than one Subject"},
        {HEAD "Bcc: a@b.c\n\nx", "E4 everyone could read Bcc"},
        {HEAD "Supersedes: x\n\nx", "E4 Supersedes needs one Message-ID"},
        {HEAD "Date: soon\n\nx", "E4 Date cannot be read"},
        {HEAD "Content-Type: text/plain; charset=koi8-r\n\nя", "E4 the text is UTF-8"},
        {HEAD "Followup-To: poster,a.b\n\nx", "E4 'poster' is no name"},
        {HEAD "\nx\n\xE9\n", "E6 this is not UTF-8"},
        {HEAD "\n\x1B[m\n", "E5 there is a control character"},
        {HEAD "\n\n-- \nAnn\n", "E0 there is no text"},
        {TO("a.*"), "E3 'a.*' is no name"},
        {TO("closed"), "W3 the server allows no posting to closed"},
        {TO("a.b,unknown"), "W3 the server has no group unknown"},
        {TO("moderated"), "W3 moderated is moderated"},
        {TO("a,b,c,d"), "W3 this goes to 4 groups"},
        {FROM "Newsgroups: a.b\nSubject: Re: s\n\nx", "W3 Subject says"},
        {FROM "To: B <b@c.invalid>\nSubject: s\n\nx", "W2 an address that ends in .invalid"},
        {HEAD "Cc: a@b.c\n\nx", "W4 an article is not mailed"},
        {HEAD "\nFollowup-To: a.b\n\nx", "W5 this looks like a header"},
        {HEAD "\nBob 写道：\n> x\n", "E0 there is only quoted text"},
        {HEAD "\nBob wrote:\n> x\n\n-- \nAnn", "E0 there is only quoted text"},
        {HEAD "\nx\n" FORTY FORTY, "W6 lines should be at most 80"},
        {HEAD "\nx\n-- \n1\n2\n3\n4\n5\n", "W6 a signature should have at most 4"},
        {HEAD "\nagain", "W0 you have already posted"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *found = problems_of(CASES[i][0]);
        if (!g_str_has_prefix(found, CASES[i][1]))
            fail_msg("wanted \"%s\", found \"%s\"", CASES[i][1], found);
    }
    assert_gives(problems_of(HEAD "Followup-To: Poster\n\nBob wrote:\n> x\nyes\n-- \n1\n2\n3\n4\n"),
                 "");

    g_autofree char *long_line = repeat(HEAD "\n", "x", 999, "\n");
    g_autoptr(GError) error = NULL;
    assert_null(draft_to_article(long_line, NULL, ID, NOW, NULL, &error));
    assert_true(error_is(error, ERROR_INPUT));
    assert_contains(error->message, "line 5: this line is past the limit of 998");
}

static void quotes_long_paragraphs_in_short_lines(void **state G_GNUC_UNUSED)
{
    static const char *const PIECES[] = {"word ", "中文。"};
    for (gsize i = 0; i < G_N_ELEMENTS(PIECES); i++) {
        g_autofree char *parent = repeat(HEAD "Message-ID: <1@x>\n\n> ", PIECES[i], 500, "\n");
        g_autofree char *draft = start(draft_followup, parent);
        assert_gives(problems_of(draft), "E0 there is only quoted text, and none of your own;");
        assert_lacks(draft, "\n> ");
        assert_lacks(draft, ">> 。");
    }
}

static void withdraws_only_ones_own(void **state G_GNUC_UNUSED)
{
    g_autoptr(Article) mine = parse_text(HEAD "Message-ID: <old@x>\n\ntext\n");
    g_autofree char *key = cancel_key("<old@x>");
    g_autofree char *key_line = g_strconcat("\r\nCancel-Key: sha256:", key, "\r\n", NULL);
    g_autofree char *cancel_draft = draft_cancel(&ANN, mine, NULL);
    g_autofree char *cancel = build(cancel_draft);
    assert_contains(cancel, "\r\nNewsgroups: a.b\r\n");
    assert_contains(cancel, "\r\nControl: cancel <old@x>\r\n");
    assert_contains(cancel, key_line);
    g_autofree char *supersede_draft = draft_supersede(&ANN, mine, NULL);
    g_autofree char *supersede = build(supersede_draft);
    assert_contains(supersede, "\r\nSupersedes: <old@x>\r\n");
    assert_contains(supersede, key_line);
    assert_true(g_str_has_suffix(supersede, "\r\n\r\ntext\r\n"));

    g_autoptr(Article) theirs =
        parse_text("From: ann@example.org <b@c.d>\nMessage-ID: <1@x>\n\nx\n");
    assert_null(draft_cancel(&ANN, theirs, NULL));
    assert_null(draft_supersede(&ANN, theirs, NULL));
}

static void makes_message_ids(void **state G_GNUC_UNUSED)
{
    g_autofree char *first = draft_message_id(HEAD);
    g_autofree char *second = draft_message_id(HEAD);
    assert_string_not_equal(first, second);
    assert_true(g_regex_match_simple("^<[-0-9a-f]{36}@tidings.invalid>$", first, 0, 0));
    assert_gives(draft_message_id("Message-Id: <own@x>\n"), "<own@x>");
}

static void stamps_an_article_that_waited(void **state G_GNUC_UNUSED)
{
    g_autofree char *wire = build(HEAD "\nx");
    g_autoptr(GBytes) article = g_bytes_new(wire, strlen(wire));
    assert_gives(text_of(article_stamp_injection(article, NOW + 3600)), wire);
    g_autofree char *late = text_of(article_stamp_injection(article, NOW + 2 * 86400));
    assert_true(g_str_has_suffix(
        late, "=\r\nInjection-Date: Sun, 04 Jan 2026 03:04:05 +0000\r\n\r\nx\r\n"));
}

static void makes_mail(void **state G_GNUC_UNUSED)
{
    static const char DRAFT[] = "To: Bob <b@c.d>, e@f.g\nSubject: a&b\n\nя\n";
    g_autofree char *mail = text_of(draft_to_mail(DRAFT, &ANN, NOW, NULL));
    assert_true(g_str_has_prefix(mail, "To: Bob <b@c.d>, e@f.g\nSubject: a&b\nFrom: "));
    assert_true(g_str_has_suffix(mail, "\n\nя\n"));
    assert_gives(draft_to_mailto(DRAFT), "mailto:b@c.d,e@f.g?subject=a%26b&body=%D1%8F%0D%0A");
    assert_null(draft_to_mail(HEAD "\nx", &ANN, NOW, NULL));
    assert_null(draft_to_article(DRAFT, &ANN, ID, NOW, NULL, NULL));

    g_autofree char *forward = start(forward_of, HEAD "\ntext\n");
    assert_true(draft_is_mail(forward));
    assert_int_equal(draft_first_body_line(forward), 5);
    assert_contains(forward, "\nSubject: s\n\ntext\n");
}

static void quotes_chosen_paragraphs_without_tabs(void **state G_GNUC_UNUSED)
{
    g_autoptr(Article) parent = parse_text(HEAD "\none\n\n\nab\tc\nd\n-- \nmotto\n");
    g_auto(GStrv) paragraphs = article_paragraphs(parent);
    assert_int_equal(g_strv_length(paragraphs), 3);
    article_keep_paragraphs(parent, 1, 2);
    g_autofree char *draft = draft_followup(&ANN, parent);
    assert_contains(draft, "wrote:\n> ab      c\n> d\n>\n> motto\n");
}

static void reroutes_an_answer(void **state G_GNUC_UNUSED)
{
    g_autofree char *mail = draft_reroute(HEAD "Followup-To: c.d\nKeywords: k\n\nmine\n",
                                          "To: b@c.d\nSubject: other\n\ntheirs\n");
    assert_string_equal(mail, "To: b@c.d\n" FROM "Subject: s\nKeywords: k\n\nmine\n");
    g_autofree char *back = draft_reroute(mail, HEAD "\nx\n");
    assert_string_equal(back, "Newsgroups: a.b\n" FROM "Subject: s\nKeywords: k\n\nmine\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builds_an_article),
        cmocka_unit_test(reads_a_draft_however_it_was_saved),
        cmocka_unit_test(headers_go_out_in_ascii_and_come_back),
        cmocka_unit_test(long_lists_stay_plain),
        cmocka_unit_test(trims_references),
        cmocka_unit_test(follows_up),
        cmocka_unit_test(attributes_as_the_identity_says),
        cmocka_unit_test(copied_text_adds_no_header),
        cmocka_unit_test(checks_drafts),
        cmocka_unit_test(quotes_long_paragraphs_in_short_lines),
        cmocka_unit_test(withdraws_only_ones_own),
        cmocka_unit_test(makes_message_ids),
        cmocka_unit_test(stamps_an_article_that_waited),
        cmocka_unit_test(makes_mail),
        cmocka_unit_test(quotes_chosen_paragraphs_without_tabs),
        cmocka_unit_test(reroutes_an_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
