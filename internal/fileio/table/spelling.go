package table

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Spelling is the same for names that look the same.
func Spelling(name string) string {
	return strings.ReplaceAll(norm.NFC.String(name), "\u00a0", " ")
}
