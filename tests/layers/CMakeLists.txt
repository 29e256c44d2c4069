mixtide_test(layers LAYER dsp)
