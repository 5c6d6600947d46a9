#include "tracer/shared_frames.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct frame_file *shared_frames_map(const char *variable)
{
    const char *path = getenv(variable);
    int fd = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (fd < 0)
        return NULL;
    void *mapped =
        lseek(fd, 0, SEEK_END) == sizeof(struct frame_file)
            ? mmap(NULL, sizeof(struct frame_file), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd, 0)
            : MAP_FAILED;
    close(fd);
    return mapped == MAP_FAILED ? NULL : mapped;
}
