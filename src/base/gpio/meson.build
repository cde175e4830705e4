gpio_dep = declare_dependency(
  link_with: static_library('gpio', 'gpio.c', 'gpio_claim.c', 'pinctrl.c', dependencies: [base_dep]),
  dependencies: [base_dep],
)

spidev_node_dep = declare_dependency(
  link_with: static_library('spidev_node', '../spidev.c', dependencies: [base_dep]),
  dependencies: [base_dep],
)
