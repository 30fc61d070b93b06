// The structs that the host fills and the kernels read. This file is both OpenCL C and C++.
// numbers.cl defines its types for the kernels, and src/engine/opencl/kernel_structs.h includes it
// once for each type of number.

// The ReturnMap of src/fractal/skip/return_map.h.
typedef struct {
  Complex centre, gain;  // The gain is for a dc in the units of point_of().
  Complex bends[4];
  Complex inverse_scale;
  real cycle_tolerance, escape_size;
  int inverse_exponent;
  int period;  // 0 if there is no map.
} PeriodMap;

// The parameters of one launch on one tile. Most are those of Job, in src/fractal/job.h.
typedef struct {
  Complex centre, across, down, c, dc_axis;
  Complex c_tangents[2];  // The derivatives of c by the pixel's column and row.
  Complex down_over_across;
  PeriodMap map;
  i64 limit;
  i64 done;  // The sum of the budgets of the earlier launches on this tile.
  real first_x, first_y, cycle_tolerance;
  int pattern, stripes, finds_period;
  int left, top, right, bottom;
  int columns, rows;  // The number of samples: the tile's size divided by its stride.
  int level;
  int frame_width;
  int budget;  // The steps that each pixel may make before it pauses until the next launch.
  int julia, shortcuts, hands_off;
  int exponent, dc_exponent, first_node;
  u32 unfinished_before;  // The kernel raises *unfinished above this if any pixel pauses.
} Launch;

// A SkipNode with its QuadraticSkip, of src/fractal/skip/skip_tree.h.
typedef struct {
  Links links;
  Complex z, a, b;
  Complex c, d;  // For a w in units of its limit.
  int z_exponent, a_exponent, b_exponent;
  int start, orbit_end;
} QuadraticNode;

// A SkipNode with its ScaledSkip.
typedef struct {
  Matrix a, along_x, along_y, b;
  Links links;
  Complex z;
  int z_exponent, a_exponent, b_exponent, bend_exponent;
  int start, orbit_end, phase, first_value;
} GeneralNode;

// A reference value whose parts each have an exponent.
typedef struct {
  Number x, y;
  int x_exponent, y_exponent;
} WideParts;
