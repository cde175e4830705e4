beamctl_sources += files('bench.c', 'views.c', 'workload.c')
beamctl_deps += [art_dep, views_dep, world_dep]
