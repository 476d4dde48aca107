#include "host.h"

#include "sharing.h"
#include "system.h"
#include "text.h"

#include <stdatomic.h>

enum { MIN_LEVELS = 2, MAX_LEVELS = 3, MAX_SYSFS_INDEX = 8, MAX_CPUS = 4096, MAX_SHARED_CACHES = 128, KIB = 1024 };

typedef struct {
    Schedule schedule;
    _Atomic uint64_t aged_for_burst;
    _Atomic uint32_t cache_count;
    _Atomic uint32_t cache_of_cpu[MAX_CPUS]; /* from 1; 0 until it is looked up */
    _Atomic uint32_t l2_of_cpu[MAX_CPUS];    /* likewise: one more than the first CPU that shares it */
    _Alignas(LINE_BYTES) uint64_t tags[];    /* of the last levels, and then of an L2 for each CPU */
} Shared;

static struct {
    uint64_t bytes[MAX_LEVELS];
    unsigned levels;
    bool from_sysfs;
    unsigned indices[MAX_LEVELS]; /* sysfs's number for each level */
    Cache l2_shape;
    Cache shape; /* of the last level */
    Shared *shared;
} host;

typedef struct {
    char text[32];
} Attribute;

/* Empty if there is none. */
static Attribute cache_attribute(unsigned cpu, unsigned index, const char *name) {
    char path[128] = "/sys/devices/system/cpu/cpu";
    Attribute attribute = {""};
    append_number(path, sizeof path, cpu);
    append_text(path, sizeof path, "/cache/index");
    append_number(path, sizeof path, index);
    append_text(path, sizeof path, "/");
    append_text(path, sizeof path, name);
    read_text(path, attribute.text, sizeof attribute.text);
    return attribute;
}

static uint64_t cache_number(unsigned cpu, unsigned index, const char *name) {
    const Attribute attribute = cache_attribute(cpu, index, name);
    return take_number(&(const char *){attribute.text}, 10);
}

static void read_sizes(void) {
    host.from_sysfs = true;
    for (unsigned index = 0; index < MAX_SYSFS_INDEX && host.levels < MAX_LEVELS; index++) {
        if (cache_attribute(0, index, "type").text[0] == 'I') continue; /* "Instruction" */
        const uint64_t bytes = cache_number(0, index, "size") * KIB;
        if (!bytes) return;
        host.indices[host.levels] = index;
        host.bytes[host.levels++] = bytes;
    }
}

static void parse_sizes(const char *sizes) {
    while (host.levels < MAX_LEVELS) {
        const uint64_t bytes = take_number(&sizes, 10);
        if (!bytes) return;
        host.bytes[host.levels++] = bytes;
        sizes += *sizes == ',';
    }
}

static size_t tags_in(Cache shape) { return (size_t)shape.sets * shape.ways; }

static size_t tags_before_l2(uint32_t cpu) {
    return MAX_SHARED_CACHES * tags_in(host.shape) + cpu * tags_in(host.l2_shape);
}

void start_host(const char *sizes) {
    if (sizes) parse_sizes(sizes);
    else read_sizes();
    if (host.levels < MIN_LEVELS) return;
    host.shape = cache_shape(host.bytes[host.levels - 1]);
    if (host.from_sysfs && host.levels == MAX_LEVELS) host.l2_shape = cache_shape(host.bytes[1]);
    host.shared = share_memory(sizeof(Shared) + tags_before_l2(MAX_CPUS) * sizeof(uint64_t));
}

bool is_modelled(void) { return host.shared != NULL; }

Schedule *host_schedule(void) { return &host.shared->schedule; }

void start_host_hierarchy(Hierarchy *hierarchy) {
    const uint64_t l2_bytes = host.levels == MAX_LEVELS ? host.bytes[1] : 0;
    start_hierarchy(hierarchy, host.bytes[0], l2_bytes, (uint32_t)system_call(SYS_getpid));
}

static uint32_t first_sharer(unsigned cpu, unsigned level) {
    return (uint32_t)(cache_number(cpu, host.indices[level], "shared_cpu_list") % MAX_CPUS);
}

/* CPUs that share a last level take the number of the first of them. */
static uint32_t number_cache(unsigned cpu) {
    const uint32_t first = host.from_sysfs ? first_sharer(cpu, host.levels - 1) : 0;
    _Atomic uint32_t *number = &host.shared->cache_of_cpu[first];
    uint32_t none = 0;
    if (!*number) atomic_compare_exchange_strong(number, &none, ++host.shared->cache_count);
    return *number;
}

static Cache shared_cache(uint32_t number) {
    Cache cache = host.shape;
    cache.tags = host.shared->tags + (number % MAX_SHARED_CACHES) * tags_in(host.shape);
    return cache;
}

static Cache l2_of(unsigned cpu) {
    _Atomic uint32_t *number = &host.shared->l2_of_cpu[cpu % MAX_CPUS];
    if (!*number) *number = first_sharer(cpu, 1) + 1;
    Cache cache = host.l2_shape;
    cache.tags = host.shared->tags + tags_before_l2(*number - 1);
    return cache;
}

void use_nearest_caches(Hierarchy *hierarchy) {
    unsigned cpu = 0;
    system_call(SYS_getcpu, &cpu, NULL, NULL);
    _Atomic uint32_t *number = &host.shared->cache_of_cpu[cpu % MAX_CPUS];
    if (!*number) *number = number_cache(cpu);
    hierarchy->shared = shared_cache(*number);
    if (host.l2_shape.sets) hierarchy->l2 = l2_of(cpu);
}

void age_shared_caches(uint64_t burst) {
    if (atomic_exchange(&host.shared->aged_for_burst, burst) == burst) return;
    for (uint32_t number = 1; number <= host.shared->cache_count; number++) age_cache(shared_cache(number));
}
