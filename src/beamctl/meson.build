beamctl_sources = files('main.c', 'remote.c', 'request.c', 'script.c')
beamctl_deps = [control_dep, files_dep]

# Each tool's folder adds to the two lists.
subdir('bench')
subdir('board')
subdir('capture')
subdir('doctor')
subdir('import')
subdir('render')
