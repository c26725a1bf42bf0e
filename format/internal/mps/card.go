package mps

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// card is a line of data in the six fields of the format: a code, a name, and
// two pairs of a name and a number.
type card struct {
	code, name string
	pairs      [2]pair
}

type pair struct{ name, number string }

// fixedFields are the columns of the fixed format, counted from 0.
var fixedFields = [6][2]int{{1, 3}, {4, 12}, {14, 22}, {24, 36}, {39, 47}, {49, 61}}

// fixedCard reads a line by its columns, if nothing stands between the fields.
func fixedCard(line string) (card, bool) {
	var fields [6]string
	end := 0
	for k, span := range fixedFields {
		from, to := min(span[0], len(line)), min(span[1], len(line))
		if strings.Trim(line[end:from], " ") != "" {
			return card{}, false
		}
		if (k == 2 || k == 4) && strings.HasPrefix(line[from:], "$") {
			end = len(line)
			break
		}
		fields[k], end = strings.TrimSpace(line[from:to]), to
	}
	// Columns from 73 on numbered the punched cards.
	fits := strings.TrimSpace(line[end:max(end, min(len(line), 72))]) == ""
	return card{fields[0], fields[1], [2]pair{{fields[2], fields[3]}, {fields[4], fields[5]}}}, fits
}

// freeCard reads a line by its words. The name of a vector may be left out.
func (p *parser) freeCard(line string) (c card, ok bool) {
	words := strings.Fields(line)
	if at := slices.IndexFunc(words, p.startsComment); at >= 2 {
		words = words[:at]
	}
	if p.section == rows || p.section == bounds {
		c.code, words = words[0], words[1:]
	}
	hasName := true
	switch p.section {
	case rhs, ranges:
		hasName = len(words)%2 == 1
	case bounds:
		hasName = len(words) > 2 || len(words) == 2 && !takesValue(c.code) && p.isColumn(words[1])
	}
	if hasName && len(words) > 0 {
		c.name, words = words[0], words[1:]
	}
	var fields [4]string
	copy(fields[:], words)
	c.pairs = [2]pair{{fields[0], fields[1]}, {fields[2], fields[3]}}
	return c, len(words) <= len(fields)
}

func (p *parser) startsComment(word string) bool {
	if word[0] != '$' {
		return false
	}
	_, isRow := p.rowOf[word]
	return !isRow && !p.isColumn(word)
}

func (p *parser) isColumn(name string) bool {
	_, ok := p.Find(name)
	return ok
}

func takesValue(code string) bool {
	return !slices.Contains([]string{"FR", "MI", "PL", "BV"}, strings.ToUpper(code))
}

// parseNumber also takes Fortran's exponent, as in 1.5D3.
func parseNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		x, err = strconv.ParseFloat(strings.Replace(strings.ToUpper(text), "D", "E", 1), 64)
	}
	return x, err == nil && !math.IsNaN(x)
}
