// Package nullable writes figures that JSON and CSV have no number for.
package nullable

import (
	"encoding/json"
	"math"
	"strconv"
)

// Float is a figure that may be undefined or infinite. JSON shows either as null,
// which is read back as NaN.
type Float float64

// Finite reports whether f is neither undefined nor infinite.
func (f Float) Finite() bool { return math.Abs(float64(f)) <= math.MaxFloat64 }

// Or returns f if it is finite, and otherwise the figure that null stands for.
func (f Float) Or(missing float64) float64 {
	if !f.Finite() {
		return missing
	}
	return float64(f)
}

// Cell gives the figure for a CSV file, where an undefined one is empty.
func (f Float) Cell() string {
	if math.IsNaN(float64(f)) {
		return ""
	}
	return strconv.FormatFloat(float64(f), 'g', -1, 64)
}

// MarshalJSON implements [json.Marshaler].
func (f Float) MarshalJSON() ([]byte, error) {
	if !f.Finite() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (f *Float) UnmarshalJSON(text []byte) error {
	*f = Float(math.NaN()) // which a null leaves as it is
	return json.Unmarshal(text, (*float64)(f))
}
