mixtide_test(files LAYER io)
