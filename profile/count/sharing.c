#include "sharing.h"

#include "memory.h"
#include "recorder.h"
#include "system.h"
#include "text.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>

enum { ID_BYTES = 16, MOST_LINKS = 1 << 16 };

/* The kernel may have given the number of a segment that is gone to another. */
static bool attach(long id, void *place, size_t bytes) {
    struct shmid_ds segment = {0};
    if (system_call(SYS_shmctl, id, IPC_STAT, &segment) != 0) return false;
    if (segment.shm_segsz != bytes || !(segment.shm_perm.mode & SHM_DEST)) return false;
    return system_call(SYS_shmat, id, place, SHM_REMAP) == (long)place;
}

/* Returns the result of making the link. Linux lets others attach a segment that is marked to be removed. */
static long create(const char *link, void *place, size_t bytes) {
    const long id = system_call(SYS_shmget, IPC_PRIVATE, bytes, SHM_NORESERVE | S_IRUSR | S_IWUSR);
    if (id < 0) return id;
    const long attached = system_call(SYS_shmat, id, place, SHM_REMAP);
    system_call(SYS_shmctl, id, IPC_RMID, NULL);
    char text[ID_BYTES] = "";
    append_number(text, sizeof text, (uint64_t)id);
    return attached < 0 ? attached : system_call(SYS_symlink, text, link);
}

/* A link whose segment has gone is passed over for the next. */
void *share_memory(size_t bytes) {
    static char link[PATH_MAX];
    void *const place = reserve(bytes);
    for (long number = 0; place && number < MOST_LINKS; number++) {
        char text[ID_BYTES] = "";
        run_file(link, number, ".shared");
        const bool exists = system_call(SYS_readlink, link, text, sizeof text - 1) > 0;
        if (!exists && create(link, place, bytes) != -EEXIST) break;
        if (!exists) system_call(SYS_readlink, link, text, sizeof text - 1);
        if (attach((long)take_number(&(const char *){text}, 10), place, bytes)) break;
    }
    if (place) system_call(SYS_madvise, place, bytes, MADV_DONTDUMP);
    return place;
}
