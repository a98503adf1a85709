#include <jansson.h>

#include "articles.h"

#include "tidings/error.h"
#include "tidings/layout.h"
#include "tidings/limits.h"
#include "tidings/overview.h"

#define MIXED "Content-Type: multipart/mixed; boundary=b\n\n"
#define UU_LINE "M5&AI<R!I<R *9FEL92!N=6UB97(@;VYE+@I)=',@;F%M92!I<PH*(\" @(\" @\n"

static void assert_body(const char *text, const char *expected)
{
    g_autoptr(GString) crlf = g_string_new(text);
    g_string_replace(crlf, "\n", "\r\n", 0);
    g_autoptr(Article) article = parse_text(text);
    g_autoptr(Article) served = parse_text(crlf->str);
    assert_string_equal(article_body(article), expected);
    assert_string_equal(article_body(served), expected);
}

static void shows_pages(void **state G_GNUC_UNUSED)
{
    g_autoptr(Article) article =
        parse_text("X-A: 1\r\nsubject: =?utf-8?b?w6k=?=\r\nFrom: a@b.c\r\nEmpty:\r\n\r\nHi\x1B[m");
    assert_gives(article_header(article, "SUBJECT"), "é");
    assert_null(article_header(article, "Empty"));
    assert_gives(article_page(article, PAGE_DEFAULT), "From: a@b.c\nSubject: é\n\nHi\uFFFD[m\n");
    assert_gives(article_page(article, PAGE_ALL_HEADERS | PAGE_ROT13),
                 "X-A: 1\nsubject: é\nFrom: a@b.c\nEmpty: \n\nUv\uFFFD[z\n");
    assert_gives(article_page(article, PAGE_SOURCE),
                 "X-A: 1\nsubject: =?utf-8?b?w6k=?=\nFrom: a@b.c\nEmpty:\n\nHi\uFFFD[m");
}

static void shows_garbage(void **state G_GNUC_UNUSED)
{
    assert_body("", "");
    assert_body("no head at all\n\nx", "no head at all\n\nx\n");
    assert_body("Subject: s\nno empty line\n", "no empty line\n");
    assert_body("Content-Type: nonsense\n\nx\n", "x\n");
    assert_body("Content-Type: setext/plain\n\nx\n", "x\n");
    assert_body(MIXED "the boundary never comes\n", "the boundary never comes\n");
    g_autoptr(Article) nul = parse_bytes("\na\0b", 4);
    assert_string_equal(article_body(nul), "a\uFFFDb\n");
}

static void reads_charsets(void **state G_GNUC_UNUSED)
{
    assert_body("Newsgroups: tw.bbs.test\n\n\xA4\xA4\xA4\xE5\n", "中文\n");
    assert_body("Newsgroups: fido7.a\n\nда\n", "да\n");
    assert_body("Newsgroups: fido7.a\nContent-Type: text/plain; charset=us-ascii\n\n\xC4\xC1",
                "да\n");
    assert_body("Content-Type: text/plain; charset=nonsense\n\n\xE9", "é\n");
    assert_body("Content-Type: text/plain; charset=ISO-8859-1\n\n\x93q\x94", "“q”\n");
    assert_body("Content-Type: text/plain; charset=utf-8\n\nда\xFF", "да?\n");
    assert_body("Content-Type: text/plain; charset=utf-16\nContent-Transfer-Encoding: BASE64\n\n"
                "//5oAGkA\n",
                "hi\n");

    static const char MISLABELLED[] =
        "Subject: \xE4\xE0\nContent-Type: text/plain; charset=koi8-r\n\n\xE4\xE0";
    g_autoptr(GBytes) bytes = g_bytes_new_static(MISLABELLED, strlen(MISLABELLED));
    g_autoptr(Article) forced = article_parse(bytes, "cp1251", NULL);
    assert_gives(article_page(forced, PAGE_DEFAULT), "Subject: да\n\nда\n");
    g_autoptr(GError) error = NULL;
    assert_null(article_parse(bytes, "nonsense", &error));
    assert_true(error_is(error, ERROR_INPUT));
}

static void joins_flowed_text(void **state G_GNUC_UNUSED)
{
    assert_body("Content-Type: text/plain; format=Flowed\n\n"
                ">> a \n>> b \n> c \n> d\n>\n e \nf\n >g\nh \n-- \ni \n",
                ">> a b \n> c d\n>\ne f\n >g\nh \n-- \ni \n");
    assert_body("Content-Type: text/plain; format=flowed; delsp=yes\n\n中 \n文  \nx\n", "中文 x\n");
}

static void walks_mime_parts(void **state G_GNUC_UNUSED)
{
    assert_body(MIXED
                "preamble\n--b\nContent-Type: multipart/alternative; boundary=bb\n\n"
                "--bb\nContent-Type: text/html\n\n<p>rich\n--bb\n"
                "Content-Transfer-Encoding: quoted-printable\n\npl=\nain=21\n--bb--\n"
                "--b \nContent-Type: image/png; name=\"a.png\"\n\n123\n"
                "--b\nContent-Type: message/rfc822\n\nSubject: in\n\nner --b\n--b--\nepilogue\n",
                "plain!\n\n[-- Attachment: a.png (image/png, 3 bytes) --]\n\n"
                "[-- Enclosed message --]\nSubject: in\n\nner --b\n");
}

static void makes_html_text(void **state G_GNUC_UNUSED)
{
    assert_body(
        "Content-Type: text/html\n\n<head><title>t</title></head><style>s</style><p>a\n <b>b"
        "</b>&amp;<br>c<blockquote>q<br>r</blockquote><ul><li>1<li><a href='http://x/'>2</a>"
        "</ul><pre> x\n  y</pre><img alt=cat><script>s</script>",
        "a b&\nc\n\n> q\n> r\n\n* 1\n* 2 <http://x/>\n\n x\n  y\n\n[cat]\n");
    g_autofree char *deep = repeat("Content-Type: text/html\n\n", "<div>", 5000, "still here");
    g_autoptr(Article) article = parse_text(deep);
    assert_contains(article_body(article), "still here");
}

static void keep_only_text(char *text, void *kept)
{
    assert_null(*(char **)kept);
    *(char **)kept = text;
}

static void replaces_binaries_with_notes(void **state G_GNUC_UNUSED)
{
    static const char TEXT[] = "\nbefore\nbegin 644 a b\n#86)C\n`\nend\nbetween\n"
                               "=ybegin line=128 size=1 name=y\nk\n=yend size=1\nafter\n";
    assert_body(TEXT, "before\n[-- Attachment: a b (uuencode, 3 bytes) --]\nbetween\n"
                      "[-- Attachment: y (yEnc, 1 byte) --]\nafter\n");
    g_autoptr(GBytes) bytes = g_bytes_new_static(TEXT, strlen(TEXT));
    char *searched = NULL;
    assert_true(article_search_text(bytes, NULL, keep_only_text, &searched, NULL));
    assert_gives(searched, "before\nbetween\nafter\n");
    assert_body("\n" UU_LINE UU_LINE UU_LINE UU_LINE "\n-- \nANN\n",
                "[-- Attachment (one part, uuencode, 180 bytes) --]\n\n-- \nANN\n");
    assert_body("\n=ybegin size=9 name=y\nk\n\nprose\n",
                "[-- Attachment: y (one part, yEnc, 1 byte) --]\n\nprose\n");
    assert_body("\nbegin 100 times\nto write\n\"ABC\"\nend\n" UU_LINE,
                "begin 100 times\nto write\n\"ABC\"\nend\n" UU_LINE);
}

static GBytes *nested(int depth, bool multipart)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < depth; i++)
        if (multipart)
            g_string_append_printf(text, "Content-Type: multipart/mixed; boundary=%d\n\n--%d\n", i,
                                   i);
        else
            g_string_append(text, "Content-Type: message/rfc822\n\n");
    return g_string_free_to_bytes(g_string_append(text, "\ncore\n"));
}

static void assert_refused(GBytes *bytes)
{
    g_autoptr(GError) error = NULL;
    assert_null(article_parse(bytes, NULL, &error));
    assert_true(error_is(error, ERROR_LIMIT));
    assert_contains(error->message, "limit of 64");
    g_bytes_unref(bytes);
}

static void keeps_its_limits(void **state G_GNUC_UNUSED)
{
    for (int multipart = 0; multipart < 2; multipart++) {
        g_autoptr(GBytes) deepest = nested(LIMIT_MIME_DEPTH, multipart);
        g_autoptr(Article) article = article_parse(deepest, NULL, NULL);
        assert_contains(article_body(article), "core");
        assert_refused(nested(LIMIT_MIME_DEPTH + 1, multipart));
        assert_refused(nested(5000, multipart));
    }
    assert_refused(g_bytes_new_take(g_malloc0(LIMIT_ARTICLE_BYTES + 1), LIMIT_ARTICLE_BYTES + 1));
}

static void finds_links(void **state G_GNUC_UNUSED)
{
    static const char TEXT[] =
        "References: <1@x>\nAnn <a@b.c> wrote in message <2/3@x> (see HTTP://a.b/c_(d)).\n"
        "<URL:ftp://f/>, news:a.b, good news: no; xhttp://no http:// nntp://h/g/1! ftp://f/ "
        "https://例.jp/a。";
    static const char *const URLS[] = {"news:1@x",         "mailto:a@b.c",   "news:2%2F3@x",
                                       "http://a.b/c_(d)", "ftp://f/",       "news:a.b",
                                       "nntp://h/g/1",     "https://例.jp/a"};
    g_autoptr(GArray) links = links_find(TEXT);
    assert_int_equal(links->len, G_N_ELEMENTS(URLS));
    for (gsize i = 0; i < G_N_ELEMENTS(URLS); i++)
        assert_string_equal(g_array_index(links, Link, i).url, URLS[i]);
    assert_int_equal(g_array_index(links, Link, 0).start, strlen("References: <"));
}

static void assert_shows_safely(const char *text, gsize length)
{
    g_autoptr(Article) article = parse_bytes(text, length);
    g_autofree char *page = article_page(article, PAGE_ALL_HEADERS);
    g_autofree char *source = article_page(article, PAGE_SOURCE);
    assert_safe(page);
    assert_safe(source);
    g_autoptr(Layout) layout = layout_new(page, -1, 60, LAYOUT_HEADERS);
    assert_non_null(layout_line(layout, layout_count(layout) - 1));
}

static void any_bytes_show_safely(void **state G_GNUC_UNUSED)
{
    static const char *const PIECES[] = {MIXED,
                                         "--b\n",
                                         "--b--\n",
                                         "\n",
                                         "\n",
                                         "\r\n",
                                         " ",
                                         "\xFF",
                                         "\x1B",
                                         "é",
                                         ">",
                                         "<p>",
                                         "<a href=",
                                         "Content-Type: text/html\n",
                                         "Content-Type: message/rfc822\n",
                                         "Content-Type: a/b; name*=",
                                         "Content-Type: multipart/alternative; boundary=b\n\n",
                                         "Content-Type: text/plain; format=flowed\n",
                                         "Content-Transfer-Encoding: base64\n",
                                         "Content-Transfer-Encoding: x-uuencode\n",
                                         "Content-Transfer-Encoding: quoted-printable\n",
                                         "Content-Disposition: ",
                                         "=",
                                         "=?",
                                         ";",
                                         "begin 644 a\n",
                                         UU_LINE,
                                         "end\n",
                                         "=ybegin size=1 name=a\n",
                                         "=yend\n",
                                         "Subject: "};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 3000; i++) {
        g_autofree char *text = shuffle(random, PIECES, G_N_ELEMENTS(PIECES), 25);
        assert_shows_safely(text, strlen(text));
    }
}

/* Returns the number of articles in the folder; an mbox holds many. */
static guint show_folder(const char *folder)
{
    static const char SEPARATOR[] = "From news@localhost Thu Jan  1 00:00:00 1970\n";
    g_autofree char *path = sample_path(folder);
    g_autoptr(GDir) files = g_dir_open(path, 0, NULL);
    guint count = 0;
    for (const char *file; (file = g_dir_read_name(files));) {
        g_autofree char *name = g_build_filename(folder, file, NULL);
        g_autoptr(GBytes) bytes = read_sample(name);
        const char *at = g_bytes_get_data(bytes, NULL);
        const char *end = at + g_bytes_get_size(bytes);
        for (const char *line = at; at < end; count++, at = line) {
            do {
                line = memchr(line, '\n', end - line);
                line = line ? line + 1 : end;
            } while (line < end && strncmp(line, SEPARATOR, strlen(SEPARATOR)) != 0);
            assert_shows_safely(at, line - at);
            g_autofree Overview *overview = overview_parse_head(at, line - at);
            if (g_str_has_suffix(file, ".mbox"))
                assert_true(overview && overview->date != DATE_UNKNOWN);
        }
    }
    return count;
}

static void every_sample_shows_safely(void **state G_GNUC_UNUSED)
{
    assert_int_equal(show_folder("usenet"), 4627);
    assert_int_equal(show_folder("mail"), 142);
    static const char *const FOLDERS[] = {"mime/legacy", "mime/thirdparty", "inn/articles",
                                          "russian",     "binaries/pan",    "binaries/yenc",
                                          "binaries/uu"};
    for (gsize i = 0; i < G_N_ELEMENTS(FOLDERS); i++)
        assert_true(show_folder(FOLDERS[i]) > 0);
}

static char *without_spaces(const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, " \t\r\n", -1);
    return g_strjoinv("", words);
}

/* Whether our body has every plain text that the other parser found. */
static bool agrees_with_answer(const char *stem)
{
    g_autofree char *message = g_strconcat(stem, ".eml", NULL);
    g_autofree char *answer_name = g_strconcat(stem, ".json", NULL);
    g_autoptr(Article) article = parse_sample(message);
    g_autoptr(GBytes) answer_text = read_sample(answer_name);
    json_auto_t *answer = json_loads(g_bytes_get_data(answer_text, NULL), JSON_ALLOW_NUL, NULL);
    assert_non_null(answer);
    g_autofree char *body = without_spaces(article_body(article));
    json_t *texts = json_object_get(answer, "text_body");
    for (size_t i = 0; i < json_array_size(texts); i++) {
        json_t *part = json_array_get(json_object_get(answer, "parts"),
                                      json_integer_value(json_array_get(texts, i)));
        const char *text =
            json_string_value(json_object_get(json_object_get(part, "body"), "Text"));
        /* That parser has U+FFFD for undeclared Latin-1, and leaves uuencode in the text. */
        if (!text || strstr(text, "\uFFFD") || strstr(text, "\nbegin 6"))
            continue;
        g_autofree char *expected = without_spaces(text);
        if (!strstr(body, expected))
            return false;
    }
    return true;
}

static void agrees_with_another_mime_parser(void **state G_GNUC_UNUSED)
{
    static const char *const FOLDERS[] = {"mime/legacy", "mime/thirdparty"};
    g_free(sample_path("mime"));
    g_autoptr(GString) differing = g_string_new(NULL);
    guint compared = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(FOLDERS); i++)
        for (int number = 0; number < 60; number++) {
            g_autofree char *stem = g_strdup_printf("%s/%03d", FOLDERS[i], number);
            g_autofree char *name = g_strconcat(stem, ".eml", NULL);
            g_autofree char *path = sample_path(name);
            if (!g_file_test(path, G_FILE_TEST_EXISTS))
                continue;
            compared++;
            if (!agrees_with_answer(stem))
                g_string_append_printf(differing, "%s ", stem);
        }
    assert_int_equal(compared, 67);
    /* These have several plain alternatives, of which we show one. */
    assert_string_equal(differing->str, "mime/thirdparty/000 mime/thirdparty/001 ");
}

static void assert_reads_as_twin(const char *head, const char *name, const char *twin)
{
    g_autoptr(GBytes) body = read_sample(name);
    g_autoptr(GBytes) expected = read_sample(twin);
    g_autofree char *text = g_strconcat(head, "\n\n", g_bytes_get_data(body, NULL), NULL);
    g_autoptr(Article) article = parse_text(text);
    assert_gives(g_strchomp(g_strdup(article_body(article))),
                 g_strchomp((char *)g_bytes_get_data(expected, NULL)));
}

static void reads_the_sample_charsets(void **state G_GNUC_UNUSED)
{
#define CYRILLIC(charset) "charsets/parallel/cyrillic." charset ".txt"
#define JAPANESE(charset) "charsets/parallel/japanese." charset ".txt"
#define LABEL "Content-Type: text/plain; charset="
    assert_reads_as_twin("Newsgroups: relcom.a", CYRILLIC("koi8-r"), CYRILLIC("utf-8"));
    assert_reads_as_twin(LABEL "windows-1251", CYRILLIC("cp1251"), CYRILLIC("utf-8"));
    assert_reads_as_twin(LABEL "iso-8859-5", CYRILLIC("iso-8859-5"), CYRILLIC("utf-8"));
    assert_reads_as_twin("Newsgroups: fj.a", JAPANESE("iso-2022-jp"), JAPANESE("utf-8"));
    assert_reads_as_twin(LABEL "Shift_JIS", JAPANESE("shift-jis"), JAPANESE("utf-8"));
    g_autoptr(Article) undeclared = parse_sample("russian/rfc2ftn-017.txt");
    assert_gives(article_header(undeclared, "Subject"), "Re: Не только Цой - агент ЦРУ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shows_pages),
        cmocka_unit_test(shows_garbage),
        cmocka_unit_test(reads_charsets),
        cmocka_unit_test(joins_flowed_text),
        cmocka_unit_test(walks_mime_parts),
        cmocka_unit_test(makes_html_text),
        cmocka_unit_test(replaces_binaries_with_notes),
        cmocka_unit_test(keeps_its_limits),
        cmocka_unit_test(finds_links),
        cmocka_unit_test(any_bytes_show_safely),
        cmocka_unit_test(every_sample_shows_safely),
        cmocka_unit_test(agrees_with_another_mime_parser),
        cmocka_unit_test(reads_the_sample_charsets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
