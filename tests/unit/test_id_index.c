#include "scratch_store.h"

/* Each reference is one more Message-ID, <NAME.N>. */
static void add_ids(Store *store, const char *name, int count)
{
    g_autoptr(GString) head = g_string_new(NULL);
    g_string_printf(head, "Message-ID: <%s>\nNewsgroups: test\nReferences:", name);
    for (int i = 0; i < count; i++)
        g_string_append_printf(head, " <%s.%d>", name, i);
    add_article(store, "one:119", g_string_append_c(head, '\n')->str);
}

static void store_ids(Store *store, const char *name, int count)
{
    assert_works(store_begin(store, &error));
    add_ids(store, name, count);
    assert_works(store_commit(store, COMMIT_ORDERED, &error));
}

static void ids_are_found_after_the_sweeps(G_GNUC_UNUSED void **state)
{
    enum { BATCHES = 7, REFERENCES = 30000 };
    g_auto(Scratch) s = scratch_open();
    /* As if the middle index were full already. */
    db_run(&s.store->news, "UPDATE main.state SET last_article = 1200000");
    db_run(&s.store->news, "UPDATE sweep SET moved = 1200000 WHERE level = 0");
    for (int batch = 0; batch < BATCHES; batch++) {
        g_autofree char *name = g_strdup_printf("%d", batch);
        store_ids(s.store, name, REFERENCES);
    }
    assert_true(db_get_int(&s.store->news, "SELECT count(*) FROM old_hash") > 0);
    assert_int_equal(store_find_article(s.store, "<0.0>"), 1200001);
    assert_int_equal(store_find_article(s.store, "<6>"), 1200000 + BATCHES * (REFERENCES + 1));
    assert_int_equal(store_find_article(s.store, "<7>"), 0);
}

static void assert_known_to_the_filter(Store *store, const char *message_id)
{
    assert_works(store_begin(store, &error));
    assert_true(store->batch->has_id_filter);
    assert_int_not_equal(store_find_article(store, message_id), 0);
    assert_works(store_commit(store, COMMIT_ORDERED, &error));
}

static void the_filter_learns_what_other_handles_add(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    g_autoptr(Store) other = store_open(&s.setup, NULL);
    store_ids(s.store, "own", 1000);
    assert_known_to_the_filter(s.store, "<own.7>");
    store_ids(other, "other", 10);
    assert_known_to_the_filter(s.store, "<other.7>");

    /* The other handle then gives the same numbers to other articles. */
    assert_works(store_begin(s.store, &error));
    add_ids(s.store, "lost", 10);
    db_note(&s.store->news, SQLITE_FULL);
    assert_false(store_commit(s.store, COMMIT_ORDERED, NULL));
    store_ids(other, "kept", 10);
    assert_known_to_the_filter(s.store, "<kept.7>");
}

static void a_filter_that_is_behind_rules_out_nothing(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    g_autoptr(Store) other = store_open(&s.setup, NULL);
    store_ids(s.store, "own", 1000);
    assert_known_to_the_filter(s.store, "<own>");
    store_ids(other, "other", 40000);
    assert_works(store_begin(s.store, &error));
    assert_false(s.store->batch->has_id_filter);
    assert_int_not_equal(store_find_article(s.store, "<other>"), 0);
    add_ids(s.store, "meanwhile", 1);
    assert_works(store_commit(s.store, COMMIT_ORDERED, &error));
    assert_known_to_the_filter(s.store, "<meanwhile>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_are_found_after_the_sweeps),
        cmocka_unit_test(the_filter_learns_what_other_handles_add),
        cmocka_unit_test(a_filter_that_is_behind_rules_out_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
