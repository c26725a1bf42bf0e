// Command carom samples, measures and optimises by random walks.
// Run "carom --help" for its subcommands.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
)

// commands holds the constructor of each subcommand, which its own file adds.
var commands []func() *command

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal ends the run in good order; a second one kills it.
	context.AfterFunc(ctx, stop)
	if err := execute(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "carom:", result.Printable(result.Message(err)))
		os.Exit(fault.Status(err))
	}
}

func execute(ctx context.Context) error {
	root := &cobra.Command{
		Use:           "carom",
		Short:         "Fast random-walk Monte Carlo, with an error bar on every number",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(explainFlag)
	for _, build := range commands {
		root.AddCommand(&build().Command)
	}
	chosen, err := root.ExecuteContextC(ctx)
	if failure, ran := errors.AsType[runError](err); ran {
		return failure.error
	}
	if err != nil {
		return fault.Invalid("%w\nRun '%s --help' for usage", err, chosen.CommandPath())
	}
	return nil
}

// explainFlag says what a flag takes, where Go's parser would name only itself.
func explainFlag(_ *cobra.Command, err error) error {
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	const whole = "a whole number in plain digits, such as 1000"
	wanted, known := map[string]string{
		"int": whole, "int64": whole, "uint64": whole, "float64": "a number, such as 0.05", "duration": "a time with its unit, such as 30s, 5m or 2h",
	}[invalid.GetFlag().Value.Type()]
	if !known || errors.Is(err, strconv.ErrRange) {
		return err
	}
	return fmt.Errorf("--%s takes %s, not %q", invalid.GetFlag().Name, wanted, invalid.GetValue())
}

const version = "0.2.0"
