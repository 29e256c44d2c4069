mixtide_test(scene LAYER io)
