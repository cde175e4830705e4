unit_tests += {
  'missed-flips': [files('missed_flips.c'), [frame_loop_dep, config_dep]],
  'pacer': [files('pacer.c'), [frame_loop_dep]],
  'kiosk': [files('kiosk.c'), [frame_loop_dep, config_dep]],
  'visitors': [files('visitors.c'), [frame_loop_dep, config_dep]],
  'chatter': [files('chatter.c'), [frame_loop_dep, config_dep]],
  'home': [files('home.c'), [frame_loop_dep, config_dep]],
  'order': [files('order.c'), [frame_loop_dep, config_dep]],
  'record': [files('record.c'), [frame_loop_dep, config_dep]],
  'hours': [files('hours.c'), [kiosk_dep]],
  'soak': [files('soak.c'), [frame_loop_dep, config_dep]],
  'assertions': [files('assertions.c'), []],
}
