base_dep = declare_dependency(
  link_with: static_library(
    'base',
    'cli.c',
    'device_state.c',
    'event.c',
    'field.c',
    'hotplug.c',
    'line_reader.c',
    'log.c',
    'new_file.c',
    'path.c',
    'problem.c',
    'spidev.c',
    'text.c',
    'text_file.c',
    'timer.c',
    include_directories: src_include,
    dependencies: [libsystemd, jansson],
  ),
  include_directories: src_include,
  dependencies: [libsystemd, jansson],
)

subdir('gpio')
