package table

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/lazy"
)

// decimalMark is what a table's unambiguous numbers use.
type decimalMark struct{ point, comma bool }

var (
	// Digits in groups of three. With a single mark, these could be decimals too.
	groupedByCommas = lazy.Regexp(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	groupedByPoints = lazy.Regexp(`^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`)

	typography = strings.NewReplacer("−", "-", "–", "-", "∞", "inf", "\u00a0", "", "\u202f", "")

	errNotNumber = errors.New("is not a number")
)

func findDecimalMark(rows []Row) (mark decimalMark) {
	shows := func(character string) bool {
		for _, row := range rows {
			for _, cell := range row.Cells {
				if len(cell) > 1 && strings.Contains(cell, character) && showsDecimalMark(cell, character) {
					return true
				}
			}
		}
		return false
	}
	return decimalMark{point: shows("."), comma: shows(",")}
}

func showsDecimalMark(cell, character string) bool {
	cell = withoutCurrency(typography.Replace(strings.TrimRight(cell, "% ")))
	grouped := groupedByPoints
	if character == "," {
		grouped = groupedByCommas
	}
	return !grouped().MatchString(cell) && !isText(cell)
}

// Number returns the value of a cell, which may be infinite but is never NaN.
// It understands decimal commas, grouped digits, 15%, $4 and 1/3.
func (t *Table) Number(i, j int) (float64, error) {
	text := t.Cell(i, j)
	if text == "" {
		return 0, t.Errorf(i, j, "a number is missing")
	}
	x, err := t.mark.parse(text)
	if err != nil {
		return 0, t.Errorf(i, j, "%.60q %w", text, err)
	}
	return x, nil
}

// IsText reports whether a cell holds something other than a number.
func (t *Table) IsText(i, j int) bool { return isText(t.Cell(i, j)) }

func isNumber(cell string) bool { return cell != "" && !isText(cell) }

func isText(cell string) bool {
	_, err := decimalMark{}.parse(cell)
	return cell != "" && errors.Is(err, errNotNumber)
}

func (m decimalMark) parse(text string) (float64, error) {
	if text == "0" { // most of a large matrix
		return 0, nil
	}
	if !m.comma {
		if x, err := parseFloat(text); err == nil {
			return x, nil
		}
	}
	text = withoutCurrency(typography.Replace(text))
	if share, ok := strings.CutSuffix(text, "%"); ok {
		// Moving the exponent keeps 7% exactly equal to 0.07.
		plain, err := m.withPoint(strings.TrimSpace(share))
		if err != nil {
			return 0, err
		}
		return parseFloat(plain + "e-2")
	}
	if above, below, ok := strings.Cut(text, "/"); ok {
		numerator, err1 := strconv.Atoi(above)
		denominator, err2 := strconv.Atoi(below)
		if err1 != nil || err2 != nil || denominator <= 0 {
			return 0, errNotNumber
		}
		return float64(numerator) / float64(denominator), nil
	}
	plain, err := m.withPoint(text)
	if err != nil {
		return 0, err
	}
	return parseFloat(plain)
}

// withoutCurrency removes the symbol that a spreadsheet saves with a price.
func withoutCurrency(text string) string {
	amount := strings.TrimPrefix(text, "-")
	sign := text[:len(text)-len(amount)]
	return sign + strings.Trim(amount, "$€£¥ ")
}

// withPoint rewrites a number with a decimal point and no grouping.
func (m decimalMark) withPoint(text string) (string, error) {
	points, commas := strings.Count(text, "."), strings.Count(text, ",")
	lone := points+commas == 1
	couldGroup := !lone || len(text) >= 5 && strings.IndexAny(text, ".,") == len(text)-4
	switch {
	case commas > 0 && couldGroup && groupedByCommas().MatchString(text):
		if lone && m.point == m.comma {
			return "", ambiguous(text)
		}
		if !lone || m.point {
			return strings.ReplaceAll(text, ",", ""), nil
		}
	case points > 0 && couldGroup && groupedByPoints().MatchString(text):
		if lone && m.comma {
			return "", ambiguous(text)
		}
		if !lone {
			text = strings.ReplaceAll(text, ".", "")
		}
	}
	return strings.Replace(text, ",", ".", 1), nil
}

func ambiguous(text string) error {
	whole, rest := text[:len(text)-4], text[len(text)-3:]
	return fmt.Errorf("could mean %[1]s%[2]s or %[1]s.%[2]s0; write it as one of these", whole, rest)
}

func parseFloat(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) {
		return 0, errNotNumber
	}
	return x, nil
}
