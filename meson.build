project(
  'beamd',
  'c',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.0.0',
  default_options: [
    'c_std=c11',
    'warning_level=3',
    'werror=true',
    'buildtype=debugoptimized',
    'sysconfdir=/etc',
    'localstatedir=/var',
  ],
)

cc = meson.get_compiler('c')
prefix = get_option('prefix')
config_dir = prefix / get_option('sysconfdir') / 'beamd'
animation_dir = prefix / get_option('localstatedir') / 'lib/beamd/animations'

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DBEAMD_VERSION="@0@"'.format(meson.project_version()),
  '-DBEAMD_CONFIG_DIR="@0@"'.format(config_dir),
  '-DBEAMD_ANIMATION_DIR="@0@"'.format(animation_dir),
  '-DBEAMD_BOOT_DIR="/boot/firmware/beamd"',
  '-Wshadow',
  '-Wmissing-prototypes',
  '-Wstrict-prototypes',
  '-Wvla',
  # Callbacks take what their library passes, and messages are cut to fit on purpose.
  '-Wno-unused-parameter',
  cc.get_supported_arguments('-Wno-format-truncation'),
  language: 'c',
)

src_include = include_directories('src')
libm = cc.find_library('m')
libsystemd = dependency('libsystemd')
jansson = dependency('jansson')
libpng = dependency('libpng')
giflib = cc.find_library('gif', has_headers: 'gif_lib.h')
zlib = dependency('zlib')
threads = dependency('threads')

# Each folder defines NAME_dep, and may use only those above it.
subdir('src/base')
subdir('src/chips')
subdir('src/video')
subdir('src/world')
subdir('src/art')
subdir('src/control')
subdir('src/scene')
subdir('src/kiosk')
subdir('src/display')
subdir('src/input')
subdir('src/link')
subdir('src/spidev')
subdir('daemon')
subdir('src/beamctl')

# Declared here so that they are built at the top of the build folder.
beamd = executable('beamd', beamd_sources, dependencies: beamd_deps, install: true)
beamctl = executable('beamctl', beamctl_sources, dependencies: beamctl_deps, install: true)
executable(
  'beamd-spidev',
  beamd_spidev_sources,
  dependencies: beamd_spidev_deps,
  install: true,
  install_dir: get_option('libexecdir') / 'beamd',
)

subdir('etc')
subdir('systemd')
subdir('packaging')
subdir('docs')
if get_option('tests')
  subdir('tests')
endif
