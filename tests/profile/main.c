/* Runs the profiler's tests, under the sanitizers. */
#include "suite.h"

#include <locale.h>

static void add_case(Suite *suite, const char *name, void (*add_tests)(TCase *)) {
    enum { TIMEOUT_SECONDS = 60 };
    TCase *const tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);
}

int main(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
    Suite *const suite = suite_create("roofline-profile");
    add_case(suite, "events", add_event_tests);
#ifdef HAVE_TRANSLATOR
    add_case(suite, "model", add_model_tests);
    add_case(suite, "names", add_name_tests);
    add_case(suite, "rows", add_row_tests);
#endif
    SRunner *const runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
