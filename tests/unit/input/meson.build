unit_tests += {
  'buttons': [files('buttons.c'), [config_dep]],
  'input-state': [files('input_state.c'), [config_dep]],
}
