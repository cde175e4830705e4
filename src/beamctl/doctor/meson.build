beamctl_sources += files(
  'buses.c',
  'daemon.c',
  'devices.c',
  'doctor.c',
  'exhibit.c',
  'permissions.c',
  'programs.c',
  'report.c',
  'screen.c',
)
beamctl_deps += [gpio_dep, controls_dep, link_dep, dependency('inih')]
