foreach name : ['buttons', 'console_keys', 'gamepad', 'input_state', 'touch']
  unit_tests += {name.replace('_', '-'): [files(name + '.c'), [config_dep]]}
endforeach
