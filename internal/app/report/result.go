package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/carom-mc/carom/internal/fileio/input"
)

// savedResult is the --json output of a command, as far as its page needs it.
type savedResult interface{ describe(p *Page) }

// label is a name that is saved as a string or a number.
type label string

func (l *label) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*string)(l)) != nil {
		*l = label(text)
	}
	return nil
}

// kinds tells the commands apart by a key that only one of them prints.
var kinds = []struct {
	key, name string
	blank     func() savedResult
}{
	{"log_interval", "Volume", func() savedResult { return new(savedVolume) }},
	{"t_mix", "Mixing of a chain", func() savedResult { return new(savedMixing) }},
	{"standings", "Selection", func() savedResult { return new(savedSelection) }},
	{"run_values", "Annealing", func() savedResult { return new(savedAnnealing) }},
}

// OfResult makes the page of what volume, mixing, anneal or select printed with --json.
func OfResult(title string, r io.Reader) (*Page, error) {
	text, err := io.ReadAll(input.Text(r))
	if err != nil {
		return nil, err
	}
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(text, &keys); err != nil {
		return nil, fmt.Errorf("not one JSON object, as --json prints: %w", err)
	}
	for _, kind := range kinds {
		if keys[kind.key] == nil {
			continue
		}
		saved, page := kind.blank(), &Page{Kind: kind.name, Title: title}
		if err := json.Unmarshal(text, saved); err != nil {
			return nil, err
		}
		saved.describe(page)
		return page, nil
	}
	return nil, errors.New("not the --json output of volume, mixing, anneal or select; for a sample, give the file of draws")
}
