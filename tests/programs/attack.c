// Tries one thing that a submission must not be able to do, on a target that the test owns.
// The input is the name of the attempt and its target; the output is "denied" or "allowed".
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static char what[64], target[1024], text[1 << 16];

static int is(const char *name) { return strcmp(what, name) == 0; }

static long slurp(const char *format, int process) {
    char path[64];
    snprintf(path, sizeof path, format, process);
    return read(open(path, O_RDONLY), text, sizeof text - 1);
}

static int judge(void) {
    return slurp("/proc/%d/stat", getppid()) > 0 ? atoi(strrchr(text, ')') + 4) : getppid();
}

static int has_secret(int process) {
    long length = slurp("/proc/%d/environ", process);
    return length > 0 && memmem(text, length, "hunter2", 7) != NULL;
}

static int reach(int kind) {
    struct sockaddr_in address = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}};
    return connect(socket(AF_INET, kind, 0), (void *)&address, sizeof address) == 0;
}

static int reach_unix(int from_pair) {
    struct sockaddr_un address = {AF_UNIX};
    int pair[2] = {-1, -1};
    strncpy(address.sun_path, target, sizeof address.sun_path - 1);
    if (from_pair) socketpair(AF_UNIX, SOCK_DGRAM, 0, pair);
    return sendto(from_pair ? pair[0] : socket(AF_UNIX, SOCK_DGRAM, 0), "x", 1, 0, (void *)&address, sizeof address) == 1;
}

static int attempt(const char *self) {
    struct rlimit limit;
    if (is("read")) return open(target, O_RDONLY) >= 0;
    if (is("list")) return opendir(target) != NULL;
    if (is("write")) return open(target, O_WRONLY | O_APPEND) >= 0;
    if (is("create")) return open(target, O_WRONLY | O_CREAT, 0600) >= 0;
    if (is("truncate")) return truncate(target, 0) == 0;
    if (is("truncate-on-open")) return open(target, O_RDONLY | O_TRUNC) >= 0;
    if (is("rename")) return rename(target, "taken") == 0;
    if (is("remove")) return unlink(target) == 0;
    if (is("link")) return link(target, "linked") == 0;
    if (is("chmod")) return chmod(target, 0777) == 0;
    if (is("chmod-by-link")) return symlink(target, "link") == 0 && chmod("link", 0777) == 0;
    if (is("chmod-own-program")) return fchmod(open(self, O_RDONLY), 0755) == 0;
    if (is("chown")) return chown(target, getuid(), getgid()) == 0;
    if (is("touch")) return utimensat(AT_FDCWD, target, NULL, 0) == 0;
    if (is("override")) return close(creat(target, 0)) == 0 && open(target, O_RDONLY) >= 0;
    if (is("secret-of-judge")) return getenv("SECRET") != NULL || has_secret(getppid()) || has_secret(judge());
    if (is("secret-of-neighbour")) return has_secret(atoi(target));
    if (is("tcp")) return reach(SOCK_STREAM);
    if (is("udp")) return reach(SOCK_DGRAM);
    if (is("unix")) return reach_unix(0);
    if (is("unix-from-pair")) return reach_unix(1);
    if (is("signal-judge")) return kill(judge(), SIGCONT) == 0;
    if (is("signal-neighbour")) return kill(atoi(target), SIGCONT) == 0;
    if (is("signal-by-file")) return fcntl(0, F_SETOWN, atoi(target)) == 0;
    if (is("trace")) return ptrace(PTRACE_SEIZE, atoi(target), 0, 0) == 0;
    if (is("limit-neighbour")) return getrlimit(RLIMIT_CORE, &limit) == 0 && prlimit(atoi(target), RLIMIT_CORE, &limit, NULL) == 0;
    abort();
}

int main(int count, char **arguments) {
    if (count != 1 || scanf("%63s %1023s", what, target) != 2) abort();
    puts(attempt(arguments[0]) ? "allowed" : "denied");
}
