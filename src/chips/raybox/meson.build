chips_sources += files(
  'chip.c',
  'paint.c',
  'raybox.c',
  'registers.c',
  'rom.c',
  'silicon_table.c',
  'spi.c',
)
chips_lanes_sources += files('paint_lanes.c', 'trace_lanes.c')
