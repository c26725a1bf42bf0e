// Package spreadsheet keeps a name in a CSV file from being run as a formula.
package spreadsheet

import "strings"

// Guard puts an apostrophe before text that a spreadsheet would evaluate.
func Guard(text string) string {
	if needsGuard(text) {
		return "'" + text
	}
	return text
}

// Restore undoes [Guard].
func Restore(cell string) string {
	if text, found := strings.CutPrefix(cell, "'"); found && needsGuard(text) {
		return text
	}
	return cell
}

// needsGuard looks past spaces, which an import may trim, and past apostrophes,
// so that text which only looks guarded is restored rightly too.
func needsGuard(text string) bool {
	text = strings.TrimLeft(text, "' ")
	return text != "" && strings.ContainsRune("=+-@\t\r\n", rune(text[0]))
}
