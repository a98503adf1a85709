#include "terminal.h"

#include <curses.h>
#include <errno.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tidings/error.h"
#include "tidings/i18n.h"
#include "tidings/layout.h"

enum { ESCAPE_DELAY_MS = 25 };

static const int caught_signals[] = {SIGWINCH, SIGTSTP, SIGCONT, SIGINT, SIGQUIT, SIGTERM, SIGHUP};

/* Terminals send these sequences whatever their descriptions say. */
static const struct {
    int code;
    Key key;
    const char *sequence;
} special_keys[] = {
    {KEY_UP, PRESS_UP, "\033[A"},           {KEY_DOWN, PRESS_DOWN, "\033[B"},
    {KEY_RIGHT, PRESS_RIGHT, "\033[C"},     {KEY_LEFT, PRESS_LEFT, "\033[D"},
    {KEY_HOME, PRESS_HOME, "\033[H"},       {KEY_END, PRESS_END, "\033[F"},
    {KEY_PPAGE, PRESS_PAGE_UP, "\033[5~"},  {KEY_NPAGE, PRESS_PAGE_DOWN, "\033[6~"},
    {KEY_DC, PRESS_DELETE, "\033[3~"},      {KEY_IC, PRESS_INSERT, "\033[2~"},
    {KEY_BTAB, PRESS_BACKTAB, "\033[Z"},    {KEY_ENTER, PRESS_ENTER, "\033OM"},
    {KEY_BACKSPACE, PRESS_BACKSPACE, "\b"},
};

static SCREEN *screen;
static int signal_pipe[2] = {-1, -1};
static volatile sig_atomic_t lent; /* Another program has the terminal, and Ctrl-C is for it. */
static int caret_y, caret_x;

bool terminal_check(GError **error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return fail(error, ERROR_USAGE,
                    _("the reader needs a terminal; in scripts, use commands such as \"tidings "
                      "list\" (see \"tidings --help\")"));
    return true;
}

static void note_signal(int number)
{
    int saved = errno;
    char byte = (char)number;
    if (!lent || number == SIGTERM || number == SIGHUP) {
        ssize_t written = write(signal_pipe[1], &byte, 1);
        (void)written; /* A full pipe wakes the loop as well. */
    }
    errno = saved;
}

static void set_handler(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(number, &action, NULL);
}

static bool catch_signals(GError **error)
{
    if (!g_unix_open_pipe(signal_pipe, FD_CLOEXEC, error) ||
        !g_unix_set_fd_nonblocking(signal_pipe[0], TRUE, error) ||
        !g_unix_set_fd_nonblocking(signal_pipe[1], TRUE, error))
        return false;
    for (gsize i = 0; i < G_N_ELEMENTS(caught_signals); i++)
        set_handler(caught_signals[i], note_signal);
    return true;
}

bool terminal_start(bool with_mouse, GError **error)
{
    /* First, or ncurses would install handlers of its own. */
    if (!catch_signals(error))
        return false;
    screen = newterm(NULL, stdout, stdin);
    if (!screen || !tigetstr("cup")) {
        terminal_stop();
        return fail(
            error, ERROR_USAGE,
            _("the terminal type \"%s\" cannot show the reader; set TERM to one such as xterm"),
            g_getenv("TERM") ? g_getenv("TERM") : "");
    }
    /* Until it has been suspended once, ncurses sends each move of the cursor by itself. */
    endwin();
    refresh();
    raw();
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MS);
    for (gsize i = 0; i < G_N_ELEMENTS(special_keys); i++)
        define_key(special_keys[i].sequence, special_keys[i].code);
    if (with_mouse) {
        mouseinterval(0);
        mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    }
    theme_start();
    return true;
}

void terminal_stop(void)
{
    if (screen) {
        endwin();
        g_clear_pointer(&screen, delscreen);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(caught_signals); i++)
        set_handler(caught_signals[i], SIG_DFL);
}

Area terminal_area(void)
{
    return (Area){0, 0, LINES, COLS};
}

void terminal_begin_frame(void)
{
    erase();
    caret_y = -1;
}

void terminal_place_caret(int y, int x)
{
    caret_y = y;
    caret_x = x;
}

void terminal_show_frame(void)
{
    if (caret_y < 0)
        move(LINES - 1, 0);
    else
        move(caret_y, caret_x);
    refresh();
    curs_set(caret_y >= 0);
}

void terminal_forget_screen(void)
{
    clearok(curscr, TRUE);
}

static Input read_mouse(void)
{
    MEVENT event;
    if (getmouse(&event) != OK)
        return (Input){0};
    Input input = {0, event.y, event.x};
    if (event.bstate & BUTTON1_PRESSED)
        input.key = PRESS_CLICK;
    else if (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
        input.key = event.bstate & BUTTON4_PRESSED ? PRESS_WHEEL_UP : PRESS_WHEEL_DOWN;
    return input;
}

static Key translate(int code)
{
    for (gsize i = 0; i < G_N_ELEMENTS(special_keys); i++) {
        if (special_keys[i].code == code)
            return special_keys[i].key;
    }
    return code >= KEY_F(1) && code <= KEY_F(12) ? PRESS_F1 + code - KEY_F(1) : 0;
}

void terminal_drop_input(void)
{
    flushinp();
}

bool terminal_read(Input *input)
{
    /* Reading would otherwise send each frame that typing ahead has made needless. */
    untouchwin(stdscr);
    wint_t code = 0;
    int kind = get_wch(&code);
    touchwin(stdscr);
    if (kind == ERR)
        return false;
    if (kind != KEY_CODE_YES)
        *input = (Input){.key = code == '\n' ? PRESS_ENTER : code};
    else
        *input = code == KEY_MOUSE ? read_mouse() : (Input){.key = translate((int)code)};
    return true;
}

static void follow_size(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    terminal_forget_screen();
}

static void take_back(void)
{
    reset_prog_mode();
    follow_size();
}

/* A process that stopped in the middle of a write would keep every other writer waiting. */
static void stop_process(void)
{
    store_pause_writers();
    set_handler(SIGTSTP, SIG_DFL);
    kill(0, SIGTSTP);
    set_handler(SIGTSTP, note_signal);
    store_resume_writers();
}

void terminal_suspend(void)
{
    endwin();
    stop_process();
    take_back();
}

int terminal_signal_fd(void)
{
    return signal_pipe[0];
}

bool terminal_handle_signals(void)
{
    for (char number; read(signal_pipe[0], &number, 1) == 1;) {
        if (number == SIGWINCH || number == SIGCONT)
            follow_size();
        else if (number == SIGTSTP)
            terminal_suspend();
        else
            return false;
    }
    return true;
}

static bool wait_for_child(GPid child, GError **error)
{
    int status = 0;
    while (waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status))
        stop_process();
    return g_spawn_check_wait_status(status, error);
}

static void wait_for_enter(void)
{
    g_autofree char *request = cells_to_locale(_("Press Enter to go back to tidings."), -1);
    dprintf(STDOUT_FILENO, "\n%s ", request);
    for (char typed = 0; typed != '\n' && read(STDIN_FILENO, &typed, 1) == 1;)
        continue;
}

bool terminal_run(char **argv, int input_fd, bool pause, GError **error)
{
    endwin();
    lent = true;
    GPid child = 0;
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        (input_fd < 0 ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
    bool worked = g_spawn_async_with_fds(NULL, argv, NULL, flags, NULL, NULL, &child, input_fd, -1,
                                         -1, error) &&
                  wait_for_child(child, error);
    if (pause)
        wait_for_enter();
    lent = false;
    take_back();
    return worked;
}
