find_package(SPIRV-Tools REQUIRED)
glassbox_test(spirv glassbox_spirv glassbox_gpu SPIRV-Tools-static)
set_target_properties(test_spirv PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
