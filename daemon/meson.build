daemon_include = include_directories('.')

subdir('config')

# The parts that read no clock and touch no device, which tests can run in simulated time.
kiosk_deps = [art_dep, control_dep, views_dep, world_dep]
kiosk_dep = declare_dependency(
  link_with: static_library(
    'kiosk',
    'beam.c',
    'kiosk.c',
    'pacer.c',
    'pins.c',
    'play.c',
    'playlist.c',
    'stage.c',
    dependencies: kiosk_deps,
  ),
  include_directories: daemon_include,
  dependencies: kiosk_deps,
)

beamd_sources = files(
  'daemon.c',
  'frame_loop.c',
  'main.c',
  'operator_keys.c',
  'options.c',
  'parts.c',
  'service.c',
)
beamd_deps = [config_dep, display_dep, files_dep, hands_dep, kiosk_dep, link_dep, spi_in_dep]
