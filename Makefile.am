# config.h sets the widths of off_t and time_t, on which all files must agree.
AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir)/src
AM_CFLAGS = -std=c11 -Wall -Wextra
ARFLAGS = cr

bin_PROGRAMS =
noinst_LIBRARIES =
dist_man_MANS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = bootstrap

# What --program-prefix and its like make of a program's name, for the shell.
installed_name = "$$(echo "$(1)" | sed '$(transform)')"

benchmarks =
kernel_sources =

include src/Makemodule.am

include bench/common/Makemodule.am
include bench/cache-miss/Makemodule.am
include bench/memory-stalls/Makemodule.am
include bench/bank-conflicts/Makemodule.am
include bench/shared-layout/Makemodule.am
include bench/random-access/Makemodule.am
include bench/cache-pollution/Makemodule.am
include bench/coalescing/Makemodule.am
include bench/atomic-contention/Makemodule.am
include bench/divergence/Makemodule.am
include bench/constant-memory/Makemodule.am
include bench/local-memory/Makemodule.am
include bench/latency/Makemodule.am
include bench/bandwidth/Makemodule.am
include bench/in-flight/Makemodule.am
include bench/tlb/Makemodule.am
include bench/instructions/Makemodule.am
include bench/launch/Makemodule.am
include bench/barrier/Makemodule.am
include bench/cluster/Makemodule.am
include bench/occupancy/Makemodule.am
include bench/host-link/Makemodule.am
include bench/peer-link/Makemodule.am
include bench/memory-test/Makemodule.am
include bench/compute/Makemodule.am
include bench/compute-test/Makemodule.am
include bench/events/Makemodule.am

include man/Makemodule.am
include tests/Makemodule.am
include completion/Makemodule.am
include rpm/Makemodule.am

manual = $(wildcard $(srcdir)/README $(srcdir)/NEWS $(srcdir)/docs/*)
doc_DATA = $(manual)
EXTRA_DIST += $(manual)

examplesdir = $(docdir)/examples
dist_examples_DATA = \
	examples/fleet.sbatch \
	examples/gpugauge-alerts.yml \
	examples/gpugauge-check.service \
	examples/gpugauge-check.timer \
	examples/gpugauge.nhc \
	examples/node-problem-detector.dockerfile \
	examples/node-problem-detector.json \
	examples/node-problem-detector.sh \
	examples/node-problem-detector.yaml \
	examples/result.json \
	examples/slurm-prolog.sh

EXTRA_DIST += \
	debian/changelog \
	debian/control \
	debian/copyright \
	$(foreach package,gpugauge gpugauge-cuda gpugauge-hip, \
	  debian/$(package).install debian/$(package).lintian-overrides) \
	debian/rules \
	debian/source \
	debian/tests

dist-hook:
	@sed 1q $(srcdir)/debian/changelog | grep -q '[(:]$(VERSION)-' || \
	  { echo 'add an entry for $(VERSION) to debian/changelog' >&2; exit 1; }

# The shell tests once more, on the installed programs. Links give them their usual names.
# No object of a kernel is installed.
installcheck-local:
	rm -rf installed && mkdir installed
	for program in $(bin_PROGRAMS); do \
	  ln -s '$(DESTDIR)$(bindir)'/$(call installed_name,$$program) installed/$$program || exit; \
	done
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(shell_tests)' \
	  TESTS_ENVIRONMENT="export GPUGAUGE_BIN='$(abs_builddir)/installed' \
	    GPUGAUGE_KERNELS= GPUGAUGE_BROKEN_KERNELS=;"

clean-local:
	rm -rf installed rpmbuild
