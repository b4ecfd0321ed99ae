glassbox_test(scenes glassbox)
