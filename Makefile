# Thin wrappers over meson. Each first installs the Debian packages that it lacks.
WINDOW = $(if $(DISPLAY)$(WAYLAND_DISPLAY),window)
# Only from the command line, as some shells export an ARCH of their own.
CROSS = $(if $(filter command,$(origin ARCH)),$(ARCH))

# What each goal needs of packaging/packages.txt, besides `build`.
NEEDS_run = $(WINDOW)
NEEDS_check = window test
NEEDS_check-vm = vm vm-tools
NEEDS_check-pi = pi deb
NEEDS_deb = deb $(if $(CROSS),cross)

.PHONY: all programs run check check-vm check-pi deb bench packages setup window
.NOTPARALLEL:

all: setup
	ninja -C build

programs: setup
	ninja -C build beamd beamctl

run: $(WINDOW) programs
	build/beamd $(ARGS)

check: window all
	meson test -C build --print-errorlogs
	/usr/bin/python3 -m pytest -q -ra tests/cli

check-vm: all
	tests/vm/run $(ARGS)

check-pi: packages
	/usr/bin/python3 -m pytest -q -ra tests/pi $(ARGS)

deb: packages
	packaging/build-deb build-deb $(CROSS)

bench: all
	build/beamctl bench
	tests/bench/run

packages:
	@packaging/install-packages build $(foreach goal,$(MAKECMDGOALS),$(NEEDS_$(goal)))

setup: packages
	@test -e build/build.ninja || meson setup build

# A build that was set up before SDL2 came would go on without it.
window: setup
	@test -e build/has-window || { meson configure build -Dwindow=enabled && touch build/has-window; }
