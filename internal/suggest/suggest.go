// Package suggest puts names into messages: those that a user may have meant, or a few of many.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	maxMatches = 3
	// maxLength keeps the quadratic edit distance away from text that is no name.
	maxLength = 200
	// minPart is the shortest text that counts as a match by being part of a name.
	minPart = 3
)

// Nearest returns up to three of the known names that resemble name, best
// first. Letter case is ignored.
func Nearest(name string, known []string) []string {
	type match struct {
		name     string
		distance int
	}
	var matches []match
	typed := strings.ToLower(name)
	for _, candidate := range known {
		if max(len(name), len(candidate)) > maxLength {
			continue
		}
		folded := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(typed, folded)
		if distance <= 1+utf8.RuneCountInString(typed)/3 || isPart(typed, folded) || isPart(folded, typed) {
			matches = append(matches, match{candidate, distance})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.distance, b.distance) })
	var nearest []string
	for _, m := range matches[:min(len(matches), maxMatches)] {
		nearest = append(nearest, m.name)
	}
	return nearest
}

func isPart(part, whole string) bool {
	return len(part) >= minPart && strings.Contains(whole, part)
}

// Hint returns the end of a message about an unknown name, such as
// `; did you mean "PFK" or "PGK"?`. It is empty where nothing is near.
func Hint(name string, known []string) string {
	nearest := Nearest(name, known)
	if len(nearest) == 0 {
		return ""
	}
	for i, match := range nearest {
		nearest[i] = fmt.Sprintf("%q", match)
	}
	return "; did you mean " + strings.Join(nearest, " or ") + "?"
}

// Some lists the names or, if there are more than most, the first few and a count of the rest.
func Some(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
}
