unit_tests += {
  'cli': [files('cli.c'), [base_dep]],
  'line-reader': [files('line_reader.c'), [base_dep]],
  'pinctrl': [files('pinctrl.c'), [gpio_dep]],
}
