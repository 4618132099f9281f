#include "client/cli/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "client/connection/link.h"

#define LARGEST_SIDE 10000
#define LARGEST_CELL 500

/* Only a terminal that answers nothing takes this long. */
#define ANSWER_SECONDS 1

#define ASK_KITTY "\033_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\033\\"
#define ASK_CELL_SIZE "\033[16t"
#define ASK_SIXEL_SIZE "\033[?2;1;0S"
/* Every terminal answers this, so its answer comes after any other. */
#define ASK_ATTRIBUTES "\033[c"
/* A terminal that does not know a question may print it. */
#define ERASE_LINE "\r\033[K"

#define SIXEL_ATTRIBUTE 4

static int from_environment(const char *name, int otherwise) {
	const char *text = getenv(name);
	long number = text ? strtol(text, NULL, 10) : 0;
	return number > 0 && number <= LARGEST_SIDE ? (int)number : otherwise;
}

void terminal_measure(struct terminal *terminal) {
	struct winsize window;
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || !window.ws_col || !window.ws_row) {
		window = (struct winsize){from_environment("LINES", 24), from_environment("COLUMNS", 80)};
	}
	terminal->columns = window.ws_col;
	terminal->rows = window.ws_row;
	if (window.ws_xpixel >= window.ws_col && window.ws_ypixel >= window.ws_row) {
		terminal->cell_width = window.ws_xpixel / window.ws_col;
		terminal->cell_height = window.ws_ypixel / window.ws_row;
	}
}

/* The numbers in the answer to ASK_ATTRIBUTES, or NULL until all of it has come. */
static const char *find_attributes(const char *answers) {
	while ((answers = strstr(answers, "\033[?"))) {
		answers += strlen("\033[?");
		if (answers[strspn(answers, "0123456789;")] == 'c') {
			return answers;
		}
	}
	return NULL;
}

static void read_answers(int fd, char *answers, size_t bytes) {
	double deadline = link_clock_seconds() + ANSWER_SECONDS;
	for (size_t length = 0; length + 1 < bytes && !find_attributes(answers); length++) {
		if (poll(&(struct pollfd){fd, POLLIN}, 1, link_milliseconds_until(deadline)) <= 0 ||
		    read(fd, answers + length, 1) != 1) {
			return;
		}
	}
}

/* Echo is off meanwhile, and signals wait, so that Ctrl-C cannot leave it so. */
static void exchange(int fd, const char *questions, char *answers, size_t bytes) {
	struct termios saved;
	pid_t foreground = tcgetpgrp(fd);
	if ((foreground > 0 && foreground != getpgrp()) || tcgetattr(fd, &saved) != 0) {
		return;
	}
	struct termios quiet = saved;
	quiet.c_lflag &= ~(ICANON | ECHO);
	quiet.c_cc[VMIN] = 1;
	quiet.c_cc[VTIME] = 0;
	sigset_t all, before;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	if (tcsetattr(fd, TCSANOW, &quiet) == 0 && write(fd, questions, strlen(questions)) > 0) {
		read_answers(fd, answers, bytes);
	}
	tcsetattr(fd, TCSANOW, &saved);
	sigprocmask(SIG_SETMASK, &before, NULL);
}

/* Reads the two numbers that follow `start`, if the answers have them. */
static void take_pair(const char *answers, const char *start, int most, int *first, int *second) {
	const char *at = strstr(answers, start);
	char *end = NULL;
	long a = at ? strtol(at + strlen(start), &end, 10) : 0;
	long b = end && *end == ';' ? strtol(end + 1, NULL, 10) : 0;
	if (a > 0 && a <= most && b > 0 && b <= most) {
		*first = (int)a;
		*second = (int)b;
	}
}

/* The first number is the terminal's model, and the others are what it can do. */
static bool has_sixels(const char *attributes) {
	while (attributes && *(attributes += strspn(attributes, "0123456789")) == ';') {
		if (strtol(++attributes, NULL, 10) == SIXEL_ATTRIBUTE) {
			return true;
		}
	}
	return false;
}

struct terminal terminal_ask(void) {
	const char *kind = getenv("TERM") ?: "dumb", *path = ttyname(STDOUT_FILENO);
	bool is_plain = !path || strcmp(kind, "dumb") == 0 || strcmp(kind, "linux") == 0;
	/* tmux and screen would take Kitty's question for the window's title. */
	bool is_nested = strncmp(kind, "tmux", 4) == 0 || strncmp(kind, "screen", 6) == 0;
	const char *questions = ASK_KITTY ASK_CELL_SIZE ASK_SIXEL_SIZE ASK_ATTRIBUTES ERASE_LINE;
	char answers[512] = "";
	int fd = is_plain ? -1 : open(path, O_RDWR | O_NOCTTY | O_CLOEXEC);
	if (fd >= 0) {
		exchange(fd, questions + (is_nested ? strlen(ASK_KITTY) : 0), answers, sizeof answers);
		close(fd);
	}
	struct terminal terminal = {0};
	take_pair(answers, "\033[6;", LARGEST_CELL, &terminal.cell_height, &terminal.cell_width);
	take_pair(answers, "\033[?2;0;", LARGEST_SIDE, &terminal.most_sixel_width,
	          &terminal.most_sixel_height);
	terminal_measure(&terminal);
	if (strstr(answers, "\033_Gi=31;OK")) {
		terminal.graphics = GRAPHICS_KITTY;
	} else if (has_sixels(find_attributes(answers)) && terminal.cell_width) {
		terminal.graphics = GRAPHICS_SIXEL;
	}
	return terminal;
}
