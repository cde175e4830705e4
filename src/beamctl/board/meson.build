beamctl_sources += files('board.c')
beamctl_deps += [link_dep]
