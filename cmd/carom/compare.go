package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/app/report"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/output"
)

func init() { commands = append(commands, newCompareCommand) }

type compareCommand struct {
	*command
	options      compare.Options
	page         string
	top          int
	absentAsZero bool
}

func newCompareCommand() *command {
	c := &compareCommand{command: newCommand(cobra.Command{
		Use:   "compare A B",
		Short: "Find what differs between two stored runs",
		Long: `Compare the variables that two runs share, such as the fluxes of two conditions.

Each gets its shift in mean, that shift in standard deviations (the effect), and
the overlap of its two distributions, with standard errors. Errors and the control
of false discoveries use effective sample sizes, not the number of rows.

A and B are .npz, .parquet or .csv files from independent runs.`,
		Example: `  carom compare healthy.npz diseased.npz
  carom compare healthy.npz diseased.npz -o changes.csv --page changes.html
  carom compare healthy.npz diseased.npz --min-effect 0.5 --fdr 0.01`,
		Args: cobra.ExactArgs(2),
	})}
	c.addOutput("write every variable, ranked, to this .csv or .tsv file (or the page, to .html)")
	flags := c.Flags()
	flags.StringVar(&c.page, "page", "", "write a page with a searchable table and plots to this .html file")
	flags.Float64Var(&c.options.FDR, "fdr", 0.05, "false discovery rate")
	flags.Float64Var(&c.options.MinEffect, "min-effect", 0, "count only differences of more than this many standard deviations")
	flags.BoolVar(&c.absentAsZero, "absent-as-zero", false, "take a variable that one run lacks as fixed at 0 there, like a reaction that a model lacks")
	flags.IntVar(&c.top, "top", 15, "number of discoveries in the summary")
	return c.does(c.compare)
}

func (c *compareCommand) compare(ctx context.Context, paths []string) (result, error) {
	if err := c.checkFlags(); err != nil {
		return nil, err
	}
	var sides [2]report.Compared
	for i, path := range paths {
		run, err := draws.Read(ctx, path)
		if err != nil {
			return nil, err
		}
		sides[i] = report.Compared{Title: titleOf(path), Run: run}
	}
	if sides[0].Title == sides[1].Title {
		sides[0].Title, sides[1].Title = paths[0], paths[1]
	}
	if a, b := sides[0].Run, sides[1].Run; c.absentAsZero {
		sides[0].Run, sides[1].Run = a.WithZeros(b.Names()), b.WithZeros(a.Names())
	}
	c.options.Threads, c.options.Progress = c.threads, c.progress
	found, trouble := compare.Runs(ctx, sides[0].Run, sides[1].Run, c.options)
	if found == nil {
		return nil, trouble
	}
	if err := c.writeFiles(found, sides); err != nil {
		return nil, err
	}
	return c.summarize(found, paths), trouble
}

var tableSeparators = map[string]rune{".csv": ',', ".tsv": '\t'}

func (c *compareCommand) separator() rune {
	return tableSeparators[strings.ToLower(filepath.Ext(c.output))]
}

func (c *compareCommand) checkFlags() error {
	if isPage(c.output) && c.page == "" {
		c.page, c.output = c.output, ""
	}
	switch {
	case c.options.FDR == 0:
		return fault.Invalid("--fdr must be above 0")
	case c.top < 0:
		return fault.Invalid("--top cannot be negative")
	case c.output != "" && c.separator() == 0:
		return fault.Invalid("cannot write %s: the table goes in .csv or .tsv, and the page in .html", c.output)
	case c.page != "":
		return checkPage(c.page)
	}
	return nil
}

func (c *compareCommand) writeFiles(found *compare.Result, sides [2]report.Compared) error {
	if c.output != "" {
		if err := output.Write(c.output, func(w io.Writer) error { return found.WriteTable(w, c.separator()) }); err != nil {
			return err
		}
	}
	if c.page == "" {
		return nil
	}
	return output.Write(c.page, report.OfComparison(found, sides[0], sides[1]).Write)
}

// compareResult is the outcome of "carom compare".
type compareResult struct {
	Shared      int              `json:"shared"`
	Tested      int              `json:"tested"`
	Discoveries int              `json:"discoveries"`
	Converged   bool             `json:"converged"`
	FDR         float64          `json:"fdr"`
	MinEffect   number           `json:"min_effect"`
	A           comparedRun      `json:"a"`
	B           comparedRun      `json:"b"`
	File        string           `json:"file,omitempty"`
	Page        string           `json:"page,omitempty"`
	Changes     []variableChange `json:"changes"`

	top int
}

type comparedRun struct {
	File      string   `json:"file"`
	Draws     int      `json:"draws"`
	MinESS    number   `json:"min_ess"`
	Converged bool     `json:"converged"`
	Only      []string `json:"only"`
}

// variableChange has the columns of the table that -o writes.
type variableChange struct {
	Name      string `json:"name"`
	Discovery bool   `json:"discovery"`
	MeanA     number `json:"mean_a"`
	MeanB     number `json:"mean_b"`
	SDA       number `json:"sd_a"`
	SDB       number `json:"sd_b"`
	ESSA      number `json:"ess_a"`
	ESSB      number `json:"ess_b"`
	Shift     number `json:"shift"`
	ShiftSE   number `json:"shift_se"`
	Effect    number `json:"effect"`
	EffectSE  number `json:"effect_se"`
	Overlap   number `json:"overlap"`
	OverlapSE number `json:"overlap_se"`
	P         number `json:"p"`
	Q         number `json:"q"`
	Loop      bool   `json:"loop"`
}

func (c *compareCommand) summarize(found *compare.Result, paths []string) *compareResult {
	side := func(path string, run compare.Run) comparedRun {
		return comparedRun{path, run.Draws, number(run.MinESS), run.Converged, append([]string{}, run.Only...)}
	}
	r := &compareResult{
		Shared: len(found.Changes), Tested: found.Tested, Discoveries: found.Discoveries, Converged: found.A.Converged && found.B.Converged,
		FDR: found.FDR, MinEffect: number(found.MinEffect), A: side(paths[0], found.A), B: side(paths[1], found.B),
		File: c.output, Page: c.page, top: c.top,
	}
	for _, v := range found.Changes {
		r.Changes = append(r.Changes, variableChange{
			v.Name, v.Discovery, number(v.A.Mean), number(v.B.Mean), number(v.A.SD), number(v.B.SD), number(v.A.ESS), number(v.B.ESS),
			number(v.Shift.Value), number(v.Shift.SE), number(v.Effect.Value), number(v.Effect.SE),
			number(v.Overlap.Value), number(v.Overlap.SE), number(v.P), number(v.Q), v.Loop,
		})
	}
	return r
}

func (r *compareResult) writeText(w io.Writer) {
	fmt.Fprintf(w, "%d of %d variables differ", r.Discoveries, r.Tested)
	if r.MinEffect > 0 {
		fmt.Fprintf(w, " by more than %v standard deviations", r.MinEffect)
	}
	fmt.Fprintf(w, ", at a false discovery rate of %.3g%%.\n", 100*r.FDR)
	writeColumns(w, [][]string{r.A.row("A"), r.B.row("B")})
	if equal := r.Shared - r.Tested; equal > 0 {
		fmt.Fprintf(w, "  %d more are fixed at the same value in both.\n", equal)
	}
	if unshared := len(r.A.Only) + len(r.B.Only); unshared > 0 {
		fmt.Fprintf(w, "  %d are in one run only and were left out; --absent-as-zero takes them as 0 in the other.\n", unshared)
	}
	if shown := min(r.top, r.Discoveries); shown > 0 {
		fmt.Fprintln(w, "\nLargest changes (the effect is the shift in standard deviations):")
		rows := [][]string{{"variable", "mean A", "mean B", "shift", "effect", "overlap", "q"}}
		for _, change := range r.Changes[:shown] {
			rows = append(rows, change.row())
		}
		writeColumns(w, rows)
		if slices.ContainsFunc(r.Changes[:shown], func(v variableChange) bool { return v.Loop }) {
			fmt.Fprintln(w, "  * seems to be held only by artificial bounds (a loop), so its size says little about the cell")
		}
	}
	if r.File == "" && r.Page == "" {
		fmt.Fprintln(w, "\nAdd --page changes.html for plots and a searchable table, or -o changes.csv for every variable.")
	}
	for _, path := range []string{r.File, r.Page} {
		if path != "" {
			fmt.Fprintf(w, "Wrote %s\n", printable(path))
		}
	}
}

func (r comparedRun) row(label string) []string {
	row := []string{label, r.File, fmt.Sprintf("%d draws, least ESS %.0f", r.Draws, r.MinESS)}
	if len(r.Only) > 0 {
		row[2] += fmt.Sprintf(", %d variables that the other lacks", len(r.Only))
	}
	if !r.Converged {
		row[2] += ", NOT CONVERGED"
	}
	return row
}

func (v variableChange) row() []string {
	row := []string{v.Name, fmt.Sprintf("%.4g", v.MeanA), fmt.Sprintf("%.4g", v.MeanB)}
	if v.Loop {
		row[0] += " *"
	}
	if v.ShiftSE == 0 {
		return append(row, fmt.Sprintf("%+.4g", v.Shift), "both fixed", "0", "0")
	}
	q := fmt.Sprintf("%.1g", v.Q)
	if v.Q < 1e-6 {
		q = "<1e-6"
	}
	return append(row, fmt.Sprintf("%+.4g ± %.2g", v.Shift, v.ShiftSE), fmt.Sprintf("%+.2f ± %.2f", v.Effect, v.EffectSE),
		fmt.Sprintf("%.3f ± %.3f", v.Overlap, v.OverlapSE), q)
}
