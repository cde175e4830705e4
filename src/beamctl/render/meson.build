beamctl_sources += files(
  'arguments.c',
  'film.c',
  'progress.c',
  'render.c',
  'render_request.c',
  'replay.c',
  'waveform.c',
)
beamctl_deps += [art_dep, files_dep, pin_script_dep, world_dep]
