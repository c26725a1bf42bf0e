package task

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/lazy"
	"github.com/carom-mc/carom/internal/run/heed"
	"github.com/carom-mc/carom/optimize"
	"github.com/carom-mc/carom/polytope"
)

// Model says how a model's file is read and edited.
type Model struct {
	boundFiles, bounds, where, knockouts []string
	clip, fraction                       Optional
	medium, objective                    string
	relax, net, keepRoundOff             bool
}

// Bind declares the flags. Batch folders store their names.
func (m *Model) Bind(flags *pflag.FlagSet) {
	flags.StringVar(&m.medium, "medium", "", "allow only the uptakes in this `FILE`, a sheet of id,uptake")
	flags.BoolVar(&m.net, "net", false, "add the net flux ID_net of each reaction that is split by direction or enzyme")
	flags.StringArrayVar(&m.boundFiles, "bounds", nil, "take bounds from a sheet in this `FILE`, and keep the others")
	flags.StringArrayVar(&m.bounds, "bound", nil, "replace a variable's bounds, as `ID=LO:HI`; an empty side stays as it is")
	flags.StringArrayVar(&m.where, "where", nil, "add a `CONSTRAINT`, such as 'a - 2*b >= 0'")
	flags.StringArrayVar(&m.knockouts, "knockout", nil, "switch off the reaction or gene with this `ID` or common name")
	flags.StringVar(&m.objective, "objective", "", "maximise this linear `EXPR` in place of the model's objective; 'min: EXPR' minimises")
	flags.Var(&m.clip, "clip", "close infinite bounds at ±`B`")
	flags.Var(&m.fraction, "fraction", "keep the objective within this `SHARE` of its optimum, such as 0.9")
	flags.BoolVar(&m.keepRoundOff, "keep-round-off", false, "keep coefficients that are at the level of round-off beside their neighbours")
	flags.BoolVar(&m.relax, "relax", false, "take integer variables as continuous")
}

func (m *Model) read(path string) (*polytope.System, error) {
	if m.relax {
		return format.ReadRelaxation(path)
	}
	return format.ReadModel(path)
}

// load reads a linear model and applies the edits, which its notes then list.
func (m *Model) load(ctx context.Context, path string) (*polytope.System, error) {
	return heed.Do(ctx, func() (*polytope.System, error) {
		system, err := m.read(path)
		if err != nil {
			return nil, err
		}
		system, curved, err := m.edit(ctx, system)
		if len(curved) > 0 {
			return nil, fault.Invalid("--where %q is not linear, and this command takes only linear constraints", curved[0])
		}
		return system, err
	})
}

// edit applies the flags in a fixed order, whatever that of the command line:
// the particular overrides the general, and the optimum is the edited model's.
// Constraints that are not linear come back beside the system.
func (m *Model) edit(ctx context.Context, system *polytope.System) (*polytope.System, []expr.Constraint, error) {
	if m.keepRoundOff {
		kept := *system
		kept.KeepRoundOff, system = true, &kept
	}
	if m.net {
		var err error
		if system, err = system.WithNetFluxes(); err != nil {
			return nil, nil, fmt.Errorf("--net: %w", err)
		}
	}
	linear, curved, err := m.parseWhere(system)
	if err != nil {
		return nil, nil, fmt.Errorf("--where: %w", err)
	}
	// apply makes one edit if it was asked for and all before it went well.
	apply := func(flag string, given bool, edit func(*polytope.System) (*polytope.System, error)) {
		if err == nil && given {
			if system, err = edit(system); err != nil {
				err = fmt.Errorf("--%s: %w", flag, err)
			}
		}
	}
	apply("medium", m.medium != "", func(s *polytope.System) (*polytope.System, error) { return format.ApplyMedium(m.medium, s) })
	for _, path := range m.boundFiles {
		apply("bounds", true, func(s *polytope.System) (*polytope.System, error) { return format.ApplyBounds(path, s) })
	}
	apply("bound", m.bounds != nil, m.withBounds)
	for _, row := range linear {
		apply("where", true, func(s *polytope.System) (*polytope.System, error) { return s.WithRow(row) })
	}
	apply("knockout", m.knockouts != nil, m.withKnockouts)
	apply("objective", m.objective != "", m.withObjective)
	apply("clip", m.clip.Given, func(s *polytope.System) (*polytope.System, error) { return s.WithClip(m.clip.Value) })
	apply("fraction", m.fraction.Given, func(s *polytope.System) (*polytope.System, error) {
		r := region{body.Region{System: s}}
		for _, constraint := range curved {
			if err := r.restrict(constraint); err != nil {
				return nil, err
			}
		}
		return optimize.WithFraction(ctx, r.Region, m.fraction.Value)
	})
	if err != nil {
		return nil, nil, err
	}
	return system, curved, nil
}

func (m *Model) parseWhere(system *polytope.System) (linear []polytope.Row, curved []expr.Constraint, err error) {
	names := system.Names()
	for _, text := range m.where {
		constraints, err := format.Expressions.ParseConstraints(text, names)
		if err != nil {
			return nil, nil, err
		}
		for _, c := range constraints {
			form, ok := c.Linear()
			if !ok {
				curved = append(curved, c)
				continue
			}
			linear = append(linear, polytope.Row{Name: c.String(), Terms: termsOf(form), Lower: c.Lower - form.Constant, Upper: c.Upper - form.Constant})
		}
	}
	return linear, curved, nil
}

func termsOf(form expr.Linear) (terms []polytope.Term) {
	for _, term := range form.Terms {
		terms = append(terms, polytope.Term(term))
	}
	return terms
}

var objectiveSense = lazy.Regexp(`(?i)^\s*(?:(min)|max)(?:imi[sz]e)?\s*:`)

func (m *Model) withObjective(system *polytope.System) (*polytope.System, error) {
	text, maximize := m.objective, true
	if sense := objectiveSense().FindStringSubmatch(text); sense != nil {
		text, maximize = strings.TrimSpace(text[len(sense[0]):]), sense[1] == ""
	}
	parsed, err := format.Expressions.Parse(text, system.Names())
	if err != nil {
		return nil, err
	}
	form, ok := parsed.Linear()
	if !ok || len(form.Terms) == 0 {
		return nil, fault.Invalid("%.200q is not a linear function of the variables", text)
	}
	return system.WithObjective(polytope.Objective{Terms: termsOf(form), Constant: form.Constant, Maximize: maximize})
}

func (m *Model) withBounds(system *polytope.System) (*polytope.System, error) {
	bounds := make([]polytope.Bound, len(m.bounds))
	for k, text := range m.bounds {
		var ok bool
		if bounds[k], ok = parseBound(text); !ok {
			return nil, fault.Invalid("%q is not of the form ID=LO:HI, ID=LO:, ID=:HI or ID=VALUE", text)
		}
	}
	return system.WithBounds(bounds...)
}

func parseBound(text string) (polytope.Bound, bool) {
	at := strings.LastIndexByte(text, '=')
	id, limits := strings.TrimSpace(text[:max(at, 0)]), text[at+1:]
	low, high, isRange := strings.Cut(limits, ":")
	if !isRange {
		high = low
	}
	lower, lowerOK := parseLimit(low)
	upper, upperOK := parseLimit(high)
	isComparison := strings.HasSuffix(id, "<") || strings.HasSuffix(id, ">")
	ok := id != "" && !isComparison && lowerOK && upperOK && strings.Trim(limits, " :") != ""
	return polytope.Bound{Variable: id, Lower: lower, Upper: upper}, ok
}

// parseLimit gives NaN for an empty side.
func parseLimit(text string) (float64, bool) {
	if text = strings.TrimSpace(text); text == "" {
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && !math.IsNaN(x)
}

func (m *Model) withKnockouts(system *polytope.System) (*polytope.System, error) {
	return system.WithKnockout(splitLists(system, m.knockouts)...)
}
