subdir('overlays')
