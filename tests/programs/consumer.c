/*
 * Uses known amounts of memory and CPU time. Its arguments are steps, taken in order:
 *
 *   take=MIB   takes that much memory and writes to it     rewrite    writes to the last of it again
 *   free       gives the last of it back                   fork       goes on as two processes
 *   spin=MS    uses that much CPU time                     wait=MS    sleeps
 *   print=TEXT prints a line                                until=FILE sleeps until that file exists
 *   lend=MS    has a child share its address space, as one does before exec, and meanwhile maps and unmaps

 */
#include <sched.h>
#include <signal.h>
#include <stdio.h>

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char *memory;
static size_t size_bytes;

static void take(size_t mib)
{
    size_bytes = mib << 20;
    memory = mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        exit(1);
    memset(memory, 1, size_bytes);
}

static void spin(long duration_ms)
{
    clock_t end = clock() + duration_ms * (CLOCKS_PER_SEC / 1000);
    while (clock() < end) {
    }
}

static int sleep_in_child(void *duration_ms)
{
    return usleep((useconds_t) * (long *)duration_ms * 1000);
}

static void lend(long duration_ms)
{
    static _Alignas(16) char stack[1 << 16];
    pid_t child = clone(sleep_in_child, stack + sizeof stack, CLONE_VM | SIGCHLD, &duration_ms);
    while (waitpid(child, NULL, WNOHANG) == 0)
        munmap(mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1);
}

static void take_step(const char *step)
{
    const char *value = strchr(step, '=') ? strchr(step, '=') + 1 : "";
    long number = strtol(value, NULL, 10);
    if (strstr(step, "take=") == step)
        take((size_t)number);
    else if (strcmp(step, "rewrite") == 0 && memory)
        memset(memory, 2, size_bytes);
    else if (strcmp(step, "free") == 0)
        munmap(memory, size_bytes);
    else if (strstr(step, "spin=") == step)
        spin(number);
    else if (strstr(step, "lend=") == step)
        lend(number);
    else if (strstr(step, "wait=") == step)
        usleep((useconds_t)number * 1000);
    else if (strstr(step, "print=") == step)
        dprintf(STDOUT_FILENO, "%s\n", value);
    else if (strstr(step, "until=") == step)
        while (access(value, F_OK) != 0)
            usleep(5000);
    else if (strcmp(step, "fork") != 0 || fork() < 0)
        exit(2);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        take_step(argv[i]);
    while (wait(NULL) > 0) {
    }
    return 0;
}
