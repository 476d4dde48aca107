/* Populated channels x configured rate x width. Where the text cannot decide, it gives a range and no figure. */
#include "theory.h"
#include "theory_parts.h"

static const double GB_PER_MT = 8e-3;                   /* 8 bytes a transfer */
static const double LEAST_DRAM_BYTES = 128 * 1048576.0; /* a smaller device is the firmware's flash */
enum { FIRST_ZEN_FAMILY = 23 };

bool holds_dram(const Slot *slot) {
    const bool persistent = matches(slot->technology, "*Optane*|*persistent*") ||
                            matches(slot->type, "*non-volatile*") ||
                            (matches(slot->detail, "*Non-Volatile*") && !matches(slot->technology, "NVDIMM-N|DRAM"));
    if (persistent) return false;
    return known(slot->bytes) ? slot->bytes > 0 : known(slot->configured_mts) || known(slot->rated_mts);
}

static int sockets_named(Slots modules) {
    int sockets = 0;
    FOR_EACH(const Slot *, module, modules) {
        const char *const name = socket_of(*module);
        const Slot *const *first = modules.at;
        while (name && !same(socket_of(*first), name)) first++;
        sockets += name && first == module;
    }
    return sockets;
}

/* Some firmware has a processor record for each core, so lscpu's count is the better where both give one. Either may
 * miss a socket that the modules' names show. */
static int count_sockets(const Machine *machine, const Memory *memory) {
    const Socket socket = memory->socket;
    const Cpu *const cpu = &machine->cpu;
    const int by_lscpu = cpu->block_count == 1 && !cpu->cut_short ? cpu->blocks[0].sockets : 0;
    const int by_firmware = machine->dmi.sockets;
    if (socket.most_sockets == 1) return 1;
    const int stated = by_lscpu && (!by_firmware || by_lscpu < by_firmware) ? by_lscpu : by_firmware;
    const int sockets = stated ? (int)fmax(stated, sockets_named(memory->modules)) : 0;
    return sockets <= socket.most_sockets ? sockets : 0;
}

static bool is_named(const Slot *slot, const char *patterns) {
    return matches(slot->type, patterns) || matches(slot->locator, patterns) || matches(slot->bank, patterns);
}

static bool is_off_the_channels(const Slot *slot) {
    return matches(slot->type, "Flash|*ROM") || is_named(slot, "*CXL*") ||
           (slot->bytes > 0 && slot->bytes < LEAST_DRAM_BYTES);
}

static Memory survey(const Machine *machine) {
    const Dmi *const dmi = &machine->dmi;
    Memory memory = {.dmi = dmi, .cpu_name = text_or(dmi->cpu_name, cpu_name(machine))};
    memory.zen = dmi->cpu_family >= FIRST_ZEN_FAMILY || matches(memory.cpu_name, "*Ryzen*|*EPYC*");
    FOR_EACH(const Slot, slot, dmi->slots) {
        if (is_off_the_channels(slot)) continue;
        APPEND(memory.slots, slot);
        if (holds_dram(slot)) APPEND(memory.modules, slot);
    }
    memory.socket = find_socket(dmi->cpu_family, dmi->cpu_model, memory.cpu_name);
    if (!memory.socket.channels) /* some firmware garbles the CPU's signature or name */
        memory.socket = find_socket(machine->cpu.family, machine->cpu.model, cpu_name(machine));
    memory.cpu_channels = count_sockets(machine, &memory) * memory.socket.channels;
    /* A table that is cut short may have lost a socket too. */
    if (dmi->missing_slots && memory.socket.most_sockets > 1 && !machine->cpu.present) memory.cpu_channels = 0;
    return memory;
}

static const char *why_no_table(const Machine *machine, const Memory *memory) {
    const Dmi *const dmi = &machine->dmi;
    const Slot *const first = memory->modules.count ? memory->modules.at[0] : NULL;
    const bool invented = first && memory->slots.count == 1 && !first->locator && !known(first->configured_mts);
    if (dmi->guest || invented || ((machine->cpu.guest || machine->run.guest) && !machine->cpu.powervm))
        return "a virtual machine does not show its host's memory: give --channels and --mts, if you know them";
    if (dmi->denied && !first)
        return "dmidecode was denied permission: run `sudo dmidecode -t memory`, or `udevadm info -p "
               "/sys/devices/virtual/dmi/id` without root";
    if (!first)
        return dmi->present ? "the table lists no DRAM module: give --channels and --mts"
                            : "give the output of `sudo dmidecode`, or --channels and --mts";
    FOR_EACH(const Slot *, module, memory->modules)
        if (is_named(*module, "*HBM*")) return "the table does not give the width of HBM: give --channels and --mts";
    return NULL;
}

static const char *why_a_range(const Dmi *dmi, const MemoryTheory *theory, Range channels) {
    if (known(theory->channels)) return format("%s: give --mts", theory->rate_source);
    if (dmi->missing_slots) return "the text ends before the table of memory does: give all of it, or --channels";
    return format("the table allows %g to %g channels: the whole dmidecode output or the board's manual may settle it; "
                  "give --channels",
                  channels.low, channels.high);
}

static double if_exact(Range range) { return range.low == range.high ? range.low : UNKNOWN; }

static void multiply(MemoryTheory *theory, Range channels, Range rate) {
    theory->channels = if_exact(channels);
    theory->mt_per_s = if_exact(rate);
    if (theory->channels_if_full < theory->channels) theory->channels_if_full = UNKNOWN;
    theory->gb_per_s = theory->channels * theory->mt_per_s * GB_PER_MT;
    theory->gb_per_s_if_full = theory->channels_if_full * theory->mt_per_s * GB_PER_MT;
    theory->least_gb_per_s = channels.low * rate.low * GB_PER_MT;
    theory->most_gb_per_s = channels.high * rate.high * GB_PER_MT;
}

void memory_theory(Machine *machine, const Typed *typed) {
    MemoryTheory *const theory = &machine->memory;
    const Memory memory = survey(machine);
    const char *const no_table = why_no_table(machine, &memory);
    const bool stored = theory->stored && !machine->dmi.present;
    if (!stored) *theory = (MemoryTheory){.channels_if_full = UNKNOWN, .rated_mt_per_s = UNKNOWN};
    if (stored && !known(theory->gb_per_s)) theory->unknown_because = text_or(theory->unknown_because, no_table);
    if (stored && !typed->channels.count && !typed->mts.count) return;
    Range channels = exactly(stored ? theory->channels : UNKNOWN);
    Range rate = exactly(stored ? theory->mt_per_s : UNKNOWN);
    if (!no_table) {
        channels = find_channels(&memory, theory);
        rate = find_rate(&memory, theory);
        theory->modules = (int)memory.modules.count;
    }
    if (typed->channels.count) {
        channels = exactly(typed->channels.values[0]);
        theory->channels_source = "typed";
    }
    if (typed->mts.count) {
        rate = exactly(typed->mts.values[0]);
        theory->rate_source = "typed";
    }
    multiply(theory, channels, rate);
    theory->unknown_because = NULL;
    if (!known(theory->gb_per_s))
        theory->unknown_because = no_table ? no_table : why_a_range(&machine->dmi, theory, channels);
}
