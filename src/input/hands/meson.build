hands_needs = [base_dep, gpio_dep, control_dep, dependency('libevdev'), libm]

hands_dep = declare_dependency(
  link_with: static_library(
    'hands',
    'action.c',
    'buttons.c',
    'console_keys.c',
    'hands.c',
    'hands_settings.c',
    'input_device.c',
    'input_devices.c',
    'keymap.c',
    'mixer.c',
    'sticks.c',
    dependencies: hands_needs,
  ),
  dependencies: hands_needs,
)
