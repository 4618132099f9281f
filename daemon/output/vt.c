#include "output/vt.h"

#include <errno.h>
#include <event2/event.h>
#include <fcntl.h>
#include <linux/kd.h>
#include <linux/major.h>
#include <linux/vt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <unistd.h>

#include "base/log.h"
#include "output/keeper.h"

#define RELEASE_SIGNAL SIGUSR1
#define ACQUIRE_SIGNAL SIGUSR2
#define SWITCH_MILLISECONDS 2000
#define OPEN_FLAGS (O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK)

struct vt {
	int fd, number;
	int previous; /* The VT that was in front before ours. */
	bool shared;  /* The shell that started us uses this VT too. */
	bool ours, asked_to_yield;
	struct termios settings;
	struct keeper keeper;
	struct event *release, *acquire;
	void (*notify)(void *data);
	void *data;
};

/* The VT's number, or 0 if the descriptor is not a VT. */
static int number_of(int fd) {
	unsigned device;
	bool is_vt = ioctl(fd, TIOCGDEV, &device) == 0 && major(device) == TTY_MAJOR &&
	             minor(device) <= MAX_NR_CONSOLES;
	return is_vt ? (int)minor(device) : 0;
}

static int number_in_front(int fd) {
	struct vt_stat state;
	return ioctl(fd, VT_GETSTATE, &state) == 0 ? state.v_active : 0;
}

/* Opens a VT that nobody has open, so no shell reads what is typed there. This needs root. */
static int open_unused(void) {
	int console = open("/dev/tty0", OPEN_FLAGS), number = -1;
	if (console < 0) {
		return -1;
	}
	ioctl(console, VT_OPENQRY, &number);
	close(console);
	if (number < 1) {
		errno = EBUSY;
		return -1;
	}
	char path[32];
	snprintf(path, sizeof path, "/dev/tty%d", number);
	return open(path, OPEN_FLAGS);
}

/* Our own terminal will do while we are in its foreground, as then no shell is reading it. */
static bool open_terminal(struct vt *vt) {
	int own = open("/dev/tty", OPEN_FLAGS);
	bool in_foreground = number_of(own) && number_of(STDIN_FILENO) && tcgetpgrp(own) == getpgrp();
	if (own >= 0 && !in_foreground) {
		close(own);
	}
	vt->fd = in_foreground ? own : open_unused();
	vt->shared = in_foreground && getsid(0) != getpid();
	return vt->fd >= 0 && (vt->number = number_of(vt->fd));
}

/* A background job leaves the settings alone, since changing them would stop it with SIGTTOU. */
static void apply_settings(const struct vt *vt, const struct termios *settings) {
	if (!vt->shared || tcgetpgrp(vt->fd) == getpgrp()) {
		tcsetattr(vt->fd, TCSANOW, settings);
		/* Keys that were typed while the picture showed must not reach the next reader. */
		tcflush(vt->fd, TCIFLUSH);
	}
}

/*
 * The keyboard stays on, or Alt+F2 would stop working, and stay dead after a SIGKILL. Someone who
 * started us from a shell keeps Ctrl+C too, but Ctrl+Z would leave that shell under the picture.
 */
static void mute_keys(const struct vt *vt) {
	struct termios settings = vt->settings;
	settings.c_cc[VSUSP] = _POSIX_VDISABLE;
	settings.c_lflag &= vt->shared ? ~0u : ~(tcflag_t)(ISIG | ECHO);
	apply_settings(vt, &settings);
}

/* VT_WAITACTIVE would wait for ever on an owner that refuses. */
static bool switch_to(int fd, int number) {
	if (ioctl(fd, VT_ACTIVATE, number) < 0) {
		return false;
	}
	for (int waited = 0; number_in_front(fd) != number; waited += 2) {
		if (waited >= SWITCH_MILLISECONDS) {
			return false;
		}
		usleep(2000);
	}
	return true;
}

static void update_ownership(struct vt *vt) {
	bool ours = !vt->asked_to_yield && number_in_front(vt->fd) == vt->number;
	if (ours != vt->ours) {
		vt->ours = ours;
		vt->notify(vt->data);
	}
}

static void handle_signal(evutil_socket_t number, short what, void *data) {
	struct vt *vt = data;
	if (number == ACQUIRE_SIGNAL) {
		ioctl(vt->fd, VT_RELDISP, VT_ACKACQ);
		update_ownership(vt);
		return;
	}
	vt->asked_to_yield = true;
	vt->ours = false;
	vt->notify(vt->data);
}

static bool request_switch_signals(const struct vt *vt) {
	struct vt_mode mode = {VT_PROCESS, .relsig = RELEASE_SIGNAL, .acqsig = ACQUIRE_SIGNAL};
	return ioctl(vt->fd, VT_SETMODE, &mode) == 0;
}

static void restore_console(const struct vt *vt) {
	apply_settings(vt, &vt->settings);
	ioctl(vt->fd, KDSETMODE, KD_TEXT);
	ioctl(vt->fd, VT_SETMODE, &(struct vt_mode){VT_AUTO});
	if (number_in_front(vt->fd) == vt->number) {
		switch_to(vt->fd, vt->previous);
	}
}

/* Waits until another VT is asked for. False if SIGTERM or SIGHUP came first. */
static bool wait_for_switch(const struct vt *vt) {
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, RELEASE_SIGNAL);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGHUP);
	int number;
	return request_switch_signals(vt) && sigwait(&signals, &number) == 0 &&
	       number == RELEASE_SIGNAL;
}

/*
 * This runs in the keeper. The kernel does reset a dead owner's VT at the next switch, but it never
 * tells a framebuffer's console, which then stays frozen on every VT.
 */
static void clean_up_after_daemon(void *data, bool keep) {
	const struct vt *vt = data;
	if (keep && wait_for_switch(vt)) {
		ioctl(vt->fd, KDSETMODE, KD_TEXT);
		ioctl(vt->fd, VT_RELDISP, 1);
		ioctl(vt->fd, VT_SETMODE, &(struct vt_mode){VT_AUTO});
	} else {
		restore_console(vt);
	}
}

static bool watch_switches(struct vt *vt, struct event_base *loop) {
	/* Freeing the events restores these dispositions, and a late signal must not be fatal. */
	signal(RELEASE_SIGNAL, SIG_IGN);
	signal(ACQUIRE_SIGNAL, SIG_IGN);
	return (vt->release = evsignal_new(loop, RELEASE_SIGNAL, handle_signal, vt)) &&
	       (vt->acquire = evsignal_new(loop, ACQUIRE_SIGNAL, handle_signal, vt)) &&
	       evsignal_add(vt->release, NULL) == 0 && evsignal_add(vt->acquire, NULL) == 0 &&
	       request_switch_signals(vt);
}

static void free_vt(struct vt *vt) {
	if (vt->release) {
		event_free(vt->release);
	}
	if (vt->acquire) {
		event_free(vt->acquire);
	}
	if (vt->fd >= 0) {
		close(vt->fd);
	}
	free(vt);
}

bool vt_exists(void) {
	return access("/sys/class/tty/tty0", F_OK) == 0 || access("/dev/tty0", F_OK) == 0;
}

struct vt *vt_create(struct event_base *loop, void (*notify)(void *data), void *data) {
	struct vt *vt = malloc(sizeof *vt);
	if (!vt) {
		log_error("no memory to take the console");
		return NULL;
	}
	*vt = (struct vt){.notify = notify, .data = data};
	if (!open_terminal(vt) || tcgetattr(vt->fd, &vt->settings) < 0 || !watch_switches(vt, loop) ||
	    ioctl(vt->fd, KDSETMODE, KD_GRAPHICS) < 0) {
		log_error("cannot take the console (%s), and a shell or a login under the picture would "
		          "still get the keys",
		          strerror(errno));
		log_error("run scanoutd as root, as scanout.service, or in the foreground of a console "
		          "login (scanoutd -- COMMAND); if no keyboard can reach the console, add --no-vt");
		free_vt(vt);
		return NULL;
	}
	vt->previous = number_in_front(vt->fd);
	if (vt->previous == vt->number && !vt->shared) {
		vt->previous = 1; /* A daemon before us was killed here, where there is no login. */
	}
	/* A session leader's terminal is hung up when it dies, and whoever set it up resets it. */
	if (tcgetsid(vt->fd) != getpid() &&
	    !keeper_start(&vt->keeper, vt->fd, clean_up_after_daemon, vt)) {
		log_warning("cannot fork (%s), so a crash would leave the console dark", strerror(errno));
	}
	mute_keys(vt);
	if (!(vt->ours = switch_to(vt->fd, vt->number))) {
		log_warning("tty%d won't give way; the picture will appear on tty%d", vt->previous,
		            vt->number);
	}
	return vt;
}

void vt_destroy(struct vt *vt, bool keep) {
	vt_yield(vt);
	if (keep && vt->ours && vt->keeper.pid) {
		apply_settings(vt, &vt->settings);
		keeper_hand_over(&vt->keeper);
	} else {
		restore_console(vt);
		keeper_stop(&vt->keeper);
	}
	free_vt(vt);
}

bool vt_is_ours(const struct vt *vt) {
	return vt->ours;
}

void vt_yield(struct vt *vt) {
	if (vt->asked_to_yield) {
		vt->asked_to_yield = false;
		ioctl(vt->fd, VT_RELDISP, 1);
		update_ownership(vt);
	}
}
