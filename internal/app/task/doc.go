// Package task does what a user asks for, from files to a result. The command
// fills a task's fields from its flags, and a batch from its table.
//
// Each task has the method
//
//	Run(ctx context.Context, inputs []string) (result.Result, error)
//
// which may return a result and an error together, as a run that has not converged
// does. A task reads, calls the library and writes. It holds no mathematics, and
// it is the lowest layer whose messages name flags.
package task
