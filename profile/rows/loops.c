/* A walk through a function, depth first, meets a loop when an edge leads back to a block that it is still inside. The
 * loop is that head, and what lies below it in the walk and can reach the edge. */
#include "loops.h"

#include <inttypes.h>

typedef struct Node Node;
typedef LIST(Node *) Nodes;
struct Node {
    Block *block;
    Nodes next;
    Nodes previous;
    size_t edges_walked;
    size_t entered; /* the walk's count of nodes on coming here; 0 before that */
    size_t left;    /* and on leaving for good */
    const Node *seen_for;
};

/* ---- The graph ---- */

static void link_nodes(Node *from, Node *to) {
    APPEND(from->next, to);
    APPEND(to->previous, from);
}

static Node *make_graph(Blocks blocks) {
    Node *const nodes = allocate(blocks.count * sizeof *nodes);
    for (size_t i = 0; i < blocks.count; i++) {
        Block *const block = nodes[i].block = blocks.at[i];
        const bool jumps = block->ending == ENDS_BRANCH || block->ending == ENDS_JUMP;
        const bool runs_on =
            block->ending == ENDS_PLAINLY || block->ending == ENDS_BRANCH || block->ending == ENDS_CALL;
        Block *const *const target = jumps ? block_at(blocks, block->target) : NULL;
        Block *const *const next = runs_on ? block_at(blocks, block->end) : NULL;
        if (next) link_nodes(&nodes[i], &nodes[next - blocks.at]);
        if (target) link_nodes(&nodes[i], &nodes[target - blocks.at]);
    }
    /* What no branch leads to is a switch's case. */
    for (Node *to = nodes + 1; to < nodes + blocks.count; to++) {
        if (to->previous.count) continue;
        for (Node *from = nodes; from < nodes + blocks.count; from++)
            if (from->block->ending == ENDS_INDIRECT) link_nodes(from, to);
    }
    return nodes;
}

/* Appends the nodes to `order` as they are entered. */
static void walk(Node *root, Nodes *order) {
    Nodes path = {0};
    APPEND(path, root);
    while (path.count) {
        Node *const node = path.at[path.count - 1];
        if (!node->entered) {
            APPEND(*order, node);
            node->entered = order->count;
        }
        if (node->edges_walked == node->next.count) {
            node->left = order->count;
            path.count--;
        } else {
            Node *const next = node->next.at[node->edges_walked++];
            if (!next->entered) APPEND(path, next);
        }
    }
    release(path.at);
}

static bool is_below(const Node *node, const Node *head) {
    return node->entered >= head->entered && node->entered <= head->left;
}

/* Empty if the node heads no loop. */
static Nodes loop_under(Node *head) {
    Nodes body = {0};
    for (size_t done = 0; done <= body.count; done++) {
        const Node *const node = done ? body.at[done - 1] : head;
        FOR_EACH(Node *const, previous, node->previous) {
            if (!is_below(*previous, head) || (*previous)->seen_for == head) continue;
            (*previous)->seen_for = head;
            APPEND(body, *previous);
        }
    }
    return body;
}

/* ---- Rows ---- */

/* Compilers give the branch that leaves a loop the line of its `for`. Of several, the busiest is taken. */
static const Block *closing_block(const Node *head, Nodes body) {
    const Block *best = head->block;
    double best_score = -1;
    FOR_EACH(Node *const, node, body) {
        const Block *const block = (*node)->block;
        bool leaves = false;
        FOR_EACH(Node *const, next, (*node)->next) leaves |= (*next)->seen_for != head;
        const bool closes = leaves && block->ending == ENDS_BRANCH && !block->loop;
        const double score = closes ? block->work.at[WORK_EXECUTIONS] : -1;
        if (score > best_score) {
            best = block;
            best_score = score;
        }
    }
    return best;
}

/* A loop's vector body and its remainder are on one line, and so in one row. */
static Row *loop_row(const Node *head, Nodes body, Table *loops) {
    const Row *const function = head->block->function;
    Row row = {.function = function, .module = function->module, .address = closing_block(head, body)->end - 1};
    const Source source = source_at(row.module, row.address);
    if (source.file) row.name = format("%s, loop at %s:%d", function->name, source.file, source.line);
    else row.name = format("%s, loop at 0x%" PRIx64, function->name, head->block->start);
    return find_row(loops, row);
}

static void find_in_stretch(Blocks blocks, Table *loops) {
    Node *const nodes = make_graph(blocks);
    Nodes order = {0};
    for (Node *root = nodes; root < nodes + blocks.count; root++)
        if (!root->entered) walk(root, &order);
    while (order.count) { /* inner heads were entered later */
        Node *const head = order.at[--order.count];
        const Nodes body = loop_under(head);
        if (!body.count) continue;
        Row *const loop = loop_row(head, body, loops);
        FOR_EACH(Node *const, node, body) {
            Block *const block = (*node)->block;
            if (block->loop) continue;
            block->loop = loop;
            add_to_row(loop, block);
        }
        release(body.at);
    }
}

void find_loops(const Code *code, double least_cpu_seconds, Table *loops) {
    if (!code->module.is_file) return; /* a JIT moves its code, and puts other code in its place */
    Block **const end = code->blocks.at + code->blocks.count;
    for (Blocks stretch = {code->blocks.at, 0}; stretch.at < end; stretch.at += stretch.count) {
        const Block *const first = stretch.at[0];
        for (stretch.count = 1; stretch.at + stretch.count < end && stretch.at[stretch.count]->first == first;)
            stretch.count++;
        if (cpu_seconds_in(first->function->ticks[COUNTED_RUN]) >= least_cpu_seconds) find_in_stretch(stretch, loops);
    }
}
