/* No label is clipped, crossed or overlaid: in the layout's own figures, and in what gnuplot draws from them. */
#include "../../report/plot/page.h"
#include "machines.h"

#include <unistd.h>

/* LAYOUT_ROUNDS=50 tries fifty times as many seeds. */
enum { SEEDS = 60, DRAWN_SEEDS = 4 };

/* ---- In the layout. The geometry here is by sampling, and shares nothing with the product's. ---- */

static double distance_to(const Box *box, Spot spot) {
    const double x = (spot.x - box->centre.x) * box->along.x + (spot.y - box->centre.y) * box->along.y;
    const double y = (spot.y - box->centre.y) * box->along.x - (spot.x - box->centre.x) * box->along.y;
    return hypot(fmax(fabs(x) - box->half.x, 0), fmax(fabs(y) - box->half.y, 0));
}

/* Steps along the segment by as much as is known to be clear. */
static bool comes_within(const Box *box, Spot from, Spot to, double reach) {
    const double length = hypot(to.x - from.x, to.y - from.y) + 1e-9;
    for (double gone = 0; gone <= length;) {
        const Spot spot = {from.x + (to.x - from.x) * gone / length, from.y + (to.y - from.y) * gone / length};
        const double clear = distance_to(box, spot) - reach;
        if (clear <= 0) return true;
        gone += fmax(clear, 0.25);
    }
    return false;
}

static Spot corner_of(const Box *box, int index) {
    const double x = box->half.x * (index % 4 < 2 ? 1 : -1);
    const double y = box->half.y * ((index + 1) % 4 < 2 ? 1 : -1);
    return (Spot){box->centre.x + x * box->along.x - y * box->along.y,
                  box->centre.y + x * box->along.y + y * box->along.x};
}

static bool hits_a_rule(const Page *page, const Box *box, Rules rules) {
    FOR_EACH(const Rule, rule, rules)
        if (comes_within(box, rule->segment.from, rule->segment.to, rule->style.width * page->em / 2)) return true;
    return false;
}

static bool hits_a_dot(const Page *page, const Box *box, Dots dots) {
    FOR_EACH(const Dot, dot, dots)
        if (distance_to(box, dot->at) < dot->style.radius * page->em * (dot->style.marker == CIRCLE ? 1 : 1.4))
            return true;
    return false;
}

static const char *fault_in_frame(const Page *page, const Frame *frame, const Box *box) {
    const Box border = {{(frame->low.x + frame->high.x) / 2, (frame->low.y + frame->high.y) / 2},
                        {(frame->high.x - frame->low.x) / 2, (frame->high.y - frame->low.y) / 2},
                        {1, 0}};
    for (int side = 0; side < 4; side++)
        if (comes_within(box, corner_of(&border, side), corner_of(&border, side + 1), 0)) return "crosses the frame";
    FOR_EACH(const Stroke, stroke, frame->strokes)
        for (size_t i = 1; i < stroke->spots.count; i++)
            if (comes_within(box, stroke->spots.at[i - 1], stroke->spots.at[i], stroke->style.width * page->em / 2))
                return "is crossed by a line";
    return hits_a_dot(page, box, frame->dots) ? "touches a marker" : NULL;
}

static const char *fault_of(const Page *page, const Text *text) {
    for (int side = 0; side < 4; side++) {
        const Spot corner = corner_of(&text->box, side);
        if (!(corner.x >= 0 && corner.y >= 0 && corner.x <= page->size.x && corner.y <= page->size.y))
            return "is clipped";
        FOR_EACH(const Text, other, page->texts)
            if (other != text && comes_within(&other->box, corner, corner_of(&text->box, side + 1), 0))
                return format("lies over '%s'", other->text);
    }
    if (hits_a_rule(page, &text->box, page->grid)) return "is crossed by the grid";
    if (hits_a_rule(page, &text->box, page->rules)) return "is crossed by a leader or an arrow";
    if (hits_a_dot(page, &text->box, page->samples)) return "touches a sample in the key";
    const char *fault = NULL;
    for (size_t i = 0; i < page->frame_count && !fault; i++) fault = fault_in_frame(page, &page->frames[i], &text->box);
    return fault;
}

/* Leaving every label out would pass the rest. */
static void check_nothing_lost(const Chart *chart, const Page *page, const char *where) {
    const Figure *const figure = chart->figure;
    if (figure->height > 0 || figure->hidden.count || figure->x.low > 0 || figure->y.low > 0) return;
    const char *all = "";
    FOR_EACH(const Text, text, page->texts) all = format("%s %s", all, text->text);
    FOR_EACH(const Series, series, chart->panels[0].series) {
        const Caption *const caption = &series->caption;
        if (!caption->text || caption->fallback > ELSE_NUMBER || chart->width < 28 * chart->em) continue;
        const bool counted = caption->fallback == ELSE_NUMBER && strstr(all, "No room for");
        if (!counted && !strstr(all, caption->text) && !strstr(all, text_or(caption->brief, caption->text)))
            ck_abort_msg("%s: '%s' is lost", where, caption->text);
    }
}

START_TEST(labels_are_clear) {
    const Report report = random_report(_i, NULL);
    size_t drawn = 0;
    for (size_t plot = 0; plot < PLOT_COUNT; plot++) {
        Chart chart = new_chart(&report.figure);
        if (!PLOTS[plot].fill(&chart, &report)) continue;
        const Page page = lay_out(&chart);
        const char *const where = format("seed %d, %s", _i, PLOTS[plot].name);
        FOR_EACH(const Text, text, page.texts) {
            const char *const fault = fault_of(&page, text);
            if (fault) ck_abort_msg("%s: '%s' %s", where, text->text, fault);
        }
        check_nothing_lost(&chart, &page, where);
        drawn++;
    }
    ck_assert_uint_gt(drawn, 0);
}
END_TEST

/* ---- In gnuplot's PDF. The script is cut into one page with no text, and then a page for each label. ---- */

enum { DOTS_AN_INCH = 216, INK_BELOW = 245 };

static const char *in_pages(const char *script, const char *font, Strings *labels) {
    const Lines lines = split_lines(format("%s", replaced(script, "Helvetica", font)), "script");
    const char *pages = "";
    FOR_EACH(const Line, line, lines) {
        const char *const text = trim(line->text);
        if (after(text, "set label ") && !after(text, "set label at ")) APPEND(*labels, text);
        else if (after(text, "do for ")) pages = format("%sdo for [kind in 'pdf'] {\n", pages);
        else if (!same(text, "unset output") && !same(text, "}")) pages = format("%s%s\n", pages, text);
    }
    pages = format("%s}\nunset border; unset tics\n", pages);
    FOR_EACH(const char *const, label, *labels) pages = format("%s%s\nplot NaN\nunset label\n", pages, *label);
    return pages;
}

typedef struct {
    unsigned char *greys;
    long width;
    long height;
} Raster;

static Raster read_page(FILE *stream) {
    char kind[8];
    char size[32];
    char depth[8];
    ck_assert(fgets(kind, sizeof kind, stream) && fgets(size, sizeof size, stream) &&
              fgets(depth, sizeof depth, stream));
    char *rest = NULL;
    Raster raster = {.width = strtol(size, &rest, 10)};
    raster.height = strtol(rest, NULL, 10);
    const size_t bytes = (size_t)(raster.width * raster.height);
    raster.greys = allocate(bytes);
    ck_assert_uint_eq(fread(raster.greys, 1, bytes, stream), bytes);
    return raster;
}

/* A label claims each row from its first ink to its last, so that nothing can slip between its letters. */
static void claim(Raster *taken, const Raster *label, const char *name) {
    unsigned char *const blank = memset(allocate((size_t)label->width), 0xff, (size_t)label->width);
    bool inked = false;
    for (long y = 0; y < label->height; y++) {
        const unsigned char *const row = label->greys + y * label->width;
        if (!memcmp(row, blank, (size_t)label->width)) continue;
        long first = 0;
        long last = label->width - 1;
        while (first <= last && row[first] >= INK_BELOW) first++;
        while (first <= last && row[last] >= INK_BELOW) last--;
        for (long x = first; x <= last; x++) {
            if (!x || !y || x == label->width - 1 || y == label->height - 1) ck_abort_msg("clipped: %s", name);
            if (taken->greys[y * taken->width + x] < INK_BELOW) ck_abort_msg("crossed or overlaid: %s", name);
            taken->greys[y * taken->width + x] = 0;
            inked = true;
        }
    }
    ck_assert_msg(inked, "not drawn: %s", name);
}

static void check_drawn(const Page *page, const char *font, const char *where) {
    char folder[] = "/tmp/roofline-layout-XXXXXX";
    ck_assert(mkdtemp(folder));
    FILE *const whole = fopen(format("%s/whole.gp", folder), "w");
    write_gnuplot(whole, page, "pages");
    fclose(whole);
    Strings labels = {0};
    FILE *const cut = fopen(format("%s/pages.gp", folder), "w");
    fputs(in_pages(load_file(format("%s/whole.gp", folder), "script"), font, &labels), cut);
    fclose(cut);
    ck_assert_uint_eq(labels.count, page->texts.count);
    const char *const command = format(
        "cd %s && LC_ALL=C.UTF-8 gnuplot --default-settings pages.gp && pdftoppm -gray -r %d pages.pdf; rm -r %s",
        folder, DOTS_AN_INCH, folder);
    FILE *const pages = popen(command, "r"); /* NOLINT(cert-env33-c) */
    Raster taken = read_page(pages);
    FOR_EACH(const char *const, label, labels) {
        const Raster raster = read_page(pages);
        claim(&taken, &raster, format("%s in %s: %s", where, font, *label));
        release(raster.greys);
    }
    ck_assert_int_eq(pclose(pages), 0);
}

START_TEST(gnuplot_draws_them_clear) {
    const Report report =
        random_report(_i, _i % 4 < 2 ? "--width 3.3in" : "--width 3.3in --height 2.4in --show default,ceilings,sweep");
    for (size_t plot = 0; plot < PLOT_COUNT; plot++) {
        Chart chart = new_chart(&report.figure);
        if ((plot && _i < DRAWN_SEEDS) || !PLOTS[plot].fill(&chart, &report)) continue;
        const Page page = lay_out(&chart);
        check_drawn(&page, _i % 2 ? "Helvetica" : "DejaVu Sans", format("seed %d, %s", _i, PLOTS[plot].name));
    }
}
END_TEST

TESTS(layout) {
    const int rounds = leading_count(text_or(getenv("LAYOUT_ROUNDS"), "1"), 1);
    tcase_add_loop_test(tests, labels_are_clear, 0, rounds * SEEDS);
    if (system("command -v pdftoppm >/dev/null") == 0) /* NOLINT(cert-env33-c) */
        tcase_add_loop_test(tests, gnuplot_draws_them_clear, 0, rounds * DRAWN_SEEDS);
    else puts("not run: the labels as gnuplot draws them need pdftoppm (poppler-utils)");
}
