#include "client/runner/net/broker_connect.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#include "client/connection/link.h"
#include "client/runner/base/memory.h"
#include "client/runner/net/failure.h"
#include "protocol/json.h"

#define KEEPALIVE_SECONDS 20
#define ANSWER_SECONDS 10
#define JOIN_NANOSECONDS 200000000
#define NO_ANSWER (-1)
/* The return codes of a CONNACK that refuse the user, and the password. */
#define REFUSED_USER 4
#define REFUSED_ACCESS 5

struct attempt {
	/* The thread and the loop each hold it, and the last to let go frees it. */
	atomic_int holders;
	atomic_bool ended;
	int signal;

	/* The thread's alone, until it has ended. */
	struct mosquitto *connection;
	char *host;
	int port, answer;
	const char *failure;

	/* The loop's alone. */
	pthread_t thread;
	struct event *event;
	attempt_done_fn *done;
	void *owner;
};

static void release(struct attempt *attempt) {
	if (atomic_fetch_sub(&attempt->holders, 1) == 1) {
		mosquitto_destroy(attempt->connection);
		close(attempt->signal);
		free(attempt->host);
		free(attempt);
	}
}

static void take_answer(struct mosquitto *connection, void *owner, int code) {
	((struct attempt *)owner)->answer = code;
}

/* The library's log is the only place that tells a bad certificate from other failures of TLS. */
static void read_log(struct mosquitto *connection, void *owner, int level, const char *text) {
	if (strstr(text, "certificate verify failed") || strstr(text, "name verification failed")) {
		((struct attempt *)owner)->failure = FAILURE_CERTIFICATE;
	}
}

static const char *describe(const struct attempt *attempt, int result, int error) {
	if (attempt->answer != NO_ANSWER) {
		bool is_login = attempt->answer == REFUSED_USER || attempt->answer == REFUSED_ACCESS;
		return is_login ? FAILURE_LOGIN : attempt->answer ? "the broker refuses us" : NULL;
	}
	return result == MOSQ_ERR_SUCCESS                        ? "timed out"
	       : result == MOSQ_ERR_EAI                          ? FAILURE_UNKNOWN_HOST
	       : result == MOSQ_ERR_TLS || error == EPROTO       ? FAILURE_TLS
	       : result == MOSQ_ERR_ERRNO && error != ECONNRESET ? failure_of_errno(error)
	       : result == MOSQ_ERR_PROTOCOL                     ? "the answer is not MQTT"
	                                                         : FAILURE_LOST;
}

static int connect_and_wait(struct attempt *attempt) {
	int result =
		mosquitto_connect(attempt->connection, attempt->host, attempt->port, KEEPALIVE_SECONDS);
	double deadline = link_clock_seconds() + ANSWER_SECONDS;
	while (result == MOSQ_ERR_SUCCESS && attempt->answer == NO_ANSWER &&
	       link_clock_seconds() < deadline && atomic_load(&attempt->holders) > 1) {
		result = mosquitto_loop(attempt->connection, 100, 1);
	}
	return result;
}

static void *run(void *data) {
	struct attempt *attempt = data;
	if (!attempt->failure) {
		int result = connect_and_wait(attempt);
		attempt->failure = attempt->failure ? attempt->failure : describe(attempt, result, errno);
	}
	atomic_store(&attempt->ended, true);
	eventfd_write(attempt->signal, 1);
	release(attempt);
	return NULL;
}

/* OpenSSL's cleanup at exit must find no thread still using it. Only one that hangs is left. */
static void join_briefly(pthread_t thread) {
	struct timespec limit;
	clock_gettime(CLOCK_REALTIME, &limit);
	long nanoseconds = limit.tv_nsec + JOIN_NANOSECONDS;
	limit.tv_sec += nanoseconds / 1000000000;
	limit.tv_nsec = nanoseconds % 1000000000;
	if (pthread_timedjoin_np(thread, NULL, &limit) != 0) {
		pthread_detach(thread);
	}
}

void attempt_cancel(struct attempt *attempt) {
	if (attempt) {
		pthread_t thread = attempt->thread;
		event_free(attempt->event);
		release(attempt);
		join_briefly(thread);
	}
}

static void handle_end(evutil_socket_t fd, short what, void *data) {
	struct attempt *attempt = data;
	struct mosquitto *connection = NULL;
	if (atomic_load(&attempt->ended) && !attempt->failure) {
		connection = attempt->connection;
		attempt->connection = NULL;
		mosquitto_connect_callback_set(connection, NULL);
		mosquitto_log_callback_set(connection, NULL);
	}
	attempt->done(attempt->owner, connection, attempt->failure);
	attempt_cancel(attempt);
}

static void set_login(struct attempt *attempt, const struct url *url, const cJSON *login) {
	struct mosquitto *connection = attempt->connection;
	const char *ca = json_string(login, "ca");
	mosquitto_username_pw_set(connection, json_string(login, "user"),
	                          json_string(login, "password"));
	mosquitto_int_option(connection, MOSQ_OPT_TCP_NODELAY, 1);
	if (url->scheme == URL_MQTTS && !ca) {
		mosquitto_int_option(connection, MOSQ_OPT_TLS_USE_OS_CERTS, 1);
	} else if (url->scheme == URL_MQTTS &&
	           mosquitto_tls_set(connection, ca, NULL, NULL, NULL, NULL)) {
		attempt->failure = FAILURE_CA;
	}
}

struct attempt *attempt_start(struct loop *loop, const struct url *url, const cJSON *login,
                              attempt_done_fn *done, void *owner) {
	struct attempt *attempt = memory_allocate(sizeof *attempt);
	bool has_brackets = *url->host == '[';
	*attempt = (struct attempt){
		.holders = 2,
		.signal = eventfd(0, EFD_CLOEXEC),
		.connection = memory_check(mosquitto_new(NULL, true, attempt)),
		.host = text_format("%.*s", (int)strlen(url->host) - 2 * has_brackets,
	                        url->host + has_brackets),
		.port = url->port,
		.answer = NO_ANSWER,
		.done = done,
		.owner = owner,
	};
	mosquitto_connect_callback_set(attempt->connection, take_answer);
	mosquitto_log_callback_set(attempt->connection, read_log);
	set_login(attempt, url, login);
	attempt->event =
		memory_check(event_new(loop->base, attempt->signal, EV_READ, handle_end, attempt));
	if (attempt->signal < 0 || pthread_create(&attempt->thread, NULL, run, attempt) != 0) {
		attempt->holders = 1;
		event_free(attempt->event);
		release(attempt);
		return NULL;
	}
	event_add(attempt->event, NULL);
	return attempt;
}
