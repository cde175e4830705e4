beamctl_sources += files(
  'film.c',
  'progress.c',
  'render.c',
  'replay.c',
  'request.c',
  'view_options.c',
  'waveform.c',
)
beamctl_deps += [files_dep, pin_script_dep, scene_dep, world_dep]
