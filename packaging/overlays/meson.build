custom_target(
  input: 'beamd-spi-target-pi5.dts',
  output: '@BASENAME@.dtbo',
  command: [find_program('dtc'), '-@', '-I', 'dts', '-O', 'dtb', '-o', '@OUTPUT@', '@INPUT@'],
  install: true,
  install_dir: get_option('datadir') / 'beamd/overlays',
)
