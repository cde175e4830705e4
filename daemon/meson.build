daemon_include = include_directories('.')

subdir('config')

# It reads no clock and touches no device, so tests can run it in simulated time.
frame_loop_dep = declare_dependency(
  link_with: static_library('frame_loop', 'frame_loop.c', 'pacer.c', dependencies: kiosk_dep),
  include_directories: daemon_include,
  dependencies: kiosk_dep,
)

beamd_sources = files(
  'captions_check.c',
  'daemon.c',
  'devices.c',
  'main.c',
  'opening_hours.c',
  'operator_keys.c',
  'options.c',
  'screen_layout.c',
)
beamd_deps = [config_dep, display_dep, files_dep, frame_loop_dep, controls_dep, link_dep, spi_in_dep]
