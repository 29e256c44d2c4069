mixtide_test(dsp LAYER dsp)
