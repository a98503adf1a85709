#include "scratch_store.h"

#include "tidings/rules.h"

static void write_rules(const Scratch *scratch, const char *text)
{
    assert_true(g_file_set_contents(scratch->setup.rules_path, text, -1, NULL));
}

static bool describe_score(const Match *match, void *lines)
{
    const ArticleInfo *info = &match->info;
    g_ptr_array_add(lines, g_strdup_printf("%s%d%s", info->message_id, info->status.score,
                                           info->status.hidden ? "h" : ""));
    return true;
}

static char *scores(Store *store)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Query) all = query_parse("*", NULL);
    assert_works(store_finish_chores(store, CHORE_MARKS | CHORE_SCORES, &error));
    assert_works(store_each_match(store, all, DETAIL_INFO, describe_score, lines, &error));
    return join_sorted(lines);
}

static void rules_add_up_decide_and_expire(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    ArticleId a = list(s.store, "a", "From: ann@x\nSubject: spam");
    write_rules(&s, "\xEF\xBB\xBF# Mine\r\n\r\n  WATCH  from:ann \r\n-150 subject:spam\r\n"
                    "=7 from:bob\nkill until 2001-01-01 *\n+1 Until 9000-01-01 subject:ham");
    assert_gives(scores(s.store), "<a>-50h");
    list(s.store, "b", "From: bob@x\nSubject: spam");
    list(s.store, "c", "Subject: ham");
    assert_gives(scores(s.store), "<a>-50h <b>7 <c>1");
    assert_int_equal(counts_of(s.store, "test").hidden, 1);
    assert_gives(find(s.store, "is:unread"), "b c");
    assert_gives(find(s.store, "score:<0"), "a");

    g_autoptr(GPtrArray) reasons = store_explain_score(s.store, a, NULL);
    assert_gives(join_sorted(reasons), "3: +100 from:ann 4: -150 subject:spam");
    assert_true(rules_append(s.setup.rules_path, "hide-below -50", NULL));
    assert_gives(scores(s.store), "<a>-50 <b>7 <c>1");
    assert_true(rules_remove(s.setup.rules_path, "hide-below -50", NULL));
    assert_false(rules_remove(s.setup.rules_path, "7 from:bob", NULL));
    assert_gives(scores(s.store), "<a>-50h <b>7 <c>1");
}

static void thread_rules_follow_ancestry(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    write_rules(&s, "kill subthread:<b>");
    list(s.store, "a", "Subject: Same");
    list(s.store, "b", "Subject: Re: Same\nReferences: <a>");
    list(s.store, "sibling", "Subject: Re: Same\nReferences: <a>");
    list(s.store, "d", "Subject: Changed\nReferences: <c>");
    assert_gives(find(s.store, "is:hidden"), "b");
    list(s.store, "c", "References: <b>");
    assert_gives(find(s.store, "is:hidden"), "b c d");
}

static void a_rule_with_words_sees_later_bodies(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    write_rules(&s, "5 lottery");
    list(s.store, "a", "Subject: x");
    assert_gives(scores(s.store), "<a>0");
    list(s.store, "a", "\nlottery");
    list(s.store, "b", "Subject: Lottery");
    assert_gives(scores(s.store), "<a>5 <b>5");
}

static void a_mistake_is_named_and_the_last_rules_hold(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    write_rules(&s, "kill from:spam");
    assert_gives(scores(s.store), "");
    static const char *const CASES[][2] = {
        {"\nfrom:x", "rules:2: 'from:x' is not a score"},
        {"5 (", "rules:1: bad query"},
        {"5 is:read", "cannot depend"},
        {"5 until 30d x", "needs a date"},
        {"5", "bad query"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        write_rules(&s, CASES[i][0]);
        g_autoptr(GError) error = NULL;
        assert_false(store_finish_chores(s.store, CHORE_ALL, &error));
        assert_true(error_is(error, ERROR_INPUT));
        assert_contains(error->message, CASES[i][1]);
    }
    assert_true(store_article_status(s.store, list(s.store, "a", "From: spam@x")).hidden);
    assert_false(rules_append(s.setup.rules_path, "nonsense", NULL));
}

static void edits_end_where_a_fresh_start_would(G_GNUC_UNUSED void **state)
{
    static const char *const RULES[] = {
        "-10 from:u0\n", "10 subject:topic1\n", "=3 group:g1\n",
        "=-3 from:u1\n", "kill thread:<1@r>\n", "7 subthread:<2@r>\n",
        "-4 topic2\n",   "hide-below 5\n",      "2 not (topic3 or from:u2)\n",
        "1 date:100y\n", "20 is:to-me\n",
    };
    enum { COUNT = 30 };
    for (int seed = 0; seed < 12; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_auto(Scratch) edited = scratch_open();
        g_auto(Scratch) fresh = scratch_open();
        for (int i = 0; i < COUNT; i++) {
            g_autofree char *head = random_head(random, i, COUNT);
            list_from(edited.store, "one:119", head);
            list_from(fresh.store, "one:119", head);
            if (i % 4 == 0) {
                g_autofree char *rules = shuffle(random, RULES, G_N_ELEMENTS(RULES), 9);
                write_rules(&edited, rules);
                write_rules(&fresh, rules);
                bool more;
                assert_works(store_do_chore(edited.store, CHORE_SCORES, &more, &error));
            }
        }
        assert_true(mark_message_id(edited.store, "<3@r>", MARK_MINE, true, NULL));
        assert_true(mark_message_id(fresh.store, "<3@r>", MARK_MINE, true, NULL));
        g_autofree char *expected = scores(fresh.store);
        assert_gives(scores(edited.store), expected);
    }
}

static void a_rule_matches_what_its_query_does(G_GNUC_UNUSED void **state)
{
    static const char *const PIECES[] = {"a",   "b",   "ab",    "É",   "e",     ".",    "*",
                                         "?",   "+",   "|",     "(a)", "(?x) ", "[ab]", "{0}",
                                         "\\b", "\\.", "\\x61", "\\w", "^",     "$",    " "};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_auto(Scratch) s = scratch_open();
    for (int i = 0; i < 40; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        g_autofree char *subject = shuffle(random, PIECES, 6, 6);
        g_autofree char *header = g_strconcat("Subject: ", subject, NULL);
        list(s.store, name, header);
    }
    for (int i = 0; i < 400; i++) {
        g_autofree char *pattern = shuffle(random, PIECES, G_N_ELEMENTS(PIECES), 6);
        g_autofree char *rule =
            g_strdup_printf(i % 4 ? "1 subject:/%s/" : "1 subject:\"%s\"", pattern);
        g_autoptr(Query) query = query_parse(rule + 2, NULL);
        if (!query)
            continue;
        write_rules(&s, rule);
        g_autofree char *expected = find(s.store, rule + 2);
        g_autofree char *scored = find(s.store, "score:1");
        if (!g_str_equal(scored, expected))
            fail_msg("%s: %s, not %s", rule, scored, expected);
    }
}

static void thousands_of_rules_are_legal(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    list(s.store, "a", "From: ann@x");
    g_autofree char *rules = repeat("", "1 from:ann group:test\n", 3000, "");
    write_rules(&s, rules);
    assert_gives(scores(s.store), "<a>3000");
}

static void *append_twenty(void *path)
{
    for (int i = 0; i < 20; i++)
        rules_append(path, "1 from:ann", NULL);
    return NULL;
}

static void rules_added_at_the_same_time_are_all_kept(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    list(s.store, "a", "From: ann@x");
    GThread *other = g_thread_new("other", append_twenty, (void *)s.setup.rules_path);
    append_twenty((void *)s.setup.rules_path);
    g_thread_join(other);
    assert_gives(scores(s.store), "<a>40");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_add_up_decide_and_expire),
        cmocka_unit_test(thread_rules_follow_ancestry),
        cmocka_unit_test(a_rule_with_words_sees_later_bodies),
        cmocka_unit_test(a_mistake_is_named_and_the_last_rules_hold),
        cmocka_unit_test(edits_end_where_a_fresh_start_would),
        cmocka_unit_test(a_rule_matches_what_its_query_does),
        cmocka_unit_test(thousands_of_rules_are_legal),
        cmocka_unit_test(rules_added_at_the_same_time_are_all_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
