# The profiler. With x86-64 Linux, Zydis and elfutils it counts each function's work; without, it only calls perf.
# CPPFLAGS and LDFLAGS find those libraries outside the system's folders.
PROFILE_NEEDS = -ldw -lelf -l:libstdc++.so.6 -ldl -pthread
TRANSLATOR := $(shell case "$$($(CC) -dumpmachine 2>/dev/null)" in (x86_64*linux*musl*) ;; (x86_64*linux*) \
    echo 'int main(void){return 0;}' | $(CC) $(CPPFLAGS) -include Zydis/Encoder.h -include elfutils/libdwfl.h -x c - \
    $(LDFLAGS) -lZydis $(PROFILE_NEEDS) -o /dev/null 2>/dev/null && echo yes ;; esac)
# libiberty is optional, and gives Rust's names.
LIBIBERTY := $(if $(TRANSLATOR),$(shell echo 'char *rust_demangle(const char *, int); int main(void){return !rust_demangle("", 0);}' | \
    $(CC) -x c - $(LDFLAGS) -liberty -o /dev/null 2>/dev/null && echo yes))
PROFILE_FLAGS = -std=c11 -D_GNU_SOURCE $(CPPFLAGS) $(if $(TRANSLATOR),-DHAVE_TRANSLATOR) $(if $(LIBIBERTY),-DHAVE_LIBIBERTY)
PROFILE_LIBS = $(if $(TRANSLATOR),$(PROFILE_NEEDS)) $(if $(LIBIBERTY),-liberty) -lm
PROFILE_BORROWED = $(wildcard report/base/*.c report/facts/events*.c)
PROFILE_PARTS = $(filter-out profile/main.c,$(wildcard profile/*.c))
PROFILE_TESTS = tests/profile/main.c tests/profile/events.c
# Objects that were built without a library must not outlive its installation.
PROFILE_OBJECTS = build/profile$(if $(TRANSLATOR),-translator)$(if $(LIBIBERTY),-libiberty)
PROGRAMS += roofline-profile
CHECK_SUITES += build/test-profile
LINTS += lint-profile lint-profile-tests
.PHONY: lint-profile lint-profile-tests install-profile-library

ifdef TRANSLATOR
include profile/count/rules.mk
PROFILE_PARTS += $(wildcard profile/runs/*.c profile/names/*.c profile/rows/*.c) $(COUNT_READER)
PROFILE_TESTS += tests/profile/model.c tests/profile/names.c tests/profile/rows.c
INSTALLS += install-profile-library
endif

compile_profile = mkdir -p $(@D) && $(CC) $(1) $(PROFILE_FLAGS) -MMD -MP -c $< -o $@

$(PROFILE_OBJECTS)/plain/%.o: %.c
	$(call compile_profile,$(CFLAGS))

$(PROFILE_OBJECTS)/sanitized/%.o: %.c
	$(call compile_profile,$(SANITIZE) $(CHECK_FLAGS))

-include $(shell find $(PROFILE_OBJECTS) -name '*.d' 2>/dev/null)

roofline-profile: $(patsubst %.c,$(PROFILE_OBJECTS)/plain/%.o,profile/main.c $(PROFILE_PARTS) $(PROFILE_BORROWED)) \
    | $(COUNT_LIBRARY)
	$(CC) $(CFLAGS) $^ $(LDFLAGS) $(PROFILE_LIBS) -o $@

build/test-profile: $(patsubst %.c,$(PROFILE_OBJECTS)/sanitized/%.o,$(PROFILE_TESTS) $(PROFILE_PARTS) $(PROFILE_BORROWED) \
    $(COUNT_MODEL))
	$(CC) $(SANITIZE) $^ $(LDFLAGS) $(CHECK_LIBS) $(PROFILE_LIBS) -o $@

install-profile-library: $(COUNT_LIBRARY)
	install -d "$(DESTDIR)$(PREFIX)/lib/roofline"
	install -m 644 $^ "$(DESTDIR)$(PREFIX)/lib/roofline"

lint-profile:
	! grep -rn '^#include "[./]*report/' profile | grep -Ev 'report/(base/|facts/events)'
	! grep -rnE '^#include "[./]*(measure/|roofline\.c)' profile
	gcc -std=c11 -D_GNU_SOURCE $(WARNINGS) -Werror -fsyntax-only profile/*.c
	$(call lint_c,profile/main.c $(filter-out $(COUNT_READER),$(PROFILE_PARTS)),$(PROFILE_FLAGS) -O2)

lint-profile-tests:
	$(call tidy,$(PROFILE_TESTS) $(wildcard tests/profile/programs/*.c),$(PROFILE_FLAGS) -O2 -fopenmp \
	    $(shell pkg-config --cflags mpi-c))
	clang-tidy --quiet --header-filter=none bench/profile/*.c -- -std=c11 -O2 -fopenmp
	shellcheck tests/profile/mock/perf
