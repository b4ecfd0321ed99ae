glassbox_test(core)
