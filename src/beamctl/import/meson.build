beamctl_sources += files('import.c')
beamctl_deps += [art_import_dep]
