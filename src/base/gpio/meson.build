libgpiod = dependency('libgpiod', version: '>=1.6')

gpio_dep = declare_dependency(
  link_with: static_library(
    'gpio',
    'gpio_chip.c',
    'gpio_claim.c',
    'gpio_lines.c',
    libgpiod.version().version_compare('>=2') ? 'gpio_v2.c' : 'gpio_v1.c',
    dependencies: [base_dep, libgpiod],
  ),
  dependencies: [base_dep],
)

spidev_node_dep = declare_dependency(
  link_with: static_library('spidev_node', '../spidev.c', dependencies: [base_dep]),
  dependencies: [base_dep],
)
