beamctl_sources += files(
  'renderer.c',
  'progress.c',
  'render.c',
  'replay.c',
  'request.c',
  'script_player.c',
  'view_options.c',
  'waveform.c',
)
beamctl_deps += [files_dep, kiosk_dep, pin_script_dep]
