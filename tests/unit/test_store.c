/* The store's files, and subscriptions. */
#include "scratch_store.h"

#include "store/db.h"

static const char FIRST[] = "CREATE TABLE state (version); INSERT INTO state VALUES (7);";
static const char SECOND[] = "ALTER TABLE state ADD COLUMN added DEFAULT 5;";

/* Returns the error's message, or else the answer to the SQL. */
static char *ask(const char *path, const char *const *formats, const char *sql)
{
    Db db = {0};
    db_open(&db, path);
    db_use_format(&db, formats);
    char *answer = db_get_text(&db, sql);
    g_autoptr(GError) error = NULL;
    if (!db_check(&db, &error))
        answer = g_strdup(error->message);
    db_close(&db);
    return answer;
}

static void an_upgrade_is_backed_up_and_whole_or_absent(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    g_autofree char *path = g_build_filename(s.setup.folder, "test.db", NULL);
    g_autofree char *backup = g_strconcat(path, ".format-1", NULL);
    static const char *const ONE[] = {FIRST, NULL};
    static const char *const TWO[] = {FIRST, SECOND, NULL};
    static const char *const BROKEN[] = {FIRST, SECOND, "nonsense", NULL};
    static const char COLUMNS[] = "SELECT count(*) FROM pragma_table_info('state')";

    assert_gives(ask(path, ONE, COLUMNS), "1");
    g_autofree char *failure = ask(path, BROKEN, COLUMNS);
    assert_contains(failure, "nonsense");
    assert_gives(ask(path, ONE, COLUMNS), "1");
    assert_gives(ask(path, TWO, "SELECT version + added FROM state"), "12");
    assert_gives(ask(backup, ONE, COLUMNS), "1");
    g_autofree char *refusal = ask(path, ONE, COLUMNS);
    assert_contains(refusal, "newer tidings");
}

static void verifying_finds_wrong_counts(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    list(s.store, "a", "Subject: x");
    g_autofree char *path = g_build_filename(s.setup.folder, "news.db", NULL);
    g_free(ask(path, (const char *[]){"", NULL}, "UPDATE newsgroup SET unread = 9"));
    g_autoptr(GPtrArray) faults = store_verify(s.store, NULL);
    assert_gives(join_sorted(faults), "wrong counts of groups: 2");
    g_clear_pointer(&s.store, store_close);
}

static void damage(Scratch *scratch, const char *name, double from, double to)
{
    g_clear_pointer(&scratch->store, store_close);
    g_autofree char *path = g_build_filename(scratch->setup.folder, name, NULL);
    g_free(ask(path, (const char *[]){"", NULL}, "PRAGMA wal_checkpoint(TRUNCATE)"));
    g_autofree char *bytes = NULL;
    gsize size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    memset(bytes + (gsize)(size * from), 0xFF, (gsize)(size * (to - from)));
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
}

static void a_rebuild_saves_the_bodies_that_it_can(G_GNUC_UNUSED void **state)
{
    enum { COUNT = 300 };
    g_auto(Scratch) s = scratch_open();
    g_autofree char *body = repeat("\n", "apple ", 500, "");
    for (int i = 0; i < COUNT; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        set_mark(s.store, list(s.store, name, body), MARK_STARRED, i == 0);
    }
    assert_gives(find(s.store, "apple is:starred"), "0");

    Rebuild rebuild;
    damage(&s, "index.db", 0.5, 1);
    assert_works(store_rebuild(&s.setup, &rebuild, &error));
    assert_non_null(rebuild.aside);
    assert_false(rebuild.is_news_lost);
    g_free(rebuild.aside);

    damage(&s, "news.db", 0.5, 0.6);
    assert_works(store_rebuild(&s.setup, &rebuild, &error));
    g_free(rebuild.aside);
    assert_in_range(rebuild.bodies, COUNT * 0.8, COUNT - 1);
    s.store = store_open(&s.setup, NULL);
    assert_gives(find(s.store, "apple (is:starred or <299>)"), "0 299");
}

static void arrivals_are_counted_by_day(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    assert_true(store_begin(s.store, NULL));
    int64_t now = g_get_real_time() / G_USEC_PER_SEC;
    static const int DAYS_AGO[] = {2, 2, 3, 2, 400};
    for (gsize i = 0; i < G_N_ELEMENTS(DAYS_AGO); i++) {
        g_autofree char *id = g_strdup_printf("<%zu>", i);
        Overview overview = {
            .id = id, .subject = "", .author = "", .date = now - DAYS_AGO[i] * 86400LL};
        store_add_sighting(s.store, 0, "test", &overview, NULL);
        store_add_sighting(s.store, store_server(s.store, "one:119"), "test", &overview, NULL);
    }
    assert_true(store_commit(s.store, COMMIT_ORDERED, NULL));
    int64_t days[6];
    store_group_activity(s.store, "test", days, G_N_ELEMENTS(days));
    int first = days[1] ? 1 : 2; /* Midnight may have passed. */
    assert_int_equal(days[first], 1);
    assert_int_equal(days[first + 1], 3);
}

static void a_new_charset_rule_reaches_stored_articles(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    assert_true(g_file_set_contents(s.setup.rules_path, "5 subject:мир", -1, NULL));
    list(s.store, "a", "Newsgroups: local.ru\nSubject: \xEC\xE8\xF0\n\n\xE4\xEE\xEC");
    assert_gives(find(s.store, "мир or дом or score:5"), "");

    assert_true(charset_add_rule("local.*", "windows-1251", NULL));
    store_close(s.store);
    s.store = store_open(&s.setup, NULL);
    assert_gives(find(s.store, "мир дом score:5"), "a");
}

/* "pattern:group" for each group. */
static char *describe_groups(Store *store)
{
    g_autoptr(GPtrArray) subscriptions = store_subscriptions(store, NULL);
    g_autoptr(GPtrArray) groups = store_groups(store, subscriptions, NULL);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < groups->len; i++) {
        const GroupEntry *group = groups->pdata[i];
        const Subscription *under = group->subscription == NOT_SUBSCRIBED
                                        ? NULL
                                        : subscriptions->pdata[group->subscription];
        g_string_append_printf(text, "%s:%s ", under ? under->pattern : "", group->name);
    }
    return g_strchomp(g_string_free(text, FALSE));
}

static void groups_stand_under_their_first_pattern(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    list(s.store, "a", "Newsgroups: c.y,c.x,c.z,misc");
    list_from(s.store, "two:119", "Message-ID: <b>\nNewsgroups: c.elsewhere\n");
    const Subscription wanted[] = {{"one", "c.z", SINCE_ALL, 0},
                                   {"one", "c.*", SINCE_NEWEST, 0},
                                   {"one", "unseen", SINCE_NEWEST, 0},
                                   {"one", "c.z", SINCE_NEWEST, 0}};
    assert_true(store_subscribe(s.store, wanted, G_N_ELEMENTS(wanted), NULL));
    static const char ALL[] = "c.z:c.z c.*:c.x c.*:c.y unseen:unseen :c.elsewhere :misc";
    assert_gives(describe_groups(s.store), ALL);

    g_autoptr(GPtrArray) before = store_subscriptions(s.store, NULL);
    assert_int_equal(((Subscription *)before->pdata[0])->since, SINCE_ALL);
    assert_false(store_unsubscribe(s.store, "two", "c.x", NULL));
    assert_true(store_unsubscribe(s.store, NULL, "c.x", NULL));
    assert_true(store_unsubscribe(s.store, "one", "c.z", NULL));
    assert_gives(describe_groups(s.store),
                 "c.*,!c.x,!c.z:c.y unseen:unseen :c.elsewhere :c.x :c.z :misc");
    assert_true(store_restore_subscriptions(s.store, before, NULL));
    assert_gives(describe_groups(s.store), ALL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_upgrade_is_backed_up_and_whole_or_absent),
        cmocka_unit_test(verifying_finds_wrong_counts),
        cmocka_unit_test(a_rebuild_saves_the_bodies_that_it_can),
        cmocka_unit_test(arrivals_are_counted_by_day),
        cmocka_unit_test(a_new_charset_rule_reaches_stored_articles),
        cmocka_unit_test(groups_stand_under_their_first_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
