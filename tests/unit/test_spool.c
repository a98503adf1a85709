#include <glib/gstdio.h>

#include "article/slice.h"
#include "tidings/error.h"
#include "tidings/spool.h"
#include "unit.h"

static GString *random_text(GRand *rand, gsize size)
{
    GString *text = g_string_sized_new(size);
    while (text->len < size)
        g_string_append_printf(text, "%u\n", g_rand_int(rand));
    return g_string_truncate(text, size);
}

static void gives_back_what_was_appended_and_leaves_no_file(void **state G_GNUC_UNUSED)
{
    static const gsize SIZES[] = {0, 1, 4 << 20, (4 << 20) + 1, 6 << 20};
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    g_auto(Spool) spool = {.folder = folder};
    for (gsize i = 0; i < G_N_ELEMENTS(SIZES); i++) {
        g_autoptr(GString) text = random_text(rand, SIZES[i]);
        for (gsize at = 0, step; at < text->len; at += step) {
            step = g_rand_int_range(rand, 0, 100000);
            step = MIN(step, text->len - at);
            spool_append(&spool, text->str + at, step);
        }
        g_autoptr(GBytes) bytes = spool_take(&spool, NULL);
        const char *data = g_bytes_get_data(bytes, NULL);
        assert_int_equal(g_bytes_get_size(bytes), text->len);
        assert_true(memcmp(data, text->str, text->len + 1) == 0);
        spool_unload(data);
        assert_true(memcmp(data, text->str, text->len + 1) == 0);
    }
    assert_int_equal(g_rmdir(folder), 0);
}

static void names_the_folder_that_it_cannot_use(void **state G_GNUC_UNUSED)
{
    g_autofree char *zeros = g_malloc0(5 << 20);
    g_autoptr(GError) error = NULL;
    g_auto(Spool) spool = {.folder = "/dev/null/spool"};
    spool_append(&spool, zeros, 5 << 20);
    assert_null(spool_take(&spool, &error));
    assert_true(error_is(error, ERROR_STORE));
    assert_non_null(strstr(error->message, "/dev/null/spool"));
}

static void a_search_finds_what_lies_across_a_stride(void **state G_GNUC_UNUSED)
{
    static const char SOUGHT[] = {'-', '-', 'b'};
    enum { SIZE = 2 * SPOOL_STRIDE + sizeof SOUGHT };
    g_autofree char *text = g_malloc0(SIZE);
    assert_null(slice_search(slice_new(text, SIZE), "--b"));
    for (gsize stride = 1; stride <= 2; stride++) {
        for (gsize before = 0; before <= sizeof SOUGHT; before++) {
            char *place = memcpy(text + stride * SPOOL_STRIDE - before, SOUGHT, sizeof SOUGHT);
            assert_ptr_equal(slice_search(slice_new(text, SIZE), "--b"), place);
            memset(place, 0, sizeof SOUGHT);
        }
    }
}
int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_back_what_was_appended_and_leaves_no_file),
        cmocka_unit_test(names_the_folder_that_it_cannot_use),
        cmocka_unit_test(a_search_finds_what_lies_across_a_stride),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
