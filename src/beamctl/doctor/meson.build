beamctl_sources += files(
  'boards.c',
  'checkup.c',
  'daemon.c',
  'devices.c',
  'doctor.c',
  'gpio.c',
  'permissions.c',
  'programs.c',
  'screen.c',
  'spi.c',
)
beamctl_deps += [gpio_dep, hands_dep, link_dep, dependency('inih')]
