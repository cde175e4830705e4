config_deps = [control_dep, display_dep, controls_dep, kiosk_dep, link_dep, dependency('inih')]
config_dep = declare_dependency(
  link_with: static_library(
    'config',
    'conflicts.c',
    'ini_file.c',
    'keys.c',
    'load.c',
    'mistakes.c',
    'playlist_text.c',
    include_directories: '..',
    dependencies: config_deps,
  ),
  include_directories: '..',
  dependencies: config_deps,
)
