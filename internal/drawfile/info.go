package drawfile

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/carom-mc/carom/internal/fileio/nullable"
	"github.com/carom-mc/carom/polytope"
)

// Info is what a run knows about itself besides its draws.
type Info struct {
	Converged bool `json:"converged"`
	// Reason says why the run has not converged.
	Reason string `json:"reason,omitempty"`
	Seed   uint64 `json:"seed"`
	Walk   string `json:"walk,omitempty"`
	Model  string `json:"model,omitempty"`
	// Target describes the law that was sampled, and is empty for the uniform one.
	Target    string `json:"target,omitempty"`
	Dimension int    `json:"dimension"`
	// MinESS and MaxRHat are those of the whole run, of which the file may hold a part.
	MinESS  float64 `json:"-"`
	MaxRHat float64 `json:"-"`
	// Lower and Upper hold the bounds of every variable, or are empty.
	Lower []float64 `json:"-"`
	Upper []float64 `json:"-"`
	// Notes say how the model was read, edited and reduced.
	Notes       []string             `json:"notes,omitempty"`
	Description polytope.Description `json:"description,omitzero"`
}

// storedInfo is the JSON form of Info, in which null stands for a figure that
// is infinite or undefined.
type storedInfo struct {
	Info
	Chains  int              `json:"chains"`
	MinESS  nullable.Float   `json:"min_ess"`
	MaxRHat nullable.Float   `json:"max_rhat"`
	Lower   []nullable.Float `json:"lower,omitempty"`
	Upper   []nullable.Float `json:"upper,omitempty"`
}

func encodeInfo(info Info, chains int) (string, error) {
	stored := storedInfo{Info: info, Chains: chains, MinESS: nullable.Float(info.MinESS), MaxRHat: nullable.Float(info.MaxRHat)}
	for j := range info.Lower {
		stored.Lower = append(stored.Lower, nullable.Float(info.Lower[j]))
		stored.Upper = append(stored.Upper, nullable.Float(info.Upper[j]))
	}
	text, err := json.Marshal(stored)
	return string(text), err
}

// DecodeInfo reads the JSON that a file of so many variables holds.
func DecodeInfo(text string, variables int) (info *Info, chains int, err error) {
	undefined := nullable.Float(math.NaN())
	stored := storedInfo{MinESS: undefined, MaxRHat: undefined}
	if err := json.Unmarshal([]byte(text), &stored); err != nil {
		return nil, 0, fmt.Errorf("the description of the run is damaged: %w", err)
	}
	info = &stored.Info
	info.MinESS, info.MaxRHat = float64(stored.MinESS), float64(stored.MaxRHat)
	// A program that picks out some columns may keep the metadata of all.
	if len(stored.Lower) == variables && len(stored.Upper) == variables {
		for j := range variables {
			info.Lower = append(info.Lower, stored.Lower[j].Or(math.Inf(-1)))
			info.Upper = append(info.Upper, stored.Upper[j].Or(math.Inf(1)))
		}
	}
	return info, stored.Chains, nil
}
