package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// numbers is a list of figures in which JSON's null stands for NaN.
type numbers []float64

func (n numbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, x := range n {
		if i > 0 {
			text = append(text, ',')
		}
		switch {
		case math.IsNaN(x):
			text = append(text, "null"...)
		case math.IsInf(x, 0):
			// A script reads what overflows as infinite.
			text = fmt.Appendf(text, "%.0fe999", math.Copysign(1, x))
		default:
			text = strconv.AppendFloat(text, x, 'g', -1, 64)
		}
	}
	return append(text, ']'), nil
}

// toDigits rounds to significant digits. A page shows figures as it gets them.
func toDigits(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', min(digits, 17)-1, 64), 64)
	return rounded
}

// toScale rounds x to the place of the given significant digit of scale, but never to zero.
func toScale(x, scale float64, digits int) float64 {
	if !(scale > 0) || x == 0 || !isFinite(x+scale) {
		return toDigits(x, 6)
	}
	kept := int(math.Floor(math.Log10(math.Abs(x)))-math.Floor(math.Log10(scale))) + digits
	return toDigits(x, max(kept, 1))
}

// count writes a whole number with its thousands grouped.
func count[N int | int64 | float64](n N) string {
	return message.NewPrinter(language.English).Sprintf("%.0f", float64(n))
}

var signs = strings.NewReplacer("-", "−", "Inf", "∞")

// typeset formats figures with the signs that tables and charts use. It is not for names.
func typeset(format string, figures ...any) string {
	return signs.Replace(fmt.Sprintf(format, figures...))
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return count(n) + " " + noun + "s"
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// figure writes a number to four digits, or a large whole one in full.
func figure[T ~float64](f T) string {
	switch x := float64(f); {
	case !isFinite(x):
		return "–"
	case math.Abs(x) >= 1000 && math.Abs(x) < 1e12:
		return count(x)
	}
	return fmt.Sprintf("%.4g", float64(f))
}
