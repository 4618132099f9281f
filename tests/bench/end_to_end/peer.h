#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/* A real scanoutd, and a connection to it. Any failure ends the benchmark. */
struct peer {
	char folder[64], socket[80], panel[80];
	pid_t pid;
	int fd;
	FILE *replies;
};

/* With `to_file`, frames go to a file in shared memory; otherwise it is headless. */
struct peer peer_start(const char *build, const char *size, bool to_file, bool mono);
void peer_stop(struct peer *peer);

/* Sends lines that end with one that is answered, and waits for that answer, which must be ok. */
void peer_ask(struct peer *peer, const char *lines);

double peer_cpu_seconds(const struct peer *peer);

/* A figure from a file in /proc/PID, such as "Pss:" from smaps_rollup. */
long peer_figure(const struct peer *peer, const char *file, const char *name);

/* Runs a program to its end. */
void run_program(char *const argv[]);
