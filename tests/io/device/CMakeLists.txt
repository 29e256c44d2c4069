mixtide_test(device LAYER io SERIAL)
