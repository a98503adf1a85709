/* The terminal: taking it over, giving it back, its input and its signals. */
#pragma once

#include "keys.h"
#include "paint.h"

/* Fails with ERROR_USAGE unless there is a terminal that can show the reader. */
bool terminal_check(GError **error);

bool terminal_start(bool with_mouse, GError **error);
void terminal_stop(void);

Area terminal_area(void);

/* A frame is drawn between these two. Only the second sends anything. */
void terminal_begin_frame(void);
void terminal_show_frame(void);

/* For this frame; otherwise the caret is hidden. */
void terminal_place_caret(int y, int x);

/* The next frame is sent whole. */
void terminal_forget_screen(void);

/* False if nothing is waiting. */
bool terminal_read(Input *input);
void terminal_drop_input(void);

/* Readable after a signal, which terminal_handle_signals() then acts on. That returns false if the
 * reader is to end. */
int terminal_signal_fd(void);
bool terminal_handle_signals(void);

/* Stops the process, as Ctrl-Z does, and returns when it is continued. */
void terminal_suspend(void);

/* Gives the terminal to a program, found on the PATH, until it ends. Its standard input is
 * `input_fd`, or the terminal for -1. With `pause`, its output stays until the user presses Enter.
 * An exit status other than 0 is an error. */
bool terminal_run(char **argv, int input_fd, bool pause, GError **error);
