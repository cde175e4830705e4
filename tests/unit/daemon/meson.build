unit_tests += {
  'pacer': [files('pacer.c'), [kiosk_dep]],
  'kiosk': [files('kiosk.c'), [kiosk_dep, config_dep]],
  'soak': [files('soak.c'), [kiosk_dep, config_dep]],
  'assertions': [files('assertions.c'), []],
}
