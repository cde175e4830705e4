unit_tests += {'capture-recovery': [files('recovery.c'), [capture_dep]]}
