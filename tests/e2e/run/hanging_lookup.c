/* Preloaded, it makes every lookup of a name hang, as one does when the name server is gone. */

#include <dlfcn.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

int getaddrinfo(const char *name, const char *service, const struct addrinfo *req,
                struct addrinfo **pai) {
	while (name && strstr(name, ".invalid")) {
		pause();
	}
	__typeof__(getaddrinfo) *real = dlsym(RTLD_NEXT, "getaddrinfo");
	return real(name, service, req, pai);
}
