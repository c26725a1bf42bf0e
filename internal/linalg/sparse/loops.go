package sparse

import "github.com/carom-mc/carom/internal/linalg/dd"

// These are the inner loops of [Normal]. Each is a function of its own so that
// its slices stay in registers.

// scatter adds entry k of a vector to the running sum at places[k].
func scatter(hi, lo []float64, places []int32, addedHi, addedLo []float64) {
	lo, addedHi, addedLo = lo[:len(hi)], addedHi[:len(places)], addedLo[:len(places)]
	for k, p := range places {
		sum := dd.Sum{Hi: hi[p], Lo: lo[p]}.Add(dd.Sum{Hi: addedHi[k], Lo: addedLo[k]})
		hi[p], lo[p] = sum.Hi, sum.Lo
	}
}

// scatterMultiple is [scatter] for a multiple of a vector.
func scatterMultiple(hi, lo []float64, places []int32, addedHi, addedLo []float64, weight dd.Float) {
	lo, addedHi, addedLo = lo[:len(hi)], addedHi[:len(places)], addedLo[:len(places)]
	for k, p := range places {
		term := dd.Product(at(addedHi, addedLo, k), weight)
		sum := dd.Sum{Hi: hi[p], Lo: lo[p]}.Add(term)
		hi[p], lo[p] = sum.Hi, sum.Lo
	}
}

// scatterScaled adds a multiple of values[k] to the running sum at place[rows[k]].
func scatterScaled(hi, lo []float64, place, rows []int32, values []float64, weight dd.Float) {
	lo, values = lo[:len(hi)], values[:len(rows)]
	for k, row := range rows {
		term, p := dd.Scaled(weight, values[k]), place[row]
		sum := dd.Sum{Hi: hi[p], Lo: lo[p]}.Add(term)
		hi[p], lo[p] = sum.Hi, sum.Lo
	}
}

// addMultiple adds a multiple of entry k of a vector to x[rows[k]].
func addMultiple(x []dd.Sum, rows []int32, hi, lo []float64, weight dd.Float) {
	hi, lo = hi[:len(rows)], lo[:len(rows)]
	for k, row := range rows {
		term := dd.Product(at(hi, lo, k), weight)
		x[row] = x[row].Add(term)
	}
}

// gatherDot sums the products of entry k of a vector and x[rows[k]], which must
// be in normal form.
func gatherDot(x []dd.Sum, rows []int32, hi, lo []float64) dd.Float {
	hi, lo = hi[:len(rows)], lo[:len(rows)]
	var sum dd.Sum
	for k, row := range rows {
		sum = sum.Add(dd.Product(at(hi, lo, k), dd.Float(x[row])))
	}
	return sum.Total()
}
