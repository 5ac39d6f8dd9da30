twinbench_library(
  PUBLIC storage_recording_excel storage_recording_hdf5 storage_recording_matlab storage_recording_python
         storage_recording_ros)
