mixtide_test(engine LAYER io LIBRARIES rapidcheck)
