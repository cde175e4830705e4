subdir('controls')
subdir('spi')
