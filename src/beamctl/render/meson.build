beamctl_sources += files('progress.c', 'replay.c')
beamctl_deps += [files_dep, pin_script_dep]
