workload_sources = files('views.c', 'workload.c')
beamctl_sources += files('bench.c') + workload_sources
beamctl_deps += [scene_dep, world_dep]
