/* Prints what read_records() finds in a folder, for the tests: `sums FOLDER [MODULE]`. With MODULE, only the blocks of
 * files whose path holds it are added up. */
#include "../../../profile/count/counts.h"

#include <stdio.h>
#include <string.h>

static const char *const TYPES[COUNT_TYPES] = {"fp64", "fp32", "fp16", "bf16", "int8"};
static const char *const WIDTHS[COUNT_WIDTHS] = {"scalar", "128", "256", "512", "tile"};

static CountedBlock sum;
static long blocks;
static int processes;

static void print_process(void *module, const RecordedProcess *process) {
    (void)module;
    printf("process %s %d\nprocesses %d\n", process->program, process->pid, ++processes);
}

static void print_loss(void *module, const char *program, const char *sentence) {
    (void)module;
    printf("loss %s %s\n", program, sentence);
}

static void add_block(void *module, const CountedBlock *block) {
    if (module && !strstr(block->module, module)) return;
    blocks++;
    for (int type = 0; type < COUNT_TYPES; type++)
        for (int width = 0; width < COUNT_WIDTHS; width++) sum.flop[type][width] += block->flop[type][width];
    sum.bytes += block->bytes;
    sum.written_bytes += block->written_bytes;
    sum.fma_flop += block->fma_flop;
    sum.div_flop += block->div_flop;
    sum.gather_bytes += block->gather_bytes;
    sum.instructions += block->instructions;
    sum.added_instructions += block->added_instructions;
}

int main(int count, char **arguments) {
    const RecordVisitor visitor = {count > 2 ? arguments[2] : NULL, print_process, add_block, NULL, print_loss};
    if (count < 2 || !read_records(arguments[1], &visitor)) {
        perror("sums");
        return 1;
    }
    double flop = 0;
    for (int type = 0; type < COUNT_TYPES; type++)
        for (int width = 0; width < COUNT_WIDTHS; width++) {
            flop += sum.flop[type][width];
            if (sum.flop[type][width] > 0) printf("%s_%s %.0f\n", TYPES[type], WIDTHS[width], sum.flop[type][width]);
        }
    printf("blocks %ld\nflop %.0f\nfma %.0f\ndiv %.0f\n", blocks, flop, sum.fma_flop, sum.div_flop);
    printf("L1 %.0f\nwritten_L1 %.0f\ngather %.0f\n", sum.bytes, sum.written_bytes, sum.gather_bytes);
    printf("instructions %.0f\nadded %.0f\n", sum.instructions, sum.added_instructions);
    return 0;
}
