# Formatting and static checks, on the tests as much as on the product.

tracked = $(shell find $(1) -type f \( $(2) \) | sort)
SOURCE_FOLDERS := $(wildcard benchmarks harness packaging perf tests examples)
FORMATTED = $(call tracked,$(SOURCE_FOLDERS),-name '*.[ch]' -o -name '*.cu')
SHELL_SCRIPTS = $(shell grep -rlE '^\#(!/bin/(ba)?sh| shellcheck)' .ci scripts deploy configs $(SOURCE_FOLDERS))
# Not the scripts that play a board or a user's program, which run without set -e.
SHELL_TESTS = $(filter-out tests/boards/boards.sh tests/boards/tools/% tests/programs/clocked%, \
	$(call tracked,tests,-name '*.sh')) tests/compat/run

.PHONY: lint format

lint:
	@scripts/need-packages $(TEST_PACKAGES) clang-format clang-tidy shellcheck python3-pip
	@clang-format --dry-run --Werror $(FORMATTED)
	@shellcheck -x $(SHELL_SCRIPTS)
	@scripts/check-tests $(SHELL_TESTS)
	@scripts/check-includes
	@scripts/lint-python
	@$(MAKE) $(JOBS) $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c %.cu,$(filter-out perf/%.cu tests/%.cu,$(FORMATTED))))

format:
	@clang-format -i $(FORMATTED)

# The double's headers stand in for CUDA's, so that kernels are checked too and no toolkit is needed.
$(BUILD)/tidy/%.ok: % .clang-tidy $(filter %.h,$(FORMATTED))
	$(call say,TIDY,$<)
	@clang-tidy --quiet $< -- $(PROJECT_CFLAGS) $(DOUBLE_CFLAGS) -Xclang -analyzer-config -Xclang max-nodes=75000 \
		$(if $(filter %.cu,$<),-x c -include kernel_shim.h) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@
