package decimal_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/carom-mc/carom/internal/drawfile/decimal"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/internal/testing/testkit"
)

func awkwardValues() []float64 {
	values := []float64{0, -1.5, math.NaN(), math.Inf(1), math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64}
	r := random.New(1)
	for range 50_000 * testkit.Length() {
		// Few bits give ties, and few digits give trailing zeros.
		short := float64(r.Int64N(int64(math.Pow10(1+r.IntN(17))))) / math.Pow10(r.IntN(23))
		values = append(values, math.Ldexp(1+r.Float64(), r.IntN(110)-50), math.Ldexp(float64(r.Uint64()>>r.IntN(64)), -r.IntN(80)),
			short, math.Nextafter(short, 0), math.Nextafter(short, math.MaxFloat64))
	}
	return values
}

func TestFormatAgreesWithStrconv(t *testing.T) {
	values := awkwardValues()
	fastest := make([]decimal.Text, len(values))
	decimal.Format(fastest, values)
	testkit.EachKernel(t, func(t *testing.T) {
		texts := make([]decimal.Text, len(values))
		decimal.Format(texts, values)
		for i, x := range values {
			got := string(texts[i].Bytes[:texts[i].Length])
			if got != strconv.FormatFloat(x, 'g', -1, 64) && (x < 1 || x >= 1e15 || got != strconv.FormatFloat(x, 'f', -1, 64)) {
				t.Fatalf("%v (%b) is written as %s", x, x, got)
			}
			if other := string(fastest[i].Bytes[:fastest[i].Length]); got != other {
				t.Fatalf("one kernel writes %s and another %s", got, other)
			}
		}
	})
}

func BenchmarkFormat(b *testing.B) {
	r := random.New(2)
	values, texts := make([]float64, 1<<14), make([]decimal.Text, 1<<14)
	for i := range values {
		values[i] = r.ExpFloat64() * math.Pow10(i%7-4)
	}
	run := func(name string, format func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				format()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(values)), "ns/value")
		})
	}
	for _, level := range simd.Supported() {
		restore := simd.Use(level)
		run(string(level), func() { decimal.Format(texts, values) })
		restore()
	}
	run("strconv", func() {
		for i, x := range values {
			strconv.AppendFloat(texts[i].Bytes[:0], x, 'g', -1, 64)
		}
	})
}
