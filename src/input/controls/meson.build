controls_needs = [base_dep, gpio_dep, control_dep, dependency('libevdev'), libm]

controls_dep = declare_dependency(
  link_with: static_library(
    'controls',
    'action.c',
    'buttons.c',
    'console_keys.c',
    'controls.c',
    'device_kinds.c',
    'gamepad.c',
    'input_device.c',
    'input_state.c',
    'keymap.c',
    'settings.c',
    'touch.c',
    dependencies: controls_needs,
  ),
  dependencies: controls_needs,
)
