workload_source = files('workload.c')
beamctl_sources += files('bench.c', 'views.c') + workload_source
beamctl_deps += [art_dep, views_dep, world_dep]
