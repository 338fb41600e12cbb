# make bench [PEER=path/to/libobjc.so] [ROUNDS=n]: docs/performance.md says what is measured.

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
	@echo "== Compiled sends" && bash bench/compiled/sends.sh $(BUILD)
	@echo "== Ten times as many" && $(BENCH)/scaling
	@echo "== Loading" && $(BENCH)/load $(BENCH)/load-linked $(BENCH)/load
	@echo "== Compiled Objective-C" && bash bench/compiled/run.sh $(LIB)/libobjrt.so $(PEER)
	@echo "== An application on GNUstep Base" && bash bench/gnustep/run.sh $(BUILD) $(PEER)
	@echo "== Counting on Debian 13's Base" && bash bench/gnustep/counting.sh $(BUILD)
	@echo "== Existing programs" && bash bench/drop-in/run.sh $(LIB)
	@echo "== Python" && PYTHON='$(PYTHON)' CC='$(CC)' bash bench/python/run.sh
	@echo "== Tracing" && bash bench/trace/run.sh $(BUILD)
