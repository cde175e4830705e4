gpio_dep = declare_dependency(
  link_with: static_library('gpio', 'gpio.c', 'gpio_claim.c', 'pinctrl.c', dependencies: [base_dep]),
  dependencies: [base_dep],
)
