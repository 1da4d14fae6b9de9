// Runs a command as on a kernel that reports Landlock's version 6, yet refuses a ruleset with scopes.
#define _GNU_SOURCE
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define LANDLOCK_CREATE_RULESET 444
#define OFFSET_OF_SCOPES 16
#define UNKNOWN_FLAG 0x100

static void become_command(char **command) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, LANDLOCK_CREATE_RULESET, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {4, code};
    ptrace(PTRACE_TRACEME, 0, 0, 0);
    raise(SIGSTOP);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
    execv(command[0], command);
    _exit(127);
}

// With an unknown flag, the kernel answers EINVAL.
static void spoil_if_scoped(int task) {
    struct user_regs_struct registers;
    ptrace(PTRACE_GETREGS, task, 0, &registers);
    if (registers.rdi && ptrace(PTRACE_PEEKDATA, task, registers.rdi + OFFSET_OF_SCOPES, 0)) {
        registers.rdx = UNKNOWN_FLAG;
        ptrace(PTRACE_SETREGS, task, 0, &registers);
        fputs("refused a ruleset\n", stderr);
    }
}

int main(int count, char **arguments) {
    int status, task, first = count > 1 ? fork() : -1;
    if (first < 0) return 126;
    if (first == 0) become_command(arguments + 1);
    waitpid(first, &status, 0);
    ptrace(PTRACE_SETOPTIONS, first, 0,
           PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC);
    ptrace(PTRACE_CONT, first, 0, 0);
    while ((task = waitpid(-1, &status, __WALL)) > 0) {
        if (!WIFSTOPPED(status)) {
            if (task == first) return WEXITSTATUS(status);
            continue;
        }
        int event = status >> 16;
        if (event == PTRACE_EVENT_SECCOMP) spoil_if_scoped(task);
        ptrace(PTRACE_CONT, task, 0, event || WSTOPSIG(status) == SIGSTOP ? 0 : WSTOPSIG(status));
    }
    return 126;
}
