subdir('stock')

art_dep = declare_dependency(
  link_with: static_library(
    'art',
    stock_rom,
    'c_source.c',
    'reel.c',
    'scanner.c',
    dependencies: [base_dep, chips_dep],
  ),
  dependencies: [base_dep, chips_dep],
)
