mixtide_test(endurance LAYER io)
