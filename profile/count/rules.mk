# The library that roofline-profile preloads to count and time. profile/rules.mk includes this where it can be built.
COUNT_LIBRARY = build/libroofline-count.so
COUNT_READER = profile/count/reader.c
COUNT_PARTS = $(filter-out $(COUNT_READER),$(wildcard profile/count/*.c profile/sample/*.c profile/x86/*.c))
# These parts are pure functions, which the Check suite takes in.
COUNT_MODEL = $(addprefix profile/count/,bursts.c cache.c flow.c)
COUNT_OBJECTS = $(patsubst %,build/count/%.o,$(COUNT_PARTS) profile/x86/gates.S)
# Every processor that has XSAVE, which the library needs, has SSE4.2.
COUNT_FLAGS = -std=c11 -D_GNU_SOURCE -msse4.2 $(CPPFLAGS)

# It runs where the C library has no state yet, so it has no stack protector and no checked string functions. Nor may
# the compiler turn the loops of its own string functions into calls of those functions.
build/count/%.o: %
	mkdir -p $(@D)
	$(CC) $(CFLAGS) $(COUNT_FLAGS) -fPIC -fvisibility=hidden -fno-stack-protector -U_FORTIFY_SOURCE -fno-plt \
	    $(if $(filter %/text.c,$<),-ffreestanding) -MMD -MP -c $< -o $@

-include $(wildcard $(COUNT_OBJECTS:.o=.d))

# dlsym() moved from libdl to libc in glibc 2.34. Linked against this stand-in, it is asked for with no version, so a
# program that brings an older C library can load ours too.
build/count/libdl.so.2:
	mkdir -p $(@D)
	echo 'void dlsym(void) {}' | $(CC) -shared -nostdlib -Wl,-soname,libdl.so.2 -x c - -o $@

# Symbols are bound at once: the loader must never be called from the middle of the program's own use of it. Where
# libpthread is a library of its own, it is loaded now, so that it sets its signal handlers before we do.
$(COUNT_LIBRARY): $(COUNT_OBJECTS) build/count/libdl.so.2
	$(CC) $(CFLAGS) -shared -nostartfiles -Wl,-z,now,-z,defs $^ $(LDFLAGS) -lZydis \
	    -Wl,--no-as-needed -l:libpthread.so.0 -o $@

COUNT_TESTS = tests/profile/translator
TEST_NEEDS += profile-test-programs
LINTS += lint-count
.PHONY: lint-count profile-test-programs test-real-programs

profile-test-programs: $(COUNT_LIBRARY) $(addprefix build/translator/,sums random branches call known.so behave harm throw traffic)

test-platforms: test-real-programs
test-real-programs: profile-test-programs
	tests/run.sh $(COUNT_TESTS)/real.sh

build/translator/sums: $(COUNT_READER) profile/files.c report/base/base.c profile/count/record.h profile/count/counts.h
build/translator/sums: NEEDS = -lm
build/translator/random build/translator/call: NEEDS = -no-pie $(LDFLAGS) -lZydis -ldl
build/translator/behave: NEEDS = -pthread -ldl
build/translator/harm: NEEDS = -pthread -rdynamic -Wl,-z,now
build/translator/traffic: NEEDS = -fopenmp

build/translator/%: $(COUNT_TESTS)/%.c
	mkdir -p $(@D)
	$(CC) -O1 $(COUNT_FLAGS) $(filter %.c,$^) $(NEEDS) -o $@

build/translator/known.so: $(COUNT_TESTS)/known.S
	mkdir -p $(@D)
	$(CC) -shared -nostdlib $< -o $@

build/translator/throw: $(COUNT_TESTS)/throw.cpp
	mkdir -p $(@D)
	$(CXX) -O1 -fnon-call-exceptions $< -o $@

lint-count:
	$(call lint_c,$(COUNT_PARTS) $(COUNT_READER),$(COUNT_FLAGS) -O2)
	$(call tidy,$(wildcard $(COUNT_TESTS)/*.c),$(COUNT_FLAGS) -O2 -fopenmp)
