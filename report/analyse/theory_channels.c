/* How many 64-bit channels hold memory. A module is not a channel. */
#include "theory_parts.h"

enum {
    CHANNEL_BITS = 64,
    WIDEST_MODULE_BITS = 72,   /* with ECC */
    NARROWEST_SLICE_BITS = 16, /* of soldered memory */
    SUB_CHANNEL_BITS = 32,     /* of DDR5, and of the LPDDR of AMD's CPUs */
    PC_CHANNELS = 2,
    WIDEST_LAPTOP_CHANNELS = 4
};

static bool is_soldered(const Slot *module) {
    if (matches(module->type, "LPDDR*")) return true;
    if (module->data_bits > WIDEST_MODULE_BITS) return !matches(module->form, "*DIMM");
    const bool half_of_dimm = matches(module->type, "DDR5") && !matches(module->form, "Row Of Chips");
    return module->data_bits < CHANNEL_BITS && !half_of_dimm;
}

/* Soldered memory has a record for each slice of the bus. Firmware often calls a 16-bit slice 64 bits wide, or lists
 * fewer slices than there are. */
static Range soldered_channels(const Memory *memory, MemoryTheory *theory) {
    double bits = 0;
    FOR_EACH(const Slot *, module, memory->modules) bits += fmin((*module)->data_bits, (*module)->total_bits);
    const double channels = bits / CHANNEL_BITS;
    const double records = (double)memory->modules.count;
    const double if_narrowest = records * (memory->zen ? SUB_CHANNEL_BITS : NARROWEST_SLICE_BITS) / CHANNEL_BITS;
    const bool whole_buses = records == 1 || bits / records > WIDEST_MODULE_BITS;
    const bool doubtful =
        !memory->cpu_channels && bits / records == CHANNEL_BITS && matches(memory->modules.at[0]->type, "LPDDR[45]");
    const double usual = memory->cpu_channels ? memory->cpu_channels : PC_CHANNELS;
    const double limit = !memory->cpu_channels && whole_buses ? HUGE_VAL : usual;
    theory->channels_source = format("%s of %g bits in all", counted(records, "soldered device"), bits);
    if (!known(bits)) return (Range){fmin(if_narrowest, limit), fmin(records, limit)};
    if (channels <= limit && !doubtful) return (Range){channels, fmax(channels, usual)};
    return (Range){fmin(if_narrowest, limit), fmin(channels, memory->cpu_channels ? limit : WIDEST_LAPTOP_CHANNELS)};
}

typedef struct {
    const char *name;
    const Slot *first;
    int slots;
    double bytes;
} Channel;
typedef LIST(Channel) Channels;

/* Two slots of a channel never have one name. If they seem to, a socket goes unnamed, or the names are filler. */
static bool is_same_slot(const Slot *a, const Slot *b) {
    return same(a->locator, b->locator) || (same(a->bank, b->bank) && matches(a->bank, "*CH*DIMM*|*CH*Slot*"));
}

/* Empty if the wiring cannot be true. An empty slot may have no name. */
static Channels gather_channels(const Memory *memory, const Wiring *wiring) {
    Channels channels = {0};
    for (size_t i = 0; i < wiring->channels.count; i++) {
        const Slot *const slot = memory->slots.at[i];
        const char *const name = wiring->channels.at[i];
        if (!name && holds_dram(slot)) return (Channels){0};
        if (!name) continue;
        Channel *channel = NULL;
        FOR_EACH(Channel, each, channels)
            if (same(each->name, name)) channel = each;
        if (channel && (is_same_slot(channel->first, slot) || channel->slots == MOST_SLOTS_A_CHANNEL))
            return (Channels){0};
        if (!channel) channel = APPEND(channels, (Channel){.name = name, .first = slot});
        channel->slots++;
        if (holds_dram(slot)) channel->bytes += known_or(slot->bytes, 1);
    }
    return channels;
}

/* J1 and J2 are connectors, and a desktop's DIMM_A to DIMM_D are just slots. */
static bool letters_are_channels(const Memory *memory, Channels channels, double populated) {
    const size_t most = (size_t)memory->socket.channels * (size_t)memory->socket.most_sockets;
    if (channels.count == 1) return channels.at[0].slots == 1;
    if (most) return channels.count <= most;
    return populated <= PC_CHANNELS || channels.count != 4 || !matches(channels.at[0].first->locator, "*[A-Z]");
}

/* The channels that hold memory by this wiring, or UNKNOWN if it cannot be true. */
static double wired_channels(const Memory *memory, const Wiring *wiring, MemoryTheory *theory) {
    const Channels channels = gather_channels(memory, wiring);
    const Slot *const first = memory->modules.at[0];
    double populated = 0;
    double slots = 0;
    Range bytes = {HUGE_VAL, 0};
    FOR_EACH(const Channel, channel, channels) {
        slots += channel->slots;
        if (!(channel->bytes > 0)) continue;
        populated++;
        bytes = (Range){fmin(bytes.low, channel->bytes), fmax(bytes.high, channel->bytes)};
    }
    if (!channels.count || (memory->cpu_channels && populated > memory->cpu_channels)) return UNKNOWN;
    const bool halves = matches(first->type, "DDR5") && first->data_bits == SUB_CHANNEL_BITS && populated > PC_CHANNELS;
    if (halves && !memory->cpu_channels) return UNKNOWN;
    if (wiring->by_letter && !letters_are_channels(memory, channels, populated)) return UNKNOWN;
    const double at_most = (double)channels.count + (double)memory->slots.count - slots; /* with the nameless slots */
    if (memory->cpu_channels) theory->channels_if_full = fmin(at_most, memory->cpu_channels);
    else if (at_most == (double)channels.count) theory->channels_if_full = at_most;
    theory->uneven = bytes.high > bytes.low;
    theory->channels_source = wiring->source;
    return populated;
}

static bool lists_all_slots(const Memory *memory) {
    return !memory->dmi->missing_slots && (memory->dmi->whole_records || memory->slots.count > memory->modules.count);
}

static double named_channels(const Memory *memory, MemoryTheory *theory) {
    const Board board = {.product = memory->dmi->product,
                         .slots = memory->slots,
                         .all_slots = lists_all_slots(memory),
                         .socket_channels = memory->socket.channels,
                         .most_sockets = memory->socket.most_sockets};
    Wiring wiring;
    double channels = UNKNOWN;
    for (size_t i = 0; !known(channels) && read_wiring(&board, i, &wiring); i++)
        if (wiring.source) channels = wired_channels(memory, &wiring, theory);
    return channels;
}

/* The fewest channels that hold the modules, on a board that spreads its slots as evenly as it can. */
static double fewest_channels(double modules, double slots, double channels) {
    const double smaller = floor(slots / channels);
    const double in_larger = fmod(slots, channels) * (smaller + 1); /* slots in the channels that have one more */
    if (modules <= in_larger) return ceil(modules / (smaller + 1));
    return fmod(slots, channels) + ceil((modules - in_larger) / smaller);
}

typedef struct {
    const char *name;
    double slots;
    double modules;
} SocketSlots;
typedef LIST(SocketSlots) Sockets;

/* Empty unless every slot names its CPU. */
static Sockets slots_by_socket(const Memory *memory) {
    Sockets sockets = {0};
    FOR_EACH(const Slot *, slot, memory->slots) {
        const char *const name = socket_of(*slot);
        if (!name) return (Sockets){0};
        SocketSlots *socket = NULL;
        FOR_EACH(SocketSlots, each, sockets)
            if (same(each->name, name)) socket = each;
        if (!socket) socket = APPEND(sockets, (SocketSlots){.name = name});
        socket->slots++;
        socket->modules += holds_dram(*slot);
    }
    return sockets;
}

/* Bounds each CPU's channels apart, which leaves out the slots of an empty socket. UNKNOWN if the names do not fit. */
static Range bounded_by_socket(const Memory *memory, MemoryTheory *theory) {
    const Sockets sockets = slots_by_socket(memory);
    const double channels = memory->socket.channels;
    Range range = exactly(0);
    double in_use = 0;
    double if_full = 0;
    FOR_EACH(const SocketSlots, socket, sockets) {
        if (!(socket->modules > 0)) continue;
        range.low += fewest_channels(socket->modules, socket->slots, channels);
        range.high += fmin(socket->modules, channels);
        in_use += channels;
        if_full += fmin(socket->slots, channels);
    }
    if (in_use != memory->cpu_channels) return exactly(UNKNOWN);
    theory->channels_if_full = if_full;
    return range;
}

/* With no names, the modules may be packed into few channels or spread over many. */
static Range bounded_channels(const Memory *memory, MemoryTheory *theory) {
    const double modules = (double)memory->modules.count;
    const double slots = (double)memory->slots.count;
    const double channels = memory->cpu_channels;
    const double most = channels > 0 ? fmin(modules, channels) : modules;
    theory->channels_source = channels > 0
                                  ? format("%s for the CPU's %s", counted(slots, "slot"), counted(channels, "channel"))
                                  : "one module";
    if (!(channels > 0) || !lists_all_slots(memory))
        return (Range){fmin(ceil(modules / MOST_SLOTS_A_CHANNEL), most), most};
    const Range by_socket = bounded_by_socket(memory, theory);
    if (known(by_socket.low)) return by_socket;
    theory->channels_if_full = fmin(slots, channels);
    return (Range){fewest_channels(modules, slots, channels), most};
}

/* More channels than the cores' links can draw on add only capacity. */
static Range capped_by_links(const Memory *memory, MemoryTheory *theory, Range channels) {
    const Socket socket = memory->socket;
    if (!socket.fed_channels) return channels;
    const double sockets = (double)memory->cpu_channels / socket.channels;
    const Range fed = sockets > 0 ? exactly(sockets * socket.fed_channels)
                                  : (Range){socket.fed_channels, socket.most_sockets * socket.fed_channels};
    if (known(theory->channels_if_full)) theory->channels_if_full = fmin(theory->channels_if_full, fed.low);
    if (channels.high > fed.low)
        theory->channels_source =
            format("%s; this CPU is made to use %d a socket", theory->channels_source, socket.fed_channels);
    return (Range){fmin(channels.low, fed.low), fmin(channels.high, fed.high)};
}

Range find_channels(const Memory *memory, MemoryTheory *theory) {
    Range channels = is_soldered(memory->modules.at[0]) ? soldered_channels(memory, theory)
                                                        : exactly(named_channels(memory, theory));
    if (!known(channels.low)) channels = bounded_channels(memory, theory);
    if (!memory->dmi->missing_slots) return capped_by_links(memory, theory, channels);
    /* Each slot that is cut off may hold one more channel. */
    channels.high =
        fmin(channels.high + memory->dmi->missing_slots, memory->cpu_channels ? memory->cpu_channels : HUGE_VAL);
    theory->channels_if_full = UNKNOWN;
    theory->uneven = false;
    return capped_by_links(memory, theory, channels);
}
