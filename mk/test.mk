# The tests. They run the real worker's sources against the double in tests/double, and need no toolkit.

TEST_PACKAGES := $(BUILD_PACKAGES) libcmocka-dev gnuplot-nox libxml2-utils
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/test_*.c))
# The longest start first, so that none is left running alone at the end.
LONG_TESTS := $(patsubst %,tests/cli/%.sh,every_board tune deploy bad_file limiters)
TESTS ?= $(LONG_TESTS) $(filter-out $(LONG_TESTS),$(wildcard tests/cli/*.sh)) $(UNIT_TESTS)

DOUBLE := $(BUILD)/double/libdouble.so
USER_PROGRAMS := $(addprefix $(BUILD)/double/,app node pipeline stages consumer launcher)
DOUBLE_CFLAGS := -Itests/double/include -DJETMARK_GPU_RUNTIME='"test-double"' -DJETMARK_CUDA_ARCHS='"sm_00"' \
	-DJETMARK_CUPTI_DIR='"/nonexistent"' -DJETMARK_CUPTI_SONAME='"libdouble.so"' \
	-DCOMPAT_CUBLAS_SONAME='"libdouble.so"' -DCOMPAT_CUDNN_SONAMES='"libdouble.so"'
# NVIDIA's own headers, so that jetmark's copy of their interface is held against them. Without them those tests skip.
NVTX_HEADER := $(firstword $(wildcard $(addsuffix /nvtx3/nvToolsExt.h,$(CUDA_INCLUDE_DIRS) /usr/local/cuda/include /usr/include)))
DOUBLE_CFLAGS += $(if $(NVTX_HEADER),-DHAS_NVTX -isystem $(dir $(NVTX_HEADER)))
DOUBLE_LIBS := -L$(BUILD)/double -ldouble -Wl,-rpath,$(abspath $(BUILD))/double -ldl
lenient = $(if $(filter tests/%,$<),-Wno-unused-parameter)

.PHONY: test test-programs test-thorough test-delivery test-gpu gpu-programs

test:
	@scripts/need-packages $(TEST_PACKAGES)
	@$(MAKE) $(JOBS) test-programs
	@tests/run $(BUILD) $(TESTS)

# Every step, signal, board and file, where `make test` takes a sample.
test-thorough:
	@THOROUGH=1 $(MAKE) test

# Installing and the playbook, which take the committed source and need root to play other users and boards; and other
# people's programs, which are fetched. No test installs a package itself: they run side by side, and apt cannot.
test-delivery:
	@scripts/need-packages $(TEST_PACKAGES) git man-db dpkg-dev procps openssh-server ansible-core ansible-lint \
		curl bzip2 python3-pip python3-pandas systemd chromium fonts-liberation fonts-dejavu-core \
		gstreamer1.0-tools gstreamer1.0-plugins-base gstreamer1.0-plugins-good python3-gi gir1.2-gstreamer-1.0
	@$(MAKE) $(JOBS) test-programs
	@tests/run $(BUILD) $(wildcard tests/delivery/*.sh)

test-gpu: all
	@$(MAKE) $(BUILD)/known
	@TEST_JOBS=1 tests/run $(BUILD) $(wildcard tests/gpu/*.sh)

test-programs: $(UNIT_TESTS) $(USER_PROGRAMS) $(BUILD)/double/libjetmark-trace.so \
		$(BUILD)/double/jetmark-stepped $(BUILD)/double/libnvidia-ml.so.1 \
		$(foreach kind,double no-cuda,$(BUILD)/$(kind)/jetmark $(BUILD)/$(kind)/jetmark-worker)
	@:

$(BUILD)/double/%.c.o: %.c $(BUILD)/settings
	$(call say,CC,"$< (double)")
	@$(COMPILE) $(optimised) $(lenient) $(DOUBLE_CFLAGS) -fPIC -c $< -o $@

$(BUILD)/double/%.cu.o: %.cu $(BUILD)/settings
	$(call say,CC,"$< (double)")
	@$(COMPILE) $(DOUBLE_CFLAGS) -include kernel_shim.h -x c -c $< -o $@

$(DOUBLE): $(call objects,double,$(wildcard tests/double/*.c))
	@$(LINK) -shared -Wl,-soname,$(@F) $^ $(LIBS) -ldl -o $@

$(BUILD)/double/jetmark-worker: $(call objects,common,$(MEASURE_SOURCES) $(COMMON_SOURCES)) \
		$(call objects,double,$(WORKER_SOURCES) $(ALL_GPU_SOURCES)) $(DOUBLE)
	@$(LINK) $(filter %.o,$^) $(DOUBLE_LIBS) $(WORKER_LIBS) -o $@

$(BUILD)/no-cuda/jetmark-worker: \
		$(call objects,common,$(MEASURE_SOURCES) $(COMMON_SOURCES) $(WORKER_SOURCES) harness/worker/gpu/absent.c)
	@mkdir -p $(@D) && $(LINK) $^ $(WORKER_LIBS) -o $@

$(BUILD)/double/libjetmark-trace.so: $(call objects,double,$(TRACE_SOURCES))
	@$(LINK) -shared $^ -ldl -pthread -o $@

$(USER_PROGRAMS): $(BUILD)/double/%: $(BUILD)/double/tests/programs/%.c.o $(DOUBLE)
	@$(LINK) $< $(DOUBLE_LIBS) $(LIBS) -pthread -o $@

$(BUILD)/double/toy/libcuda.so.1: $(BUILD)/double/tests/programs/toy_driver.c.o
	@mkdir -p $(@D) && $(LINK) -shared -Wl,-soname,$(@F) $^ -o $@

$(BUILD)/double/toy-loop: $(BUILD)/double/tests/programs/toy_loop.c.o $(BUILD)/double/toy/libcuda.so.1
	@$(LINK) $^ -Wl,-rpath,$(abspath $(BUILD))/double/toy -ldl -o $@

test-programs: $(BUILD)/double/toy-loop

$(BUILD)/known: tests/programs/known.cu
	@mkdir -p $(@D)
	$(NVCC) $(GENCODE) -Wno-deprecated-gpu-targets $(NVCCFLAGS) $< -o $@

# What only a GPU can run must still compile.
gpu-programs: $(BUILD)/known $(patsubst %.cu,$(BUILD)/%.o,$(wildcard perf/*.cu))

$(BUILD)/perf/%.o: perf/%.cu harness/worker/gpu/compat.h
	$(call say,NVCC,$<)
	@$(NVCC) -Werror all-warnings $(NVCCFLAGS) -c $< -o $@

$(BUILD)/double/libnvidia-ml.so.1: $(DOUBLE)
	@ln -sf $(<F) $@

# For the machine that builds, whatever CC makes.
$(BUILD)/kernel: $(wildcard tests/boards/kernel/*)
	$(call say,CC,$@)
	@cc -O1 $(WARNINGS) -Wno-format-truncation $(filter %.c,$^) -o $@

# Each board twice: as it is thought to be, and with all that is in doubt about it the other way.
BOARDS := $(shell sed -n "s/^BOARDS='\(.*\)'/\1/p" tests/boards/boards.sh)
MADE_BOARDS := $(foreach name,$(BOARDS),$(BUILD)/boards/$(name)/fixture/log $(BUILD)/boards/$(name)-otherwise/fixture/log)
test-programs: $(MADE_BOARDS)

$(BUILD)/boards/%/fixture/log: $(BUILD)/kernel $(wildcard tests/boards/boards.sh tests/boards/make-board tests/boards/tools/*)
	@rm -rf $(BUILD)/boards/$*
	@KERNEL=$(abspath $<) tests/boards/make-board $(firstword $(subst -, ,$*)) $(BUILD)/boards/$* $(word 2,$(subst -, ,$*))

WRAPPED := rail_watts sysfs_write sysfs_set folder_write folder_append folder_remove process_run paths_find_program
$(BUILD)/double/jetmark-stepped: $(call objects,common,$(CLI_SOURCES) $(DRIVER_SOURCES) $(COMMON_SOURCES)) \
		$(BUILD)/double/tests/steps/steps.c.o
	@$(LINK) $^ $(WRAPPED:%=-Wl,--wrap=%) $(LIBS) -o $@

# jetmark runs the worker that lies beside it.
$(BUILD)/double/jetmark $(BUILD)/no-cuda/jetmark: $(BUILD)/jetmark $(GUEST_LIBRARIES) | $(BUILD)/share
	@mkdir -p $(@D) && cp -f $^ $(@D) && ln -sfn ../share $(@D)/share

$(BUILD)/unit/%: $(BUILD)/double/tests/unit/%.c.o $(call objects,common,$(DRIVER_SOURCES) $(MEASURE_SOURCES) $(COMMON_SOURCES))
	@mkdir -p $(@D) && $(LINK) $^ $(call package_libs,cmocka) $(WORKER_LIBS) -o $@

.SECONDARY: $(call objects,double,$(wildcard tests/unit/*.c))

# FUZZ_SECONDS=600 for a longer search. Leaks are not sought: GLib abandons its table of interned names as it grows.
FUZZ_SECONDS ?= 60
FUZZERS := files program
# Tracing each comparison would make the histograms take most of the time.
FUZZ_CFLAGS := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp
.PHONY: fuzz coverage

fuzz:
	@scripts/need-packages $(BUILD_PACKAGES) clang libclang-rt-dev
	@$(MAKE) $(JOBS) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(FUZZERS:%=$(BUILD)/fuzz/fuzz-%)
	for name in $(FUZZERS); do \
		mkdir -p $(BUILD)/fuzz/corpus-$$name && \
		ASAN_OPTIONS=detect_leaks=0 $(BUILD)/fuzz/fuzz-$$name -max_total_time=$(FUZZ_SECONDS) -max_len=8192 -timeout=20 -close_fd_mask=2 \
			-artifact_prefix=$(BUILD)/fuzz/ $(BUILD)/fuzz/corpus-$$name tests/fuzz/kept configs || exit; \
	done

$(FUZZERS:%=$(BUILD)/fuzz-%): $(BUILD)/fuzz-%: $(call objects,common,tests/fuzz/%.c $(DRIVER_SOURCES) $(COMMON_SOURCES))
	@$(LINK) -fsanitize=fuzzer $^ $(LIBS) -o $@

coverage:
	@scripts/need-packages gcovr
	@$(MAKE) test BUILD=$(BUILD)/coverage CFLAGS='-O0 --coverage -fprofile-update=atomic'
	gcovr --root . --filter harness/ --fail-under-line 90 --print-summary -o $(BUILD)/coverage/lines.txt $(BUILD)/coverage
