# The part that makes no system calls, for the tests and the fuzzer too.
spidev_dep = declare_dependency(
  link_with: static_library('spidev', 'spidev_bus.c', 'spidev_ioctl.c', dependencies: [base_dep]),
  dependencies: [base_dep],
)

beamd_spidev_sources = files('forwarder.c', 'main.c', 'node.c')
# libfuse 3.17's headers don't pass -Wpedantic.
beamd_spidev_deps = [spidev_dep, control_dep, dependency('fuse3', include_type: 'system')]
