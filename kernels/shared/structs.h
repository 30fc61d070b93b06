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

// Where perturbed pixels are in the lists that a launch resumes from and pauses into.
typedef struct {
  int resumed, resumed_front;  // How many there are in all, and before the gap.
  int resumed_gap;
  int last_place;  // In the list of paused pixels.
  // As Launch::unfinished_before, for unfinished[1], which counts those at the back.
  u32 back_before;
} Lists;

// A SkipNode with its QuadraticSkip, of src/fractal/skip/skip_tree.h.
typedef struct {
  Links links;
  Complex z;
  int z_exponent, quiet_limit;
  Complex a, b;
  Complex ac, ad;  // For a w in units of its limit, and with the exponent of a.
  int a_exponent, b_exponent, start, orbit_end;
} QuadraticNode;

// A SkipNode with its ScaledSkip.
typedef struct {
  Links links;
  Complex z;
  int z_exponent, quiet_limit;
  int phase, start, unfolded_w_limit, unfolded_dc_limit;
  int a_exponent, b_exponent, first_value, orbit_end;
  Matrix a, b;
  real4 along_x, along_y, along_xx, along_yy;
} GeneralNode;

// Where a phase's orbit of 0 is: its first node, and its first and last steps.
typedef struct {
  int node, start, end;
} Root;

// A reference value whose parts each have an exponent.
typedef struct {
  Number x, y;
  int x_exponent, y_exponent;
} WideParts;
