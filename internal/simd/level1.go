package simd

import "math"

// In each of these, a kernel takes the head of the vectors and says how long
// that was. The loop that finishes the job is also the portable twin.

// Dot64 returns the sum of x[i]·y[i] over the indices of x.
func Dot64(x, y []float64) float64 {
	y = y[:len(x)]
	sum, done := dot64Head(x, y)
	for i := done; i < len(x); i++ {
		sum += x[i] * y[i]
	}
	return sum
}

// Distance64 returns the sum of |x[i] − y[i]| over the indices of x.
func Distance64(x, y []float64) float64 {
	y = y[:len(x)]
	sum, done := distance64Head(x, y)
	for i := done; i < len(x); i++ {
		sum += math.Abs(x[i] - y[i])
	}
	return sum
}

// AddScaled64 adds alpha·x[i] to y[i] over the indices of x.
func AddScaled64(y []float64, alpha float64, x []float64) {
	y = y[:len(x)]
	for i := addScaled64Head(y, alpha, x); i < len(x); i++ {
		y[i] += alpha * x[i]
	}
}

// Fold64 replaces each x[i] by |x[i] − centre|.
func Fold64(x []float64, centre float64) {
	for i := fold64Head(x, centre); i < len(x); i++ {
		x[i] = math.Abs(x[i] - centre)
	}
}

// Range64 returns the least and the greatest of one or more values.
func Range64(x []float64) (low, high float64) {
	low, high, done := range64Head(x)
	for _, v := range x[done:] {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	return low, high
}
