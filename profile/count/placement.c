#include "placement.h"

#include "system.h"

/* Loops that are so much colder than the region's hottest node are left, and so are branches so much colder than a
 * loop. */
enum { COLDEST_LOOP = 64, COLDEST_BACK_EDGE = 8 };
/* Padding is cheap if it is run once for so many turns. */
enum { TURNS_WORTH_PADDING = 16 };

/* The node of the last hot branch back to this one. MAX_NODES if there is none, or another hot loop lies between. */
static size_t end_of_inner_loop(const Graph *graph, size_t head) {
    size_t last = MAX_NODES;
    size_t first_other = MAX_NODES;
    for (size_t i = head; i < graph->node_count; i++) {
        const uint16_t taken = graph->nodes[i].taken;
        const uint16_t to = graph->edges[taken].to;
        if (taken == NO_EDGE || to == OUTSIDE || node_of_vertex(to) > i) continue;
        if (graph->heats[taken] <= graph->nodes[head].heat / COLDEST_BACK_EDGE) continue;
        if (node_of_vertex(to) == head) last = i;
        else if (node_of_vertex(to) > head) first_other = lesser(first_other, i);
    }
    return last < first_other ? last : MAX_NODES;
}

static uint64_t lines_spanned(uint64_t offset, uint64_t bytes) { return (offset + bytes - 1) / LINE_BYTES + 1; }

/* The offsets at which the copy lies across as many lines as the program's loop, or as few more as it can. */
static uint64_t like_offsets(uint64_t own_offset, uint64_t own_bytes, uint64_t bytes) {
    const uint64_t lines = greater(lines_spanned(own_offset, own_bytes), lines_spanned(0, bytes));
    uint64_t offsets = 0;
    for (uint64_t offset = 0; offset < LINE_BYTES; offset++)
        offsets |= (uint64_t)(lines_spanned(offset, bytes) == lines) << offset;
    return offsets;
}

/* The nearest of them that is not past the program's own; all of them if there is none. */
static uint64_t nearest_offset(uint64_t offsets, uint64_t own_offset) {
    for (uint64_t offset = own_offset + 1; offset-- > 0;)
        if (offsets >> offset & 1) return UINT64_C(1) << offset;
    return offsets;
}

void plan_padding(const Graph *graph, const Drafted *draft, Padding *paddings) {
    const uint64_t least_heat = graph->nodes[hottest_node(graph, all_nodes(graph))].heat / COLDEST_LOOP;
    size_t first_free = 0; /* padding any earlier would move a loop that is placed */
    for (size_t head = 0; head < graph->node_count; head++) {
        const Node *const node = &graph->nodes[head];
        const size_t last = node->heads_loop && node->heat >= least_heat ? end_of_inner_loop(graph, head) : MAX_NODES;
        paddings[head] = (Padding){0};
        if (last == MAX_NODES || head < first_free) continue;
        const uint64_t own_offset = node->source->pc % LINE_BYTES;
        const uint64_t offsets = like_offsets(own_offset, graph->nodes[last].next_pc - node->source->pc,
                                              draft[last].end - draft[head].start);
        size_t padded = head;
        while (padded > first_free && draft[padded].padding_heat * TURNS_WORTH_PADDING > node->heat) padded--;
        const bool is_cheap = draft[padded].padding_heat * TURNS_WORTH_PADDING <= node->heat;
        if (!is_cheap) padded = head;
        paddings[padded] =
            (Padding){is_cheap ? nearest_offset(offsets, own_offset) : offsets, draft[head].start - draft[padded].gap};
        first_free = last + 1;
    }
}

size_t padding_bytes(Padding padding, uint64_t address) {
    size_t bytes = 0;
    while (padding.offsets && !(padding.offsets >> (address + bytes + padding.distance) % LINE_BYTES & 1)) bytes++;
    return bytes;
}
