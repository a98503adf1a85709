#include <locale.h>

#include "articles.h"

#include "tidings/layout.h"

static void use_locale(const char *name)
{
    if (!setlocale(LC_CTYPE, name))
        skip();
}

static void use_utf8(void)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        use_locale("en_US.UTF-8");
}

/* The rows, each followed by a bar. */
static char *rows(const char *page, int width, LayoutFlags flags)
{
    g_autoptr(Layout) layout = layout_new(page, -1, width, flags);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < layout_count(layout); i++)
        g_string_append_printf(text, "%s|", layout_line(layout, i)->text);
    return g_string_free(text, FALSE);
}

/* A letter for the kind of each row. */
static char *kinds(const char *page)
{
    g_autoptr(Layout) layout = layout_new(page, -1, 80, LAYOUT_HEADERS);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < layout_count(layout); i++)
        g_string_append_c(text, "thqfsd@+-n"[layout_line(layout, i)->kind]);
    return g_string_free(text, FALSE);
}

/* The spans that are not plain, each behind a letter for its style. */
static char *styles(Layout *layout, guint row)
{
    const LayoutLine *line = layout_line(layout, row);
    GString *text = g_string_new(NULL);
    for (const Span *span = line->spans; span < line->spans + line->span_count; span++)
        if (span->style || span->highlighted)
            g_string_append_printf(text, "%c{%.*s}",
                                   span->highlighted ? '!' : " hbuil"[span->style],
                                   (int)span -> length, line -> text + span -> start);
    return g_string_free(text, FALSE);
}

static void measures_and_cuts_at_graphemes(void **state G_GNUC_UNUSED)
{
    use_utf8();
    assert_int_equal(cells_width("a中e\u0301я", -1), 5);
    assert_gives(cells_truncate("中文字", 6), "中文字");
    assert_gives(cells_pad("中文字", 4), "中… ");
    assert_gives(cells_truncate("ae\u0301bc", 3), "ae\u0301…");
    assert_gives(cells_truncate("a👍🏽b", 5), "a…");
    assert_gives(cells_truncate("🇩🇪🇫🇷🇮🇹", 4), "🇩🇪…");
    assert_gives(cells_pad("abc", 0), "");
    assert_gives(cells_to_locale("я\U000E0080\xFF", -1), "я\uFFFD?");
}

static void replaces_what_the_locale_lacks(void **state G_GNUC_UNUSED)
{
    use_locale("C");
    assert_gives(cells_to_locale("a中\t“ß”\n", -1), "a?\t\"ss\"\n");
    assert_int_equal(cells_width("a中ß", -1), 4);
    assert_gives(cells_truncate("abcd", 3), "ab~");
}

static void converts_to_an_8_bit_locale(void **state G_GNUC_UNUSED)
{
    use_locale("ru_RU.KOI8-R");
    assert_gives(cells_to_locale("да中", -1), "\xC4\xC1?");
    assert_gives(rows("да中 да", 5, LAYOUT_DEFAULT), "да中|да|");
}

static void wraps_lines(void **state G_GNUC_UNUSED)
{
    use_utf8();
    assert_gives(rows("one two three\n\nabcdefghij\n", 7, 0), "one two|three||abcdefg|hij|");
    assert_gives(rows("> > one two three", 11, 0), "> > one two|> > three|");
    assert_gives(rows("  one two", 7, 0), "  one|  two|");
    assert_gives(rows("a\tb\tc\f", 12, 0), "a       b|c |");
    assert_gives(rows("a 中文字。好", 8, 0), "a 中文|字。好|");
    assert_gives(rows("see http://a-b/c-d", 16, 0), "see|http://a-b/c-d|");
    assert_gives(rows("Subject: one two three\n\nx", 16, LAYOUT_HEADERS),
                 "Subject: one two|    three||x|");
    assert_gives(rows("", 10, 0), "");
}

static void tells_the_kinds_of_line(void **state G_GNUC_UNUSED)
{
    assert_gives(kinds("A: b\n\n> q\n AB> q\n- list\n+ list\n[-- note --]\n-- \n> sig\n"),
                 "htqqttnss");
    assert_gives(
        kinds("\ndiff --git a b\n--- a\n+++ b\n@@ -1,3 +1,2 @@\n x\n-- \n-y\n+z\n-- \n2.1\n"),
        "tddd@t--+ss");
    g_autoptr(Layout) layout = layout_new("> >> a b c d e f", -1, 12, LAYOUT_DEFAULT);
    assert_int_equal(layout_line(layout, 1)->depth, 3);
    assert_true(layout_line(layout, 1)->continued);
}

static void marks_spans(void **state G_GNUC_UNUSED)
{
    use_utf8();
    g_autoptr(Layout) layout =
        layout_new("From: <a@b.c>\n\n*b b*, _u_ /да/ a*b*c /usr/bin/ls *p = *q\n"
                   "http://example.org/a/_very_/long/path/that/goes/on/and/on",
                   -1, 50, LAYOUT_HEADERS);
    assert_gives(styles(layout, 0), "h{From:}l{a@b.c}");
    assert_gives(styles(layout, 2), "b{*b b*}u{_u_}i{/да/}");
    assert_gives(styles(layout, 4), "l{/and/on}");
}

static void folds_and_skips_quotes(void **state G_GNUC_UNUSED)
{
    static const char PAGE[] = "a\n> 1\n> 2\n> 3\n> 4\n>> 5\n\nb\n> 1\n> 2\n> 3\n> 4\n";
    assert_gives(rows(PAGE, 40, LAYOUT_FOLD_QUOTES),
                 "a|> 1|> 2|> 3|> [2 more quoted lines]||b|> 1|> 2|> 3|> 4|");
    g_autoptr(Layout) layout = layout_new(PAGE, -1, 40, LAYOUT_DEFAULT);
    guint row = 0;
    bool past_quote = false;
    assert_false(layout_skip_quote(layout, &row, &past_quote, 6));
    assert_true(layout_skip_quote(layout, &row, &past_quote, 6));
    assert_int_equal(row, 7);
    assert_false(layout_skip_quote(layout, &row, &(bool){false}, 100));
}

static void searches_and_highlights(void **state G_GNUC_UNUSED)
{
    use_utf8();
    g_autoptr(Layout) layout = layout_new("x\nэто Да нет\nx\nДА НЕТ\n", -1, 7, LAYOUT_DEFAULT);
    guint row = 0;
    assert_false(layout_search(layout, &row, 100));
    assert_int_equal(row, layout_count(layout));
    layout_highlight(layout, "да нет");
    row = 0;
    assert_false(layout_search(layout, &row, 1));
    assert_true(layout_search(layout, &row, 1));
    assert_int_equal(row, 1);
    assert_gives(styles(layout, 1), "!{Да}");
    assert_gives(styles(layout, 2), "!{нет}");
    row = 2;
    assert_true(layout_search(layout, &row, 100));
    assert_int_equal(row, 4);
    row = 5;
    assert_false(layout_search(layout, &row, 100));
}

static guint count_letters(const char *text)
{
    guint count = 0;
    for (; *text; text++)
        count += *text == 'w';
    return count;
}

static void assert_sound_layout(const char *page, int width, LayoutFlags flags)
{
    g_autoptr(Layout) layout = layout_new(page, -1, width, flags);
    layout_highlight(layout, "w中");
    guint letters = 0;
    for (guint row = 0; row < layout_count(layout); row++) {
        const LayoutLine *line = layout_line(layout, row);
        assert_in_range(cells_width(line->text, -1), 0, width);
        assert_gives(text_defuse_line(line->text, -1), line->text);
        gsize covered = 0;
        for (guint i = 0; i < line->span_count; covered += line->spans[i++].length)
            assert_int_equal(line->spans[i].start, covered);
        assert_int_equal(covered, strlen(line->text));
        letters += count_letters(line->text);
        assert_int_equal(layout_row_at(layout, line->offset), row);
    }
    if (!(flags & LAYOUT_FOLD_QUOTES))
        assert_int_equal(letters, count_letters(page));
}

static void assert_sound_layouts(void)
{
    static const char *const PIECES[] = {"w",
                                         "wwwwwww",
                                         " ",
                                         "   ",
                                         "\t",
                                         "\n",
                                         "\n> ",
                                         ">",
                                         "中",
                                         "。",
                                         "я",
                                         "\u0301",
                                         "👨\u200D👩",
                                         "🇩",
                                         "\f",
                                         "*",
                                         "http://",
                                         "-- \n",
                                         "\n>\n>\n>\n>\n>",
                                         "\U0001FAE8"};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int i = 0; i < 1500; i++) {
        g_autofree char *page = shuffle(random, PIECES, G_N_ELEMENTS(PIECES), 60);
        assert_sound_layout(page, g_rand_int_range(random, 1, 40), g_rand_int_range(random, 0, 4));
    }
}

static void no_row_is_too_wide_and_no_text_is_lost(void **state G_GNUC_UNUSED)
{
    use_locale("C");
    assert_sound_layouts();
    use_utf8();
    assert_sound_layouts();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measures_and_cuts_at_graphemes),
        cmocka_unit_test(replaces_what_the_locale_lacks),
        cmocka_unit_test(converts_to_an_8_bit_locale),
        cmocka_unit_test(wraps_lines),
        cmocka_unit_test(tells_the_kinds_of_line),
        cmocka_unit_test(marks_spans),
        cmocka_unit_test(folds_and_skips_quotes),
        cmocka_unit_test(searches_and_highlights),
        cmocka_unit_test(no_row_is_too_wide_and_no_text_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
