mixtide_test(core LAYER core)
