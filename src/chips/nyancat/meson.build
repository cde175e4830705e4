chips_sources += files('chip.c', 'nyancat.c', 'paint.c')
