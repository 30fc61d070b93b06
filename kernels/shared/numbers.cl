// The numbers that the kernels iterate. The host defines the capitalised switches first; see
// src/engine/opencl/program_source.cpp.
//
// real     the machine's float or double, for sizes and thresholds
// Number   a real; or, if PAIRED, the sum of two floats, of which the second is the first one's
//          rounding error. Such a pair has about 46 bits, for devices that have no doubles.
// Complex  two Numbers, and a Matrix is two rows of those
//
// Negating these, doubling them and multiplying them by a power of two are right for pairs too. All
// other arithmetic must go through the functions and macros here. Literals are integers or floats,
// because a device without doubles may reject a double literal.

#if DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 real2;
typedef double4 real4;
typedef double16 real16;
typedef long16 Mask;  // The result of comparing two real16.
#else
typedef float real;
typedef float2 real2;
typedef float4 real4;
typedef float16 real16;
typedef int16 Mask;
#endif

// On a device with no fused multiply-add instruction, fma() is emulated at many times the cost.
#if HAS_FMA
#define MULTIPLY_ADD(a, b, c) fma(a, b, c)
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

// In the macros, `type` is Number, or Number16 for the 16 pixels that a CPU iterates together.
// NUMBER() makes one from a real, SPREAD() makes one from a Number, and ROUNDED() gives a real back.
#if !PAIRED

typedef real Number;
typedef real16 Number16;
typedef real2 Complex;
typedef real4 Matrix;
#define NUMBER(type, value) ((type)(value))
#define SPREAD(type, number) ((type)(number))
#define ROUNDED(a) (a)
#define SUM(type, a, b) ((a) + (b))
#define DIFFERENCE(type, a, b) ((a) - (b))
#define PRODUCT(type, a, b) ((a) * (b))
#define PRODUCT_PLUS(type, a, b, c) MULTIPLY_ADD(a, b, c)
#define TWICE(type, a) ((a) * (type)(2))
#define NEGATED(type, a) (-(a))
#define ABSOLUTE(type, a) fabs(a)
#define CHOSEN(type, first, a, b) ((first) ? (a) : (b))

#else

// A fused product and sum would round differently from what the error terms assume.
#pragma OPENCL FP_CONTRACT OFF

typedef float2 Number;
typedef struct {
  float16 s0, s1;
} Number16;
typedef float4 Complex;
typedef float8 Matrix;

// The exact rounding error of p = a b. Without fma(), it takes Dekker's products of half-numbers.
#if HAS_FMA
#define PRODUCT_ERROR(Float, Int, a, b, p) fma(a, b, -p)
#else
#define HALF(Float, Int, a) as_##Float((as_##Int(a) + 0x800) & ~0xfff)
#define ERROR_OF_HALVES(a, a_half, b, b_half, p) \
  ((((a_half * b_half - p) + a_half * (b - b_half)) + (a - a_half) * b_half) + (a - a_half) * (b - b_half))
#define PRODUCT_ERROR(Float, Int, a, b, p) ERROR_OF_HALVES(a, HALF(Float, Int, a), b, HALF(Float, Int, b), p)
#endif

// The sum is Knuth's two-sum of the leading parts.
#define DEFINE_PAIR(type, Float, Int)                                                                  \
  MS_FUNCTION type type##_of(Float leading, Float rest) {                                              \
    type pair;                                                                                         \
    pair.s0 = leading;                                                                                 \
    pair.s1 = rest;                                                                                    \
    return pair;                                                                                       \
  }                                                                                                    \
  MS_FUNCTION type type##_sum(type a, type b) {                                                        \
    const Float sum = a.s0 + b.s0;                                                                     \
    const Float from_b = sum - a.s0;                                                                   \
    const Float error = ((a.s0 - (sum - from_b)) + (b.s0 - from_b)) + (a.s1 + b.s1);                   \
    const Float leading = sum + error;                                                                 \
    return type##_of(leading, error - (leading - sum));                                                \
  }                                                                                                    \
  MS_FUNCTION type type##_product(type a, type b) {                                                    \
    const Float product = a.s0 * b.s0;                                                                 \
    const Float error = PRODUCT_ERROR(Float, Int, a.s0, b.s0, product);                                \
    return type##_of(product, MULTIPLY_ADD(a.s0, b.s1, MULTIPLY_ADD(a.s1, b.s0, error)));              \
  }                                                                                                    \
  MS_FUNCTION type type##_twice(type a) { return type##_of(a.s0 + a.s0, a.s1 + a.s1); }                \
  MS_FUNCTION type type##_negated(type a) { return type##_of(-a.s0, -a.s1); }                          \
  MS_FUNCTION type type##_absolute(type a) { return type##_of(fabs(a.s0), a.s0 < 0 ? -a.s1 : a.s1); }  \
  MS_FUNCTION type type##_chosen(Int first, type a, type b) { return type##_of(first ? a.s0 : b.s0, first ? a.s1 : b.s1); }
DEFINE_PAIR(Number, float, int)
#if LANES == 16
DEFINE_PAIR(Number16, float16, int16)
#endif

#define NUMBER(type, value) type##_of(value, 0.0f)
#define SPREAD(type, number) type##_of((number).s0, (number).s1)
#define ROUNDED(a) (a).s0
#define SUM(type, a, b) type##_sum(a, b)
#define DIFFERENCE(type, a, b) type##_sum(a, type##_negated(b))
#define PRODUCT(type, a, b) type##_product(a, b)
#define PRODUCT_PLUS(type, a, b, c) type##_sum(type##_product(a, b), c)
#define TWICE(type, a) type##_twice(a)
#define NEGATED(type, a) type##_negated(a)
#define ABSOLUTE(type, a) type##_absolute(a)
#define CHOSEN(type, first, a, b) type##_chosen(first, a, b)

#endif

// These are the halves of a vector, so they also give the rows of a Matrix.
#define RE(z) (z).lo
#define IM(z) (z).hi
#define COMPLEX_ZERO ((Complex)(0))
#define COMPLEX_ONE ((Complex)(NUMBER(Number, 1), NUMBER(Number, 0)))

MS_FUNCTION real2 rounded(Complex z) { return (real2)(ROUNDED(RE(z)), ROUNDED(IM(z))); }
MS_FUNCTION real larger_part(Complex z) { return fmax(fabs(rounded(z).x), fabs(rounded(z).y)); }
MS_FUNCTION real sum_of_parts(Complex z) { return fabs(rounded(z).x) + fabs(rounded(z).y); }

MS_FUNCTION Complex plus(Complex a, Complex b) { return (Complex)(SUM(Number, RE(a), RE(b)), SUM(Number, IM(a), IM(b))); }

MS_FUNCTION Complex times(Complex a, Complex b) {
  return (Complex)(PRODUCT_PLUS(Number, RE(a), RE(b), PRODUCT(Number, -IM(a), IM(b))),
                   PRODUCT_PLUS(Number, RE(a), IM(b), PRODUCT(Number, IM(a), RE(b))));
}

MS_FUNCTION Complex times_plus(Complex a, Complex b, Complex c) {
  return (Complex)(PRODUCT_PLUS(Number, RE(a), RE(b), PRODUCT_PLUS(Number, -IM(a), IM(b), RE(c))),
                   PRODUCT_PLUS(Number, RE(a), IM(b), PRODUCT_PLUS(Number, IM(a), RE(b), IM(c))));
}

// The four integers at the head of a skip tree's node, which one load fetches.
typedef int4 Links;
#define W_LIMIT(links) (links).x
#define DC_LIMIT(links) (links).y
#define LENGTH(links) (links).z
#define NEXT(links) (links).w
