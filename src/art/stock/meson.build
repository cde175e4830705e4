# The cat is not ours to ship, so the build takes it from the nyancat program or from its source.
if get_option('nyancat_source') != ''
  cat_inputs = files(meson.project_source_root() / get_option('nyancat_source'))
else
  nyancat = find_program('nyancat', '/usr/games/nyancat', native: true, required: false)
  if not nyancat.found()
    error(
      'The cat\'s frames come from the nyancat program. Install it (sudo apt install nyancat),',
      'or configure with -Dnyancat_source=/path/to/animation.c',
    )
  endif
  cat_inputs = []
  foreach terminal : ['xterm', 'vt220']
    cat_inputs += custom_target(
      output: 'cat.' + terminal,
      command: [nyancat, '-n -s -e -f 12 -r 0 -R 64 -c 0 -C 64'.split()],
      env: {'TERM': terminal},
      capture: true,
    )
  endforeach
endif

add_languages('c', native: true)
generate_stock_rom = executable(
  'generate',
  'generate.c',
  '../c_source.c',
  '../scanner.c',
  '../../base/problem.c',
  '../../base/text.c',
  # A cross build gives the project's arguments to the other compiler only.
  c_args: '-D_GNU_SOURCE',
  include_directories: src_include,
  native: true,
)

stock_rom = custom_target(
  input: cat_inputs,
  output: 'stock_rom.c',
  command: [generate_stock_rom, '@INPUT@'],
  capture: true,
)
