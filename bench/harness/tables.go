//go:build unix

package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"regexp"
)

// Table is a part of a benchmark that can be run by itself.
type Table struct {
	Name  string
	Print func() error
}

// PrintTables prints, in order, the tables whose names a flag's pattern picks.
func PrintTables(pattern string, tables []Table) error {
	for _, table := range tables {
		if Picked(pattern, table.Name) {
			if err := table.Print(); errors.Is(err, fs.ErrNotExist) {
				log.Printf("%s is left out: %v", table.Name, err)
			} else if err != nil {
				return fmt.Errorf("%s: %w", table.Name, err)
			}
		}
	}
	return nil
}

// Picked reports whether a flag's regular expression matches a name. A bad one ends the program.
func Picked(pattern, name string) bool {
	matched, err := regexp.MatchString(pattern, name)
	if err != nil {
		log.Fatal(err)
	}
	return matched
}
