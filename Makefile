# make            build/jetmark and its worker
# make run        measure this machine; ARGS='quick' passes arguments on
# make test       the tests that need no GPU;  make test-gpu: those that do;  make test-thorough: every fault
# make install    under PREFIX (/usr/local) and DESTDIR;  make uninstall;  make deb
# make compat     the build with the toolchains of JetPack 4 to 7
# make lint       formatting and static checks
#
# NVCC=/path/to/nvcc picks a toolkit and NVCC= builds without one. CUDA_ARCHS='72 87' picks architectures.
# Stays within GNU make 4.1, which JetPack 4 has.

# Not from the environment, where conda's compilers put a BUILD of their own.
BUILD := build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
JOBS := $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wno-missing-field-initializers $(if $(WERROR),-Werror)

# Evaluated on use, since the packages may only just have been installed.
package_cflags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
package_libs = $(shell $(PKG_CONFIG) --libs $(1))
PACKAGE_CFLAGS := $(call package_cflags,glib-2.0 hwloc)
INCLUDES := -I. -Iharness -Iharness/common -Iharness/worker -Iharness/driver
PROJECT_CFLAGS = -std=c11 -D_GNU_SOURCE $(INCLUDES) $(PACKAGE_CFLAGS) \
	-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56
COMPILE = $(CC) $(PROJECT_CFLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $(CONDA_PREFIX:%=-Xlinker -rpath -Xlinker %/lib)
LIBS = $(call package_libs,glib-2.0) -lm -ldl -pthread
WORKER_LIBS = $(call package_libs,hwloc) $(LIBS)

sources = $(wildcard $(patsubst %,harness/%/*.c,$(1)))
objects = $(patsubst %,$(BUILD)/$(1)/%.o,$(2))

COMMON_SOURCES := $(call sources,common/util common/stats common/protocol)
CLI_SOURCES := $(call sources,driver/cli)
# A benchmark's view is part of jetmark, and the rest of its folder is part of the worker.
VIEW_SOURCES := $(wildcard benchmarks/*/view*.c)
DRIVER_SOURCES := $(filter-out $(CLI_SOURCES),$(call sources,driver/*)) $(VIEW_SOURCES)
BENCHMARK_SOURCES := $(filter-out $(VIEW_SOURCES),$(wildcard benchmarks/*.c benchmarks/*.cu benchmarks/*/*.c benchmarks/*/*.cu))
HOST_NAMES := $(shell sed -n 's/^HOST_BENCHMARK.\([a-z0-9_]*\),.*/\1/p' benchmarks/table.h)
HOST_BENCHMARKS := $(filter $(HOST_NAMES:%=benchmarks/%.c) $(addsuffix /%,$(HOST_NAMES:%=benchmarks/%)),$(BENCHMARK_SOURCES))
MEASURE_SOURCES := $(call sources,worker/measure)
WORKER_SOURCES := $(call sources,worker) $(HOST_BENCHMARKS)
RANGE_SOURCES := $(patsubst %,harness/tracer/%.c,frames open_frames frame_ring)
FRAME_SOURCES := $(RANGE_SOURCES) harness/tracer/shared_frames.c
WAIT_SOURCES := $(call sources,hook) harness/tracer/frame_ring.c harness/tracer/shared_frames.c
GUEST_LIBRARIES := $(BUILD)/libjetmark-frames.so $(BUILD)/libjetmark-waits.so
TRACE_SOURCES := $(filter-out $(RANGE_SOURCES),$(call sources,tracer)) harness/worker/gpu/cupti_library.c

DATA_FOLDERS := configs plots reference deploy results/baselines
BUILD_PACKAGES := gcc libc6-dev pkg-config libglib2.0-dev libhwloc-dev

.PHONY: all programs run clean FORCE
.DELETE_ON_ERROR:
MAKEFLAGS += --no-print-directory

# A second make does the building, so that it sees what the first has installed.
all:
	@scripts/need-packages $(BUILD_PACKAGES) $(if $(NVCC),g++)
	@$(MAKE) $(JOBS) programs

run:
	@scripts/need-packages $(BUILD_PACKAGES) $(if $(NVCC),g++) --optional gnuplot-nox
	@$(MAKE) $(JOBS) programs
	$(BUILD)/jetmark run $(ARGS)

clean:
	rm -rf $(BUILD)

include mk/cuda.mk

programs: $(BUILD)/jetmark $(BUILD)/jetmark-worker $(TRACER) $(GUEST_LIBRARIES) $(BUILD)/share
	@$(if $(NVCC),:,echo 'jetmark: no CUDA toolkit was found, so only the cases that need no GPU are built.' >&2)
	@$(if $(NVCC),:,[ ! -e /etc/nv_tegra_release ] || $(BUILD)/jetmark info >/dev/null)

say = @printf '  %-5s %s\n' $(1) $(2); mkdir -p $(@D)

# A file that changes only when the settings do, so that changing them rebuilds.
remember = @mkdir -p $(@D); echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@

$(BUILD)/settings: FORCE
	$(call remember,$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(WERROR))

# What the CPU does to a buffer is part of some figures, so it is built as a real program would be. A loop that
# happens to straddle two cache lines can take 70% longer, which would look like a change in the board.
optimised = $(if $(filter $(BENCHMARK_SOURCES) $(MEASURE_SOURCES),$<),-O3 -falign-loops=64)
shareable = $(if $(filter $(TRACE_SOURCES),$<),-fPIC -fvisibility=hidden)

$(BUILD)/common/%.c.o: %.c $(BUILD)/settings
	$(call say,CC,$<)
	@$(COMPILE) $(optimised) -c $< -o $@

$(BUILD)/jetmark: $(call objects,common,$(CLI_SOURCES) $(DRIVER_SOURCES) $(COMMON_SOURCES))
	$(call say,LINK,$@)
	@$(LINK) $^ $(LIBS) -o $@

$(BUILD)/jetmark-worker: $(call objects,common,$(MEASURE_SOURCES) $(COMMON_SOURCES)) \
		$(call objects,worker,$(WORKER_SOURCES) $(GPU_SOURCES))
	$(call say,LINK,$@)
	@$(LINK) $^ $(CUDA_LIBS) $(WORKER_LIBS) -o $@

# Loaded into a user's program, so it exports one name and brings no library along.
$(BUILD)/libjetmark-trace.so: $(call objects,worker,$(TRACE_SOURCES))
	$(call say,LINK,$@)
	@$(LINK) -shared $^ -ldl -pthread -Wl,--disable-new-dtags -Xlinker -rpath -Xlinker $(CUPTI_DIR) -o $@

# It must load into any program, so it is never built with a sanitiser.
$(BUILD)/libjetmark-frames.so: $(FRAME_SOURCES) $(wildcard harness/tracer/*.h harness/common/protocol/*.h) $(BUILD)/settings
	$(call say,LINK,$@)
	@$(CC) $(PROJECT_CFLAGS) $(WARNINGS) $(CPPFLAGS) $(filter-out -fsanitize% --coverage,$(CFLAGS)) $(LDFLAGS) \
		-fPIC -fvisibility=hidden -shared $(FRAME_SOURCES) -pthread -o $@

# Its dlsym() must end in a jump, whatever CFLAGS says, so it takes none of them.
$(BUILD)/libjetmark-waits.so: $(WAIT_SOURCES) $(wildcard harness/hook/*.h harness/tracer/*.h harness/common/protocol/*.h) $(BUILD)/settings
	$(call say,LINK,$@)
	@$(CC) $(PROJECT_CFLAGS) $(WARNINGS) $(CPPFLAGS) -O2 -g -foptimize-sibling-calls $(LDFLAGS) \
		-fPIC -fvisibility=hidden -shared $(WAIT_SOURCES) -ldl -pthread -o $@

# jetmark looks for its data here.
$(BUILD)/share: Makefile
	@mkdir -p $@ && ln -sfnr $(DATA_FOLDERS) $@/

include mk/install.mk
include mk/test.mk
include mk/lint.mk

-include $(shell find $(BUILD)/common $(BUILD)/worker $(BUILD)/double -name '*.d' 2>/dev/null)
