package polytope

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
)

// Entry is the coefficient of one variable in one row.
type Entry struct {
	// Row is the row's name, or its number from 1 if it has none.
	Row      string  `json:"row"`
	Variable string  `json:"variable"`
	Value    float64 `json:"value"`
}

// String gives the entry as in "1e-17 of x in row r".
func (e Entry) String() string {
	return fmt.Sprintf("%.3g of %s in row %s", e.Value, e.Variable, e.Row)
}

func (s *System) entries(places []linprog.Entry) (entries []Entry) {
	for _, place := range places {
		entry := Entry{Row: s.rowName(place.Row), Variable: s.variableName(place.Column)}
		for _, term := range s.Rows[place.Row].Terms {
			if term.Variable == place.Column {
				entry.Value += term.Coefficient
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

// without returns a system that lacks some entries, and shares all else with s.
func (s *System) without(places []linprog.Entry) *System {
	less := *s
	less.Rows = slices.Clone(s.Rows)
	for _, place := range places {
		row := &less.Rows[place.Row]
		row.Terms = slices.DeleteFunc(slices.Clone(row.Terms), func(t Term) bool { return t.Variable == place.Column })
	}
	return &less
}

// suspects keeps the entries that may be the author's mistakes, which those of a
// density or of an exact fraction are not.
func (s *System) suspects(places []linprog.Entry) []linprog.Entry {
	return slices.DeleteFunc(places, func(e linprog.Entry) bool {
		return e.Row >= len(s.Rows) || s.Rows[e.Row].Exact[e.Column] != nil
	})
}

// NotesWithRoundOff returns the system's notes, and one on any coefficients that are
// dropped as round-off. It suits results that bring no notes of their own, such as an optimum.
func (s *System) NotesWithRoundOff() []string {
	if s.Validate() != nil {
		return s.Notes
	}
	return slices.Concat(s.Notes, s.cleaned().notes(nil))
}

// withoutRoundOff returns the system as every method takes it.
func (s *System) withoutRoundOff() *System { return s.cleaned().system }

func (s *System) cleaned() *standard {
	p := s.equations(s.Rows)
	p.dropRoundOff()
	return p
}

// dropRoundOff takes the entries that are only round-off out of both forms of the system.
func (p *standard) dropRoundOff() {
	if p.system.KeepRoundOff {
		return
	}
	if places := p.system.suspects(p.RoundOff(len(p.system.Variables))); len(places) > 0 {
		p.dropped = p.system.entries(places)
		p.system, p.A = p.system.without(places), linprog.Without(p.A, places)
	}
}

// blameStrays finds out whether entries that are far below their neighbours decide the
// dimension, which is −1 for an empty body, by reducing the system without them. It
// returns a note that names those that do, or "".
func (p *standard) blameStrays(ctx context.Context, region *linprog.Region) (string, error) {
	const triedSingly = 8
	dimension := -1
	if region != nil {
		dimension = region.Dimension()
		// In a dense matrix, small entries are to be expected and are too many to matter.
		if _, dense := region.Core.(*gaussian.Dense); dense {
			return "", nil
		}
	}
	s := p.system
	strays := s.suspects(s.equations(s.Rows).Strays(len(s.Variables)))
	if len(strays) == 0 {
		return "", nil
	}
	other, known := p.dimensionWithout(ctx, strays)
	if !known || other == dimension {
		return "", ctx.Err()
	}
	if 1 < len(strays) && len(strays) <= triedSingly {
		deciding := slices.DeleteFunc(slices.Clone(strays), func(e linprog.Entry) bool {
			one, known := p.dimensionWithout(ctx, []linprog.Entry{e})
			return known && one == dimension
		})
		if same, known := p.dimensionWithout(ctx, deciding); known && same == other {
			strays = deciding
		}
	}
	outcome := fmt.Sprintf("have dimension %d", other)
	if other < 0 {
		outcome = "be empty"
	}
	return fmt.Sprintf("the body would %s without these entries, which are far below their neighbours: %s",
		outcome, list(s.entries(strays), Entry.String)), ctx.Err()
}

func (p *standard) dimensionWithout(ctx context.Context, places []linprog.Entry) (dimension int, known bool) {
	less := p.system.without(places)
	less.KeepRoundOff = true
	other := less.standardize(less.Rows)
	other.Threads = p.Threads
	region, err := other.Reduce(ctx)
	if err != nil {
		return -1, errors.Is(err, linprog.ErrEmpty)
	}
	return region.Dimension(), true
}

// notes tell the user what was decided numerically.
func (p *standard) notes(region *linprog.Region) (notes []string) {
	if len(p.dropped) > 0 {
		notes = append(notes, "dropped as round-off: "+list(p.dropped, Entry.String))
	}
	if p.strays != "" {
		notes = append(notes, p.strays)
	}
	if thin := p.thin(region); thin != "" {
		notes = append(notes, "numerically pinned, with too little room to resolve: "+thin)
	}
	return notes
}

// thin names the variables and rows that are fixed though they may have a little room.
func (p *standard) thin(region *linprog.Region) string {
	if region == nil {
		return ""
	}
	return list(region.Thin, func(j int) string {
		if j >= len(p.system.Variables) {
			return "row " + p.limit(j, false).Name
		}
		return p.system.variableName(j)
	})
}
