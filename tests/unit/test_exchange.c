/* Finding other readers' files, their patterns, and saving to an mbox. */
#include "scratch_store.h"

#include <fnmatch.h>

#include "exchange/patterns.h"
#include "tidings/export.h"
#include "tidings/files.h"
#include "tidings/import.h"

static void put(const char *home, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(home, name, NULL);
    assert_works(file_replace(path, text, -1, &error));
}

static char *found_in(const char *home)
{
    g_autoptr(GPtrArray) found = import_find_files(home);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < found->len; i++) {
        const FoundFile *file = found->pdata[i];
        g_string_append_printf(text, "%d %s %s %s\n", file->kind, file->path + strlen(home) + 1,
                               file->program ? file->program : "-",
                               file->server ? file->server : "-");
    }
    return g_string_free(text, FALSE);
}

static void each_readers_files_are_found_with_their_servers(G_GNUC_UNUSED void **state)
{
    g_autofree char *home = g_dir_make_tmp("tidings-XXXXXX", NULL);
    g_setenv("NNTPSERVER", "usual.example", TRUE);
    g_setenv("NNTPPORT", "1119", TRUE);
    assert_gives(found_in(home), "");
    put(home, ".newsrc", "");
    assert_gives(found_in(home), "0 .newsrc - usual.example:1119\n");

    put(home, ".tin/tin.example/serverrc", "");
    put(home, ".tin/newsrctable",
        "# sample\r\nother.example .newsrc-other o\r\ngone.example .gone\r\n");
    put(home, ".slrnrc",
        "% server \"old.example\" \".newsrc\"\n"
        "server \"snews://slrn.example\" \".jnewsrc-s\"\nset scorefile \"my scores\" % mine\n");
    put(home, ".config/neomutt/neomuttrc",
        "set news_server = \"snews://me:secret@mutt.example\"\nset newsrc=~/.newsrc-%s\n");
    put(home, ".pan2/servers.xml",
        "<server-properties>\n<server id=\"1\">\n<host>pan.example</host>\n<port>563</port>\n"
        "<use-ssl>1</use-ssl>\n</server>\n</server-properties>\n");
    static const char *const FILES[] = {".newsrc-other",  ".jnewsrc-s",  ".newsrc-mutt.example",
                                        ".pan2/newsrc-1", ".pan2/Score", "my scores",
                                        ".tin/filter"};
    for (gsize i = 0; i < G_N_ELEMENTS(FILES); i++)
        put(home, FILES[i], "");
    assert_gives(found_in(home), "0 .newsrc-other tin other.example\n"
                                 "0 .jnewsrc-s slrn nntps://slrn.example\n"
                                 "0 .newsrc-mutt.example NeoMutt nntps://mutt.example\n"
                                 "0 .pan2/newsrc-1 Pan nntps://pan.example\n"
                                 "0 .newsrc tin tin.example\n"
                                 "1 my scores slrn -\n"
                                 "1 .pan2/Score Pan -\n"
                                 "2 .tin/filter tin -\n");
    remove_tree(home);
}

/* The answers are those of S-Lang 2.3. */
static void slang_patterns_keep_their_meaning(G_GNUC_UNUSED void **state)
{
    static const char *const CASES[][3] = {
        /* The pattern, a text that matches, and one that does not. */
        {"(none)", "(NONE)", "none"},
        {"\\<agent\\>", "an agent.", "agents"},
        {"a\\|b", "a|b", "a"},
        {"a|b", "a|b", "b"},
        {"^\\w$", "w", "x"},
        {"^\\d\\D\\s\\S$", "1a b", "11 b"},
        {"*a", "*a", "a"},
        {"^a+?b", "a?b", "ab"},
        {"^Re:.*\\c[a-z]", "RE: a", "Re: A"},
        {"\\cA\\Cb", "AB", "ab"},
        {"^[\\d]$", "d", "1"},
        {"^[]a]$", "]", "b"},
        {"^a\\{2,3\\}$", "aa", "a"},
        {"a{2}", "a{2}", "aa"},
        {"a$b^", "a$b^", "ab"},
        {"^\\(a\\)\\10$", "aa0", "a0"},
        {"\\c^a", "a", "^a"},
        {"^[[:alpha:]]$", "a]", "b"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *regex = regex_from_slang(CASES[i][0], SPAN_WHOLE);
        if (!g_regex_match_simple(regex, CASES[i][1], G_REGEX_CASELESS, 0) ||
            g_regex_match_simple(regex, CASES[i][2], G_REGEX_CASELESS, 0))
            fail_msg("%s became %s", CASES[i][0], regex);
    }
    assert_null(regex_from_slang("\\(ab\\)*", SPAN_WHOLE));
}

static char *random_text(GRand *random, const char *const *pieces, int count)
{
    GString *text = g_string_new(NULL);
    for (int length = g_rand_int_range(random, 1, 5); length > 0; length--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, count)]);
    return g_string_free(text, FALSE);
}

static void wildmats_match_as_the_c_library_has_it(G_GNUC_UNUSED void **state)
{
    static const char *const PIECES[] = {"a", "b", ".", "$",     "/",   "(",
                                         "*", "*", "?", "[a-b]", "\\*", "\\\\"};
    static const char *const LETTERS[] = {"a", "b", ".", "$", "/", "(", "*", "\\"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 5000; round++) {
        g_autofree char *pattern = random_text(random, PIECES, G_N_ELEMENTS(PIECES));
        g_autofree char *text = random_text(random, LETTERS, G_N_ELEMENTS(LETTERS));
        g_autofree char *regex = regex_from_wildmat(pattern, SPAN_WHOLE);
        if (g_regex_match_simple(regex, text, 0, 0) != (fnmatch(pattern, text, 0) == 0))
            fail_msg("%s became %s, which is wrong on %s", pattern, regex, text);
        g_autofree char *term = regex_term("subject:", regex, false);
        g_autoptr(Query) query = NULL;
        assert_works(query = query_parse(term, &error));
    }
}

static void saving_adds_to_an_mbox_and_to_nothing_else(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) scratch = scratch_open();
    Store *store = scratch.store;
    const char *home = scratch.setup.folder;
    g_autofree char *path = g_build_filename(home, "saved", NULL);
    static const char TEXT[] = "Subject: x\r\n\r\nFrom here\r\n>From there";
    g_autoptr(GBytes) bytes = g_bytes_new_static(TEXT, strlen(TEXT));
    g_autoptr(ArticleInfo) article =
        store_article_info(store, list(store, "a@b", "Subject: x"), NULL);
    static const char CUT[] = "From a\nSubject: cut\n\nshort";
    put(home, "saved", CUT);
    assert_false(mbox_append(path, store, article, NULL));
    assert_gives(file_read_text(path, NULL), CUT);

    assert_works(store_begin(store, &error));
    store_add_body(store, article->id, bytes, BODY_FETCHED);
    assert_works(store_commit(store, COMMIT_ORDERED, &error));
    assert_works(mbox_append(path, store, article, &error));
    assert_works(mbox_append(path, store, article, &error));
    g_autofree char *saved = file_read_text(path, NULL);
    assert_true(g_regex_match_simple(
        "^From a\n.*\n\nshort\n\n(From news .*\nSubject: x\n\n>From here\n>>From there\n\n){2}\\z",
        saved, 0, 0));

    put(home, "saved", "my notes\n");
    assert_false(mbox_append(path, store, article, NULL));
    assert_gives(file_read_text(path, NULL), "my notes\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_readers_files_are_found_with_their_servers),
        cmocka_unit_test(slang_patterns_keep_their_meaning),
        cmocka_unit_test(wildmats_match_as_the_c_library_has_it),
        cmocka_unit_test(saving_adds_to_an_mbox_and_to_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
