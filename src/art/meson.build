subdir('stock')

art_dep = declare_dependency(
  link_with: static_library(
    'art',
    stock_rom,
    'animation.c',
    'c_source.c',
    'file_pair.c',
    'hex.c',
    'scanner.c',
    'world.c',
    dependencies: [base_dep, chips_dep, world_dep],
  ),
  dependencies: [base_dep, chips_dep, world_dep],
)

subdir('import')
