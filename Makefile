ENGINE_PACKAGES := gcc g++ libc6-dev
WINDOW_PACKAGES := pkg-config libgl1-mesa-dev libgl1-mesa-dri xorg-dev libxkbcommon-dev libwayland-dev
TEST_PACKAGES := xvfb xdotool
LINTER := .cache/golangci-lint-v2.16.0/golangci-lint
PACKAGER := .cache/fyne-v1.7.4/fyne
RACED := Parsed|Cache|Page|Count|Cancel|LocalTest
LONG := Growth|Upkeep|Shapes
# Flowfile supports no later Python.
RIVALS_PYTHON ?= python3.13
STAGE := bin/package
WITH_WAREHOUSE := go run ./engine/warehouse/databricks/databrickstest/launcher go test -count 1 -p 1 -timeout 25m

.PHONY: run build cli package test test-race test-warehouse lint bench bench-peers bench-features bench-long screenshots test-packages

# Opens the designer. With no display, runs the sample flow and prints the result.
ifneq ($(DISPLAY)$(WAYLAND_DISPLAY)$(filter-out Linux,$(shell uname)),)
run: build
	bin/mescla-designer
else
run: cli
	@echo "There is no display, so the sample runs on the command line."
	bin/mescla sample
	bin/mescla run daily_orders
	bin/mescla query local 'SELECT * FROM samples.sales.orders ORDER BY order_id DESC LIMIT 20'
endif

cli:
	@.ci/packages $(ENGINE_PACKAGES)
	go build -o bin/ ./cmd/mescla

build: cli
	@.ci/packages $(WINDOW_PACKAGES)
	go build -o bin/ ./cmd/mescla-designer

# Makes bin/Mescla.tar.xz. The packager rewrites FyneApp.toml, so it gets a copy. It knows of one program only,
# so the command line is added afterwards, and each line that installs or removes the designer is repeated for it.
package: build $(PACKAGER)
	@.ci/packages xz-utils binutils
	rm -rf $(STAGE) && mkdir -p $(STAGE)/out
	cp FyneApp.toml cmd/mescla-designer/main.go cmd/mescla-designer/icon.png $(STAGE)
	strip -o $(STAGE)/mescla-designer bin/mescla-designer
	cd $(STAGE) && XZ_OPT=-0 $(CURDIR)/$(PACKAGER) package --os linux --executable mescla-designer
	tar -xf $(STAGE)/Mescla.tar.xz -C $(STAGE)/out
	strip -o "$$(find $(STAGE)/out -type d -name bin)/mescla" bin/mescla
	sed -i '/^\t\(install\|-rm\) .*bin\/$$(Exec)$$/{p;s/$$(Exec)/mescla/g}' $(STAGE)/out/mescla-designer/Makefile
	XZ_OPT='-1 -T0' tar -cJf $(STAGE)/Mescla.tar.xz --owner 0 --group 0 -C $(STAGE)/out mescla-designer
	mv $(STAGE)/Mescla.tar.xz bin/
	rm -rf $(STAGE)

$(PACKAGER):
	GOBIN=$(CURDIR)/$(@D) go install fyne.io/tools/cmd/fyne@v1.7.4

test-packages:
	@.ci/packages $(ENGINE_PACKAGES) $(WINDOW_PACKAGES) $(TEST_PACKAGES)

test: test-packages
	go test -timeout 30m ./...

# The packages whose goroutines share memory, under the race detector.
test-race: test-packages
	go test -race -short -timeout 30m ./engine/files ./engine/diskcache ./engine/warehouse/... ./storage
	go test -race -short -timeout 30m ./engine -run '$(RACED)'

# The tests that need Spark and Delta Lake as a second engine.
# A Spark that has served many hundreds of sessions may fail, so each group gets a fresh one.
test-warehouse: test-packages
	$(WITH_WAREHOUSE) ./engine/warehouse/... ./engine/exactcast ./engine/formula
	$(WITH_WAREHOUSE) ./engine
	$(WITH_WAREHOUSE) ./cmd/mescla ./ui -run OnWarehouse

lint: test-packages $(LINTER)
	go vet ./...
	$(LINTER) run ./...

$(LINTER):
	GOBIN=$(CURDIR)/$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0

# One part that misses a goal does not keep the others from running.
bench:
	$(MAKE) -k -j1 bench-peers bench-features bench-long

# COMPARE holds options of the comparison, such as --text-keys or --seed 2.
bench-peers: cli .cache/peers .cache/rivals
	PATH=$(CURDIR)/bin:$$PATH .cache/peers/bin/python cmd/bench/compare.py --rivals .cache/rivals $(COMPARE)

bench-features: cli
	go test ./cmd/bench ./storage -p 1 -run '^$$' -bench . -skip '$(LONG)' -benchtime 3x -timeout 60m

bench-long: cli
	go test ./cmd/bench -run '^$$' -bench '$(LONG)' -benchtime 1x -timeout 60m

# The rivals need other versions of the peers' packages, so each list has its own environment.
.cache/peers .cache/rivals: .cache/%: cmd/bench/%.txt
	@.ci/packages python3-venv
	$(if $(filter rivals,$*),$(RIVALS_PYTHON),python3) -m venv $@ && $@/bin/pip install --quiet -r $< || { rm -rf $@; exit 1; }
	touch $@

# Retakes the manual's pictures.
screenshots: test-packages
	@.ci/packages imagemagick
	MESCLA_SCREENSHOTS=$(CURDIR)/docs/images go test ./ui -count 1 -run '^(TestSample|TestTutorial)$$'
