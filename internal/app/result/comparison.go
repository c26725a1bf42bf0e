package result

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/polytope"
)

// Comparison says what differs between two runs.
type Comparison struct {
	Shared      int         `json:"shared"`
	Tested      int         `json:"tested"`
	Discoveries int         `json:"discoveries"`
	Converged   bool        `json:"converged"`
	FDR         float64     `json:"fdr"`
	MinEffect   Number      `json:"min_effect"`
	Per         string      `json:"per,omitempty"`
	A           ComparedRun `json:"a"`
	B           ComparedRun `json:"b"`
	File        string      `json:"file,omitempty"`
	Page        string      `json:"page,omitempty"`
	Escher      string      `json:"escher,omitempty"`
	Growth      *Change     `json:"growth,omitempty"`
	Groups      []Group     `json:"groups"`
	Subsystems  []Subsystem `json:"subsystems"`
	Changes     []Change    `json:"changes"`

	top int
}

// ComparedRun is one side of a comparison.
type ComparedRun struct {
	File  string `json:"file"`
	Model string `json:"model,omitempty"`
	Law   string `json:"law,omitempty"`
	// Notes say how its model was edited and read.
	Notes      []string `json:"notes,omitempty"`
	Draws      int      `json:"draws"`
	MinESS     Number   `json:"min_ess"`
	Converged  bool     `json:"converged"`
	LoopsKnown bool     `json:"loops_known"`
	Only       []string `json:"only"`
}

// Change has the columns of the table that -o writes.
type Change struct {
	Name string `json:"name"`
	polytope.Annotation
	Discovery     bool   `json:"discovery"`
	MeanA         Number `json:"mean_a"`
	MeanB         Number `json:"mean_b"`
	SDA           Number `json:"sd_a"`
	SDB           Number `json:"sd_b"`
	ESSA          Number `json:"ess_a"`
	ESSB          Number `json:"ess_b"`
	Shift         Number `json:"shift"`
	ShiftSE       Number `json:"shift_se"`
	Fold          Number `json:"fold"`
	Size          Number `json:"size"`
	Effect        Number `json:"effect"`
	EffectSE      Number `json:"effect_se"`
	Overlap       Number `json:"overlap"`
	OverlapSE     Number `json:"overlap_se"`
	P             Number `json:"p"`
	Q             Number `json:"q"`
	Loop          bool   `json:"loop"`
	FollowsGrowth bool   `json:"follows_growth"`
	// Group names the first member of the variable's group.
	Group string `json:"group"`
}

// Group is a set of variables that move as one, with the figures of the first.
type Group struct {
	Members []string `json:"members"`
	Change
}

// Subsystem is how one pathway has changed.
type Subsystem struct {
	Name string `json:"name"`
	// Direction is "rose", "fell", "rerouted" or "same".
	Direction string   `json:"direction"`
	TotalA    Number   `json:"total_a"`
	TotalB    Number   `json:"total_b"`
	Shift     Number   `json:"shift"`
	ShiftSE   Number   `json:"shift_se"`
	Fold      Number   `json:"fold"`
	Size      Number   `json:"size"`
	Changed   int      `json:"changed"`
	Members   []string `json:"members"`
}

// NewComparison describes the differences between two files. Its text lists the top ones.
func NewComparison(found *compare.Result, paths []string, top int) *Comparison {
	r := &Comparison{
		Shared: len(found.Changes), Tested: found.Tested, Discoveries: found.Discoveries, Converged: found.A.Converged && found.B.Converged,
		FDR: found.FDR, MinEffect: Number(found.MinEffect), Per: found.Per, A: newComparedRun(paths[0], found.A), B: newComparedRun(paths[1], found.B),
		Groups: []Group{}, Subsystems: []Subsystem{}, top: top,
	}
	if found.Growth != nil {
		r.Growth = new(newChange(*found.Growth, found.Growth.Name))
	}
	for i, leader := range found.Leaders() {
		change := newChange(found.Changes[i], found.Changes[leader].Name)
		if r.Changes = append(r.Changes, change); i >= found.Tested {
			continue
		}
		if i == leader {
			r.Groups = append(r.Groups, Group{Change: change})
		}
		last := &r.Groups[len(r.Groups)-1]
		last.Members = append(last.Members, change.Name)
	}
	for _, s := range found.Subsystems {
		direction := []string{"fell", "same", "rose"}[s.Direction()+1]
		if s.Direction() == 0 && s.Changed > 0 {
			direction = "rerouted"
		}
		r.Subsystems = append(r.Subsystems, Subsystem{
			s.Name, direction, Number(s.A), Number(s.B), Number(s.Shift.Value), Number(s.Shift.StandardError), Number(s.B / s.A), Number(s.Size), s.Changed, s.Members,
		})
	}
	return r
}

func newComparedRun(path string, run compare.Run) ComparedRun {
	r := ComparedRun{File: path, Draws: run.Draws, MinESS: Number(run.MinESS), Converged: run.Converged, Only: append([]string{}, run.Only...)}
	if info := run.Compared.Info; info != nil {
		r.Model, r.Law, r.Notes = info.Model, info.Target, info.Notes
	}
	r.LoopsKnown = run.Compared.Description.LoopsKnown
	return r
}

func newChange(c compare.Change, group string) Change {
	return Change{
		c.Name, c.Annotation, c.Discovery, Number(c.A.Mean), Number(c.B.Mean), Number(c.A.SD), Number(c.B.SD), Number(c.A.ESS), Number(c.B.ESS),
		Number(c.Shift.Value), Number(c.Shift.StandardError), Number(c.Fold()), Number(c.Size), Number(c.Effect.Value), Number(c.Effect.StandardError),
		Number(c.Overlap.Value), Number(c.Overlap.StandardError), Number(c.P), Number(c.Q), c.Loop, c.FollowsGrowth, group,
	}
}

// Making says how a run was made, apart from the notes that it shares with another.
func (r ComparedRun) Making(other ComparedRun) []string {
	var making []string
	if r.Model != other.Model && r.Model != "" {
		making = append(making, "model "+r.Model)
	}
	if r.Law != other.Law {
		making = append(making, "law: "+cmp.Or(r.Law, "uniform"))
	}
	return append(making, slices.DeleteFunc(slices.Clone(r.Notes), func(note string) bool { return slices.Contains(other.Notes, note) })...)
}

// Common says what the making of the two runs shares.
func (r *Comparison) Common() (common []string) {
	if r.A.Model == r.B.Model && r.A.Model != "" {
		common = append(common, "model "+r.A.Model)
	}
	if r.A.Law == r.B.Law && r.A.Law != "" {
		common = append(common, "law: "+r.A.Law)
	}
	return append(common, slices.DeleteFunc(slices.Clone(r.A.Notes), func(note string) bool { return !slices.Contains(r.B.Notes, note) })...)
}

// GrowthStory says in a sentence what the objective did, or is empty if it is unknown.
func (r *Comparison) GrowthStory() string {
	g := r.Growth
	if g == nil {
		return ""
	}
	subject := "The objective"
	if words := strings.ToLower(g.Name + g.LongName); strings.Contains(words, "biomass") || strings.Contains(words, "growth") {
		subject = "Growth"
	}
	verb := "rose"
	if g.Shift < 0 {
		verb = "fell"
	}
	switch percent := 100 * math.Abs(float64(g.Shift/g.MeanA)); {
	case !g.Discovery || math.Abs(float64(g.Shift)) < 2*float64(g.ShiftSE):
		return fmt.Sprintf("%s (%s) is the same in both, at %.4g.", subject, g.Name, g.MeanA)
	case percent < 1000:
		return fmt.Sprintf("%s (%s) %s by %s%%, from %.4g to %.4g.", subject, g.Name, verb, strconv.FormatFloat(percent, 'f', max(0, 1-int(math.Floor(math.Log10(percent)))), 64), g.MeanA, g.MeanB)
	}
	return fmt.Sprintf("%s (%s) %s from %.4g to %.4g.", subject, g.Name, verb, g.MeanA, g.MeanB)
}
