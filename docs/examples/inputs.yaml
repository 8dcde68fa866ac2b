inputs:
  - input_name: image
    shape: 8x1x28x28xf32
    compile_shape: ?x1x28x28xf32
    data: {random: {uniform: {min: 0, max: 1}}}
