unit_tests += {
  'command': [files('command.c'), [control_dep]],
  'server': [files('server.c'), [control_dep]],
  'config': [files('config.c'), [config_dep]],
}
