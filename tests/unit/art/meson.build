unit_tests += {'art': [files('test_art.c'), [art_import_dep, zlib, threads]]}
