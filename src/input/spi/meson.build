spi_in_uses = [base_dep, control_dep, gpio_dep, threads]

spi_in_dep = declare_dependency(
  link_with: static_library(
    'spi_in',
    'spi_decoder.c',
    'spi_gpio.c',
    'spi_in.c',
    'spi_reader.c',
    'spi_source.c',
    'spi_target.c',
    dependencies: spi_in_uses,
  ),
  dependencies: spi_in_uses,
)
