unit_tests += {
  'raybox-frames': [files('raybox_frames.c'), [video_dep, zlib]],
  'raybox-time': [files('raybox_time.c'), [video_dep]],
  'nyancat': [files('nyancat.c'), [video_dep, art_dep, zlib]],
}
