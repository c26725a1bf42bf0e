package main

import (
	"github.com/spf13/cobra"

	"github.com/carom-mc/carom/internal/app/task"
)

func init() { commands = append(commands, newTaskCommand) }

func newTaskCommand() *command {
	t := new(task.Share)
	c := newCommand(&t.Common, cobra.Command{
		Use:     "task FOLDER STAGE I/N",
		Short:   "Do the I-th of N shares of a batch's stage; the Slurm scripts call this",
		Example: "  carom task study sample 3/40",
		Args:    cobra.ExactArgs(3),
		Hidden:  true,
	})
	return c.does(t.Run)
}
