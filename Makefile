# Thin wrappers over meson. Each first installs the Debian packages that it lacks.
INSTALL = packaging/install-packages
DESKTOP = $(DISPLAY)$(WAYLAND_DISPLAY)
PYTEST = /usr/bin/python3 -m pytest

.PHONY: all programs run check check-vm deb bench setup window
.NOTPARALLEL:

all: setup
	ninja -C build

programs: setup
	ninja -C build beamd beamctl

run: $(if $(DESKTOP),window) programs
	build/beamd $(ARGS)

check: window all
	@$(INSTALL) test
	meson test -C build --print-errorlogs
	$(PYTEST) -q -ra tests/cli

check-vm: all
	@$(INSTALL) test vm vm-tools
	tests/vm/run $(ARGS)

deb:
	@$(INSTALL) build deb
	packaging/build-deb build-deb

bench: all
	build/beamctl bench
	tests/bench/run

setup:
	@$(INSTALL) build
	@test -e build/build.ninja || meson setup build

# A build that was set up before SDL2 came would go on without it.
window: setup
	@$(INSTALL) window
	@test -e build/has-window || { meson configure build -Dwindow=enabled && touch build/has-window; }
