package report

import (
	"errors"
	"io"

	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fileio/input"
)

// OfResult makes the page of what volume, mixing, anneal or select printed with --json.
func OfResult(title string, r io.Reader) (*Page, error) {
	text, err := io.ReadAll(input.Text(r))
	if err != nil {
		return nil, err
	}
	saved, err := result.Decode(text, new(result.Volume), new(result.Mixing), new(result.Coupling), new(result.Selection), new(result.Annealing), new(result.Batch))
	if errors.Is(err, result.ErrOtherKind) {
		return nil, errors.New("not the --json output of volume, mixing, anneal or select; for a sample, give the file of draws")
	} else if err != nil {
		return nil, err
	}
	page := &Page{Title: title}
	switch saved := saved.(type) {
	case *result.Batch:
		page = OfScreen(title, saved)
	case *result.Volume:
		savedVolume{saved}.describe(page)
	case *result.Mixing:
		savedMixing{saved}.describe(page)
	case *result.Coupling:
		savedMixing{&result.Mixing{MixingTime: saved.MixingTime}}.describe(page)
		page.facts = append(page.facts, fact{"Variables", count(saved.Variables), "too many states to write down"})
	case *result.Selection:
		savedSelection{saved}.describe(page)
	case *result.Annealing:
		savedAnnealing{saved}.describe(page)
	}
	return page, nil
}
