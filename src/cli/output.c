#include "cli/output.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/layout.h"
#include "tidings/text.h"

enum {
    PIPE_BUFFER_BYTES = 64 * 1024,
    USUAL_WIDTH = 80,
    WIDEST_PROSE = 100,
    NARROWEST_PROSE = 20,
};

static const char *const STYLE_CODES[] = {
    [STYLE_BOLD] = "\033[1m",     [STYLE_DIM] = "\033[2m",  [STYLE_GOOD] = "\033[32m",
    [STYLE_WARNING] = "\033[33m", [STYLE_BAD] = "\033[31m",
};
static const char STYLE_END[] = "\033[m";
static const char CLEAR_LINE[] = "\r\033[K";

static struct {
    bool is_utf8, is_terminal, has_colour, can_erase;
    int failure; /* The errno of the first write that failed. */
    bool notice_is_showing;
} output;

void output_start(void)
{
    const char *terminal = g_getenv("TERM");
    const char *no_colour = g_getenv("NO_COLOR");
    bool is_capable = terminal && *terminal && strcmp(terminal, "dumb") != 0;
    output.is_utf8 = g_get_charset(NULL);
    output.is_terminal = isatty(STDOUT_FILENO);
    output.has_colour = output.is_terminal && is_capable && !(no_colour && *no_colour);
    output.can_erase = is_capable && isatty(STDERR_FILENO);

    static char buffer[PIPE_BUFFER_BYTES];
    if (!output.is_terminal)
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
}

void output_flush(void)
{
    /* An exporter writes to the stream itself, and its failure leaves nothing to flush. */
    if (!output.failure && (fflush(stdout) != 0 || ferror(stdout)))
        output.failure = errno ? errno : EIO;
}

bool output_finish(GError **error)
{
    notice_erase();
    output_flush();
    return !output.failure || output.failure == EPIPE ||
           fail(error, ERROR_SYSTEM, _("cannot write the output: %s"), g_strerror(output.failure));
}

bool output_works(void)
{
    return !output.failure;
}

bool output_is_terminal(void)
{
    return output.is_terminal;
}

bool output_is_ascii(void)
{
    return !output.is_utf8;
}

static int terminal_width(int fd)
{
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

static int prose_width(void)
{
    return MIN(terminal_width(STDOUT_FILENO), WIDEST_PROSE) - 1;
}

void put_bytes(const char *bytes, gsize length)
{
    notice_erase();
    if (!output.failure && length && fwrite(bytes, 1, length, stdout) != length)
        output.failure = errno;
}

static void put_string(const char *text)
{
    put_bytes(text, strlen(text));
}

void put(Style style, const char *text)
{
    bool is_styled = output.has_colour && style != STYLE_PLAIN;
    g_autofree char *converted = output.is_utf8 ? NULL : cells_to_locale(text, -1);
    if (is_styled)
        put_string(STYLE_CODES[style]);
    put_string(converted ? converted : text);
    if (is_styled)
        put_string(STYLE_END);
}

static void put_spaces(int count)
{
    static const char SPACES[] = "                                ";
    for (; count > 0; count -= (int)strlen(SPACES))
        put_bytes(SPACES, MIN((gsize)count, strlen(SPACES)));
}

void put_column(Style style, const char *text, int width)
{
    int missing = width - cells_width(text, -1);
    put(style, text);
    put_spaces(MAX(missing, 1));
}

void put_wrapped(const char *text, int column)
{
    int width = prose_width() - column;
    g_autoptr(Layout) layout = layout_new(text, -1, MAX(width, NARROWEST_PROSE), LAYOUT_DEFAULT);
    const LayoutLine *line = NULL;
    for (guint row = 0; (line = layout_line(layout, row)); row++) {
        put_spaces(row ? column : 0);
        say("%s", line->text);
    }
}

G_GNUC_PRINTF(2, 0) static void say_list(Style style, const char *format, va_list arguments)
{
    g_autofree char *text = text_defuse_vprintf(format, arguments);
    put(style, text);
    put_string("\n");
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(STYLE_PLAIN, format, arguments);
    va_end(arguments);
}

void say_styled(Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(style, format, arguments);
    va_end(arguments);
}

void notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = text_defuse_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *converted = cells_to_locale(text, -1);
    notice_erase();
    output_flush();
    fprintf(stderr, "%s: %s\n", PACKAGE, converted);
}

void notice_briefly(const char *text)
{
    if (!output.can_erase)
        return;
    g_autofree char *defused = text_defuse_line(text, -1);
    gsize length = cells_fit(defused, -1, terminal_width(STDERR_FILENO) - 1, NULL);
    g_autofree char *converted = cells_to_locale(defused, (gssize)length);
    fprintf(stderr, "%s%s", CLEAR_LINE, converted);
    output.notice_is_showing = true;
}

void notice_erase(void)
{
    if (output.notice_is_showing)
        fputs(CLEAR_LINE, stderr);
    output.notice_is_showing = false;
}

static Brief local_time(int64_t time, const char *format)
{
    Brief brief = {0};
    struct tm fields;
    if (!localtime_r(&(time_t){time}, &fields) ||
        !strftime(brief.text, sizeof brief.text, format, &fields))
        return (Brief){"?"};
    return brief;
}

Brief local_minute(int64_t time)
{
    static const char *format;
    if (!format) {
        /* TRANSLATORS: a strftime() format of fixed width; use numeric fields only. */
        format = _("%Y-%m-%d %H:%M");
    }
    return local_time(time, format);
}

Brief local_second(int64_t time)
{
    /* TRANSLATORS: a strftime() format; use numeric fields only. */
    return local_time(time, _("%Y-%m-%d %H:%M:%S"));
}
