beamctl_sources += files('adopt.c', 'board.c')
beamctl_deps += [link_dep]
