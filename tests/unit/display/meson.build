fixture_dep = declare_dependency(
  sources: files('fake_drm.c', 'fake_drm_queries.c', 'fixture.c') + fake_hotplug,
  dependencies: [display_without_libdrm_dep, libdrm_headers],
  link_args: '-Wl,--wrap=mmap64',
)

unit_tests += {
  'display-flips': [files('flips.c'), [fixture_dep]],
  'display-modes': [files('modes.c'), [fixture_dep]],
  'display-settings': [files('settings.c'), [display_dep]],
  'display-terminal': [files('terminal.c'), [display_dep]],
}

shared_module('no-atomic', 'no_atomic.c', dependencies: libdrm_headers)
