VERSION := $(shell sed -n 's/.*VERSION_LINE "roofline \([0-9.]*\).*/\1/p' roofline.c)
PREFIX ?= /usr/local
BIN = $(DESTDIR)$(PREFIX)/bin
SHARE = $(DESTDIR)$(PREFIX)/share
CFLAGS ?= -O2
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes
SANITIZE = -Og -g -fsanitize=address,undefined -fno-sanitize-recover=all
CHECK_FLAGS = $(shell pkg-config --cflags check)
CHECK_LIBS = $(shell pkg-config --libs check)
LONGEST_SUITE = tests/project/package.sh

.PHONY: all setup run example test test-platforms test-clusters mutants lint format bench fuzz stored results install uninstall dist clean
.DELETE_ON_ERROR:
# So that `make -j setup run` does not build while setup is still installing.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

all:

# Each program's rules add to these: what `all` builds, the Check programs, what else the tests need, the lint
# targets, and the targets that install more than a program.
PROGRAMS =
CHECK_SUITES =
TEST_NEEDS = build/kernels
LINTS =
INSTALLS =
include $(wildcard */rules.mk)

all: $(PROGRAMS)

# Installs what the other goals on the same command line need. Those goals run make afresh, to find what it added.
setup:
	./setup.sh $(filter-out setup,$(MAKECMDGOALS))

run:
	$(MAKE) all
	./run.sh $(ARGS)

# The example also counts its own work, which serves where the profiler cannot be built.
.PHONY: example-report
example:
	$(MAKE) example-report

example-report: all build/kernels
	rm -rf build/example
	./run.sh single-core --seconds 3 -o build/example >/dev/null
	$(if $(TRANSLATOR),./roofline-profile -o build/example/kernels.profile --) build/kernels >build/example/points.csv
	./roofline-report --format text -o build/example build/example/run.txt build/example/$(if $(TRANSLATOR),kernels.profile,points.csv)

build/kernels: examples/kernels.c
	mkdir -p build
	$(CC) -O3 -g $(if $(filter ppc%,$(shell uname -m)),-mcpu,-march)=native -fopenmp-simd -fno-math-errno $< -lm -o $@

.PHONY: test-programs run-suites lint-all lint-format lint-scripts lint-others
test:
	$(MAKE) -j2 test-programs
	$(MAKE) run-suites

test-programs: all $(CHECK_SUITES) $(TEST_NEEDS)

# The longest starts first.
run-suites:
	tests/run.sh $(LONGEST_SUITE) $(filter-out $(LONGEST_SUITE),$(wildcard tests/*/*.sh)) $(CHECK_SUITES)

test-platforms: test-clusters
	tests/run.sh tests/platforms.sh

test-clusters:
	$(MAKE) roofline-profile
	tests/run.sh $(wildcard tests/profile/clusters/*.sh)

mutants:
	tests/mutants.sh

stored: roofline-report
	STORE=yes tests/report/stored.sh

bench:
	$(MAKE) all build/peers
	bench/bench.sh

build/peers: bench/peers.c
	mkdir -p build
	$(CC) -O3 -march=native -fopenmp $< -lopenblas -o $@

fuzz:
	$(MAKE) build/fuzz
	tests/fuzz.sh $(SECONDS_EACH)

FORMATTED = report.c $(shell find measure report $(wildcard profile) examples bench tests -name '*.[ch]' -o -name '*.cpp')
SCRIPTS = run.sh setup.sh .ci/run configs/fleet.sbatch $(shell find bench tests -name '*.sh')
# $(call lint_c,FILES,FLAGS): both compilers as type checkers, then clang-tidy.
lint_c = gcc $(2) $(WARNINGS) -Werror -fsyntax-only $(1) && clang $(2) $(WARNINGS) -Werror -fsyntax-only $(1) && $(call tidy,$(1),$(2))
tidy = printf '%s\n' $(1) | xargs -I {} clang-tidy --quiet {} -- $(2)

lint:
	$(MAKE) -j2 lint-all

lint-all: lint-format lint-scripts lint-others $(LINTS)

lint-format:
	clang-format --dry-run -Werror $(FORMATTED)

lint-scripts:
	shellcheck -x $(SCRIPTS)

lint-others:
	$(call lint_c,$(wildcard examples/*.c bench/*.c),-std=c11 -D_GNU_SOURCE -O2 -fopenmp)

format:
	clang-format -i $(FORMATTED)

results: roofline-report
	mkdir -p build
	{ cat docs/runs/heading.md && ./roofline-report --format results docs/runs/*.txt && cat docs/runs/rules.md; } >build/RESULTS.md
	cp build/RESULTS.md $(or $(RESULTS),RESULTS.md)

.PHONY: install-files
install:
	$(MAKE) install-files

install-files: all $(INSTALLS)
	install -d "$(BIN)" "$(SHARE)/roofline/configs" "$(SHARE)/man/man1"
	install -m 755 $(PROGRAMS) "$(BIN)"
	install -m 755 run.sh "$(BIN)/roofline-run"
	install -m 644 roofline.c "$(SHARE)/roofline"
	install -m 644 configs/* "$(SHARE)/roofline/configs"
	install -m 644 $(PROGRAMS:%=docs/man/%.1) docs/man/roofline-run.1 "$(SHARE)/man/man1"

uninstall:
	for name in roofline roofline-report roofline-profile roofline-run; do rm -f "$(BIN)/$$name" "$(SHARE)/man/man1/$$name.1"; done
	rm -rf "$(SHARE)/roofline" "$(DESTDIR)$(PREFIX)/lib/roofline"

dist:
	rm -rf build/roofline-$(VERSION)
	mkdir -p build/roofline-$(VERSION)
	cp -R Makefile *.md LICENSE roofline.c report.c run.sh setup.sh .clang-* .ci measure report $(wildcard profile) \
	    configs examples bench tests docs build/roofline-$(VERSION)
	tar -C build --owner=0 --group=0 --numeric-owner -czf roofline-$(VERSION).tar.gz roofline-$(VERSION)

clean:
	rm -rf roofline roofline-report roofline-profile build roofline-*.tar.gz
