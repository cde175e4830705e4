unit_tests += {
  'spi-decoder': [files('decoder.c'), [spi_in_dep]],
  'spi-reader': [files('reader.c'), [spi_in_dep]],
  'spi-target': [files('target.c') + fake_hotplug, [spi_in_dep]],
  'spidev': [files('spidev.c'), [spidev_dep, chips_dep]],
}
