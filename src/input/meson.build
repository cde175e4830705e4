subdir('hands')
subdir('spi')
