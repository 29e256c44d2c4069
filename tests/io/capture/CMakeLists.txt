mixtide_test(capture LAYER io)
