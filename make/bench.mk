# make bench [PEER=path/to/libobjc.so] [ROUNDS=n]: docs/performance.md says what is measured.
# A goal is the most that a ratio should be. It stands beside its row, or in its table's heading.

BENCH := $(BUILD)/bench
BENCH_CC = mkdir -p $(@D) && $(CC) $(PROGRAM_FLAGS) -falign-loops=64 -o $@
BENCH_NEEDS := bench/measure.h $(HEADERS) $(LIB)/libobjrt.so
BENCH_PROGRAMS := $(addprefix $(BENCH)/,peers calls calls-static scaling load load-linked)
# The compiler gives a full path for a library only if it is installed.
installed = $(filter /%,$(shell $(CC) -print-file-name=$1))
RUNTIMES = $(LIB)/libobjrt.so $(PEER) $(call installed,libobjc.so.4)

.PHONY: bench bench-programs

$(BENCH)/peers: $(wildcard bench/peers/*) $(BENCH_NEEDS)
	@$(BENCH_CC) bench/peers/*.c -ldl

$(BENCH)/libjump.so: bench/jump.c
	@$(BENCH_CC) -O2 -shared -fPIC $<

$(BENCH)/calls: bench/calls.c $(BENCH)/libjump.so $(BENCH_NEEDS)
	@$(BENCH_CC) $< $(abspath $(BENCH))/libjump.so $(PROGRAM_LIBS)

$(BENCH)/calls-static: bench/calls.c bench/jump.c $(LIB)/libobjrt.a $(BENCH_NEEDS)
	@$(BENCH_CC) $< bench/jump.c $(LIB)/libobjrt.a $(SYSTEM_LIBS)

$(BENCH)/scaling: bench/scaling.c $(BENCH_NEEDS)
	@$(BENCH_CC) $< $(PROGRAM_LIBS)

$(BENCH)/load: bench/load.c bench/measure.h
	@$(BENCH_CC) $<

$(BENCH)/load-linked: bench/load.c $(BENCH_NEEDS)
	@$(BENCH_CC) $< -Wl,--no-as-needed $(PROGRAM_LIBS)

bench-programs: $(BENCH_PROGRAMS)

bench: all bench-programs
	@echo "== Beside other runtimes (chart: $(BENCH)/chart.svg)"
	@$(BENCH)/peers $(BENCH)/chart.svg $(RUNTIMES) $(call installed,libgnustep-base.so)
	@echo "== Other functions" && $(BENCH)/peers --functions $(RUNTIMES)
	@echo "== Sends and hooks, with the shared library" && $(BENCH)/calls
	@echo "== Sends and hooks, with the static library" && $(BENCH)/calls-static
	@echo "== Compiled sends (goal: a near send in 1.4 C calls)" && bash bench/compiled/sends.sh $(BUILD)
	@echo "== Ten times as many" && $(BENCH)/scaling
	@echo "== Loading" && $(BENCH)/load $(BENCH)/load-linked $(BENCH)/load
	@echo "== Starting with Foundation (goal: 1)" && bash bench/start/run.sh $(BUILD) $(PEER)
	@echo "== Compiled Objective-C" && bash bench/compiled/run.sh $(LIB)/libobjrt.so $(PEER)
	@echo "== An application on GNUstep Base (goals: each phase 0.7, peak memory 1.1)" && bash bench/gnustep/run.sh $(BUILD) $(PEER)
	@echo "== Counting on Debian 13's Base" && bash bench/gnustep/counting.sh $(BUILD)
	@echo "== Existing programs (goal for time: 1)" && bash bench/drop-in/run.sh $(LIB)
	@echo "== Python (goals: 1 over ctypes, 0.1 over Rubicon)" && PYTHON='$(PYTHON)' CC='$(CC)' bash bench/python/run.sh
	@echo "== Tracing (goals over objrt: --exceptions and --objects 1.3, --count 3.5, --flame 4)" && bash bench/trace/run.sh $(BUILD)
