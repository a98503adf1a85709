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

/* Closes the store, which would otherwise be checked again and found wanting. */
static void assert_unfindable(Scratch *s, const char *count)
{
    g_autoptr(GPtrArray) faults = store_verify(s->store, NULL);
    g_clear_pointer(&s->store, store_close);
    g_autofree char *expected =
        g_strconcat("articles that cannot be found by their Message-ID: ", count, NULL);
    assert_int_equal(faults->len, 1);
    assert_string_equal(faults->pdata[0], expected);
}

static void ids_are_found_at_every_depth(G_GNUC_UNUSED void **state)
{
    const int counts[] = {0, 3, 7000, 1, 2000, 30000, 30000, 30000, 30000, 9000, 40};
    g_auto(Scratch) s = scratch_open();
    for (int batch = 0; batch < (int)G_N_ELEMENTS(counts); batch++) {
        g_autofree char *name = g_strdup_printf("%d", batch);
        store_ids(s.store, name, counts[batch]);
    }
    assert_true(db_get_int(&s.store->news, "SELECT max(id) FROM id_bucket") >= 16 * 16 * 16);
    assert_true(db_get_int(&s.store->news, "SELECT max(length(entries)) FROM id_bucket") <= 4000);
    ArticleId next = 1;
    for (int batch = 0; batch < (int)G_N_ELEMENTS(counts); next += counts[batch++] + 1) {
        for (int i = 0; i < counts[batch]; i += 7) {
            g_autofree char *id = g_strdup_printf("<%d.%d>", batch, i);
            assert_int_equal(store_find_article(s.store, id), next + i);
        }
    }
    assert_int_equal(store_find_article(s.store, "<11>"), 0);
    assert_true(id_index_adds_up(s.store));
}

static void ids_with_one_hash_are_told_apart(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree char *id = NULL;
    const char *twin = NULL;
    for (int i = 0; !twin; i++) {
        id = g_strdup_printf("<%d>", i);
        void *hash = GSIZE_TO_POINTER(message_id_hash(id));
        if (!(twin = g_hash_table_lookup(seen, hash)))
            g_hash_table_insert(seen, hash, id);
    }
    const char *const both[] = {twin, id};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(store_find_article(s.store, both[i]), 0);
        assert_works(store_begin(s.store, &error));
        threading_intern(s.store, both[i]);
        assert_works(store_commit(s.store, COMMIT_ORDERED, &error));
    }
    assert_int_equal(store_find_article(s.store, twin), 1);
    assert_int_equal(store_find_article(s.store, id), 2);
}

static void a_check_counts_the_ids_that_are_lost(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    store_ids(s.store, "a", 100);
    db_run(&s.store->news, "UPDATE id_bucket SET entries = substr(entries, 17) "
                           "WHERE id = (SELECT id FROM id_bucket ORDER BY length(entries) DESC)");
    assert_unfindable(&s, "2");
    s.store = store_open(&s.setup, NULL);
    db_run(&s.store->news, "UPDATE id_bucket SET id = id << 4");
    assert_unfindable(&s, "101");
}

static void a_damaged_entry_takes_no_others_with_it(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    store_ids(s.store, "a", 7000);
    db_run(&s.store->news,
           "UPDATE id_bucket SET entries = CAST(x'01000000000000ff' || substr(entries, 9) AS BLOB) "
           "WHERE id = 16");
    for (const char *name = "overflow"; *name; name++)
        store_ids(s.store, name, 200);
    assert_unfindable(&s, "1");
}

static void a_check_finds_an_id_that_is_stored_twice(G_GNUC_UNUSED void **state)
{
    g_auto(Scratch) s = scratch_open();
    store_ids(s.store, "a", 10);
    assert_works(store_begin(s.store, &error));
    db_run(&s.store->news,
           "INSERT INTO article VALUES (12, '<a.3>', 12, NULL, 0, NULL, NULL, 0, 0)");
    id_index_add(s.store, "<a.3>", ++s.store->batch->last_article);
    assert_works(store_commit(s.store, COMMIT_ORDERED, &error));
    assert_true(id_index_adds_up(s.store));
    assert_unfindable(&s, "1");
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
    for (const char *name = "other"; *name; name++)
        store_ids(other, name, 32000);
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
        cmocka_unit_test(ids_are_found_at_every_depth),
        cmocka_unit_test(ids_with_one_hash_are_told_apart),
        cmocka_unit_test(a_check_counts_the_ids_that_are_lost),
        cmocka_unit_test(a_damaged_entry_takes_no_others_with_it),
        cmocka_unit_test(a_check_finds_an_id_that_is_stored_twice),
        cmocka_unit_test(the_filter_learns_what_other_handles_add),
        cmocka_unit_test(a_filter_that_is_behind_rules_out_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
