libdrm = dependency('libdrm', version: '>=2.4.114', include_type: 'system')
sdl = dependency('sdl2', version: '>=2.0.22', required: get_option('window'), include_type: 'system')

libdrm_headers = libdrm.partial_dependency(compile_args: true, includes: true)

# SDL is not linked: window/sdl.c loads it.
if sdl.found()
  window_sources = files('window/sdl.c', 'window/window.c')
  window_deps = [sdl.partial_dependency(compile_args: true, includes: true), dependency('dl')]
else
  window_sources = files('window/absent.c')
  window_deps = []
endif

# The unit tests link this with a stand-in for libdrm.
display_without_libdrm_dep = declare_dependency(
  link_with: static_library(
    'display',
    'crash.c',
    'display.c',
    'fbdev.c',
    'kms/card.c',
    'kms/commit.c',
    'kms/device.c',
    'kms/drm.c',
    'kms/modes.c',
    'kms/probe_thread.c',
    'kms/scanout.c',
    'kms/screen.c',
    'output.c',
    'settings.c',
    'terminal/cells.c',
    'terminal/keys.c',
  'terminal/letters.c',
    'terminal/terminal.c',
    'terminal/tty.c',
    window_sources,
    dependencies: [base_dep, video_dep, libm, threads, libdrm_headers, window_deps],
  ),
  dependencies: [base_dep, video_dep],
)

display_dep = declare_dependency(dependencies: [display_without_libdrm_dep, libdrm])
