workload_sources = files('views.c', 'workload.c')
beamctl_sources += files('bench.c') + workload_sources
beamctl_deps += [art_dep, views_dep, world_dep]
