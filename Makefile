ranks ?= 1
device ?= cpu
PREFIX ?= /usr/local
export PREFIX DESTDIR

# These let more ranks than cores, and root, run under Open MPI 4 and 5. They are variables
# because other launchers refuse its flags.
MPIRUN ?= mpirun
MPI_SETTINGS = OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

MAVEN = scripts/maven.sh
RANKINE = $(if $(filter 1,$(ranks)),,$(MPI_SETTINGS) $(MPIRUN) -n $(ranks) )./rankine

.PHONY: help build test lint format checks tests references accuracy remaps bench speed docs meshes dist install library clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## /{printf "  make %-11s %s\n", $$1, $$2}' Makefile
	@echo "checks, tests, references, accuracy, speed and bench take device=cuda; all but bench also ranks=N,"
	@echo "which MPIRUN=LAUNCHER starts."

build: ## Build now, as ./rankine does on first use
	@./rankine --help >/dev/null

test: build ## Install what the tests need, check the style, and run all tests
	scripts/install-native.sh --tests
	$(MAVEN) -Plint spotless:check checkstyle:check test

lint: ## Check the format, the style and the compiler's warnings
	$(MAVEN) -Plint spotless:check checkstyle:check compile

format: ## Format the sources
	$(MAVEN) -q spotless:apply

checks: build ## Laghos's built-in checks: an OK or KO line for each
	@$(RANKINE) verify checks -d $(device)

tests: build ## Laghos's published runs
	@$(RANKINE) verify published -d $(device)

references: build ## Laghos's results over many orders, integrators and meshes
	@$(RANKINE) verify solver -d $(device)

accuracy: build ## Cases against their exact answers: an OK or KO line for each demand
	@$(RANKINE) verify accuracy -d $(device)

remaps: ## The remap against its exact answers, likewise
	@rm -f target/remaps.txt
	@$(MAVEN) -q test -Dtest=RemapTable; status=$$?; cat target/remaps.txt && exit $$status

bench: build ## The benchmark cases; laghos=PATH runs that binary beside them
	scripts/bench.py cases --device $(device) $(if $(laghos),--laghos "$(laghos)")

speed: build ## Users' cases against the benchmark's box; baseline=PATH runs that box under another Rankine
	scripts/bench.py speed --device $(device) --ranks $(ranks) $(if $(baseline),--baseline "$(baseline)")

docs: ## Write the manual's tables of flags and case keys again, from the code
	$(MAVEN) -q test -Dtest=ReferencePagesTest -Drankine.docs=true

meshes: build ## Write the standard meshes under data/ again
	bash -c 'source scripts/toolchain.sh && find_jdk && "$$JAVA_HOME/bin/java" -cp target/app/rankine.jar src/test/java/rankine/io/mesh/export/StandardMeshes.java data'

dist: ## An archive under target/ with its own Java runtime
	@scripts/package.sh dist

install: ## Install that tree under PREFIX
	@scripts/package.sh install

library: ## Put the jar, its sources and its Javadoc in the local Maven repository
	$(MAVEN) -q -Dmaven.test.skip=true install

clean: ## Remove all that was built
	rm -rf target
