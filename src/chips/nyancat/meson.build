chips_sources += files('chip.c', 'nyancat.c', 'paint.c')
chips_lanes_sources += files('paint_lanes.c')
