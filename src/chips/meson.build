chips_dep = declare_dependency(
  link_with: static_library(
    'chips',
    'raybox_map.c',
    'raybox_registers.c',
    include_directories: src_include,
  ),
  include_directories: src_include,
  dependencies: libm,
)
