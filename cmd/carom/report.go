package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/format"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/app/report"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/output"
)

func init() { commands = append(commands, newReportCommand) }

type reportCommand struct {
	*command
	model      string
	artificial float64
}

func newReportCommand() *command {
	c := &reportCommand{command: newCommand(cobra.Command{
		Use:   "report RUN",
		Short: "Make a web page of a stored run or result",
		Long: `Make one self-contained HTML page.

For draws (.npz, .parquet, .csv) it leads with the verdict, followed by a searchable
table of all variables with histograms, traces of the worst ones, and the strongest
correlations. Fluxes that only a model's artificial bounds hold (loops) are marked.

For the saved --json output of volume, mixing, anneal or select (.json), it draws
that command's plots.`,
		Example: `  carom report draws.npz
  carom report draws.csv --model e_coli_core.xml -o fluxes.html
  carom mixing chain.csv --json > chain.json && carom report chain.json`,
		Args: cobra.ExactArgs(1),
	})}
	c.addOutput("the .html file to write (default: NAME.report.html beside RUN)")
	c.Flags().StringVar(&c.model, "model", "", "the model that was sampled: supplies bounds, and finds loops exactly")
	c.Flags().Float64Var(&c.artificial, "artificial-bound", 0, "size from which a bound means no limit (default: a common one from 1000 up)")
	return c.does(c.report)
}

func (c *reportCommand) report(ctx context.Context, args []string) (result, error) {
	path := args[0]
	if c.output == "" {
		c.output = withoutExtension(path) + ".report.html"
	}
	if !(c.artificial >= 0) {
		return nil, fault.Invalid("--artificial-bound must be positive")
	}
	if _, err := os.Stat(path); err == nil {
		if err := checkPage(c.output); err != nil {
			return nil, err
		}
	}
	build := c.ofRun
	if input.Extension(path) == ".json" {
		build = c.ofResult
	}
	page, summary, err := build(ctx, path)
	if err != nil {
		return nil, err
	}
	if err := output.Write(c.output, page.Write); err != nil {
		return nil, err
	}
	return &reportResult{c.output, page.Verdict.Headline, page.Verdict.Detail, summary}, nil
}

func (c *reportCommand) ofResult(_ context.Context, path string) (*report.Page, *reportedRun, error) {
	if c.model != "" || c.artificial != 0 {
		return nil, nil, fault.Invalid("--model and --artificial-bound apply to draws, and %s holds none", path)
	}
	page, err := input.Read(path, func(r io.Reader) (*report.Page, error) { return report.OfResult(titleOf(path), r) })
	return page, nil, err
}

func (c *reportCommand) ofRun(ctx context.Context, path string) (*report.Page, *reportedRun, error) {
	run, err := draws.Read(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	options := report.RunOptions{Artificial: c.artificial, Threads: c.threads}
	if c.model != "" {
		if options.Model, err = format.ReadRelaxation(c.model); err != nil {
			return nil, nil, err
		}
	}
	r, err := report.OfRun(ctx, titleOf(path), run, options)
	if err != nil {
		return nil, nil, err
	}
	verdict := r.Survey.Verdict
	return &r.Page, &reportedRun{
		Draws: r.Survey.Draws(), Variables: len(run.Names()), Varying: r.Varying, Converged: verdict.Converged,
		MinESS: number(verdict.MinESS), MaxRHat: number(verdict.MaxRHat), Loops: append([]string{}, r.Loops...), LoopsExact: r.LoopsExact,
	}, nil
}

func withoutExtension(path string) string {
	path = strings.TrimSuffix(path, ".gz")
	return strings.TrimSuffix(path, filepath.Ext(path))
}

func titleOf(path string) string { return withoutExtension(filepath.Base(path)) }

func isPage(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".html" || extension == ".htm"
}

func checkPage(path string) error {
	if !isPage(path) {
		return fault.Invalid("cannot write %s: a page goes in an .html file", path)
	}
	return output.Check(path)
}

// reportResult is the outcome of "carom report".
type reportResult struct {
	Page    string `json:"page"`
	Verdict string `json:"verdict"`
	Detail  string `json:"detail"`
	*reportedRun
}

type reportedRun struct {
	Draws      int      `json:"draws"`
	Variables  int      `json:"variables"`
	Varying    int      `json:"varying"`
	Converged  bool     `json:"converged"`
	MinESS     number   `json:"min_ess"`
	MaxRHat    number   `json:"max_rhat"`
	Loops      []string `json:"loops"`
	LoopsExact bool     `json:"loops_exact"`
}

func (r *reportResult) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s. %s\n", printable(r.Verdict), printable(r.Detail))
	if run := r.reportedRun; run != nil {
		rows := [][]string{
			{"draws", fmt.Sprintf("%d, worth at least %.0f independent ones", run.Draws, run.MinESS)},
			{"variables", fmt.Sprintf("%d, of which %d vary", run.Variables, run.Varying)},
		}
		if len(run.Loops) > 0 {
			finding := "%d fluxes seem held only by artificial bounds; --model finds them exactly"
			if run.LoopsExact {
				finding = "%d fluxes are held only by artificial bounds"
			}
			rows = append(rows, []string{"loops", fmt.Sprintf(finding, len(run.Loops))})
		}
		writeColumns(w, rows)
	}
	fmt.Fprintf(w, "Wrote %s\n", printable(r.Page))
}
