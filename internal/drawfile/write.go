// Package drawfile writes draws in the formats that package draws describes. It
// stands apart from their readers so that a program that only samples links none.
package drawfile

import (
	"context"
	"io"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/internal/run/parallel"
)

// Source gives the draws to be written, which need not all be in memory.
type Source interface {
	Names() []string
	Shape() (chains, length int)
	// Rows fills dst with whole rows, from row first on. The rows of one chain
	// follow those of the one before. It is called from several goroutines.
	Rows(first int, dst []float64) error
}

// Check reports whether [Write] knows the format of path and can create it.
func Check(path string) error {
	if _, err := writerFor(path); err != nil {
		return err
	}
	if err := output.Check(path); err != nil {
		return err
	}
	return output.Check(path + MarkerSuffix)
}

// Write stores a run at path, in the format that its extension names.
func Write(ctx context.Context, path string, source Source, info Info, threads int) error {
	write, err := writerFor(path)
	if err != nil {
		return err
	}
	j := &job{source: source, names: source.Names(), threads: threads}
	j.chains, j.length = source.Shape()
	if len(j.names) == 0 {
		return fault.Invalid("cannot write %s: there are no variables", path)
	}
	if len(info.Lower) != len(info.Upper) || (len(info.Lower) > 0 && len(info.Lower) != len(j.names)) {
		return fault.Invalid("cannot write %s: the bounds do not match the variables", path)
	}
	if j.info, err = encodeInfo(info, j.chains); err != nil {
		return err
	}
	return writeMarked(path, info, func() error {
		return output.Write(path, func(w io.Writer) error { return write(ctx, w, j) })
	})
}

type writer func(context.Context, io.Writer, *job) error

var writers = map[string]writer{
	".csv": tableWriter{',', false}.write, ".csv.gz": tableWriter{',', true}.write,
	".tsv": tableWriter{'\t', false}.write, ".tsv.gz": tableWriter{'\t', true}.write,
	".npz": writeNPZ, ".parquet": writeParquet,
}

func writerFor(path string) (writer, error) {
	for extension, write := range writers {
		if strings.HasSuffix(strings.ToLower(path), extension) {
			return write, nil
		}
	}
	return nil, fault.Invalid("cannot write %s: draws go in .csv, .tsv, .csv.gz, .tsv.gz, .npz or .parquet", path)
}

// job is one call of Write.
type job struct {
	source         Source
	names          []string
	chains, length int
	info           string
	threads        int
}

func (j *job) rows() int { return j.chains * j.length }

// BlockRows returns how many rows are handled at a time: about a megabyte of
// them, which stays in a core's cache.
func BlockRows(variables int) int { return max(8, (1<<17)/variables&^7) }

// encoder turns whole rows into bytes, which are valid until its next call.
type encoder func(rows []float64) []byte

// stream writes all rows, block by block. Each worker fetches and encodes a
// block, and then waits for its turn at w.
func (j *job) stream(ctx context.Context, w io.Writer, newEncoder func() encoder) error {
	step := BlockRows(len(j.names))
	turns := make([]chan struct{}, parallel.Workers(j.threads, (j.rows()+step-1)/step))
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	group, ctx := errgroup.WithContext(ctx)
	for worker, turn := range turns {
		group.Go(func() error {
			encode, block := newEncoder(), make([]float64, min(step, j.rows())*len(j.names))
			for first := worker * step; first < j.rows() && ctx.Err() == nil; first += len(turns) * step {
				rows := block[:min(step, j.rows()-first)*len(j.names)]
				if err := j.source.Rows(first, rows); err != nil {
					return err
				}
				encoded := encode(rows)
				select {
				case <-turn:
				case <-ctx.Done():
					return ctx.Err()
				}
				if _, err := w.Write(encoded); err != nil {
					return err
				}
				turns[(worker+1)%len(turns)] <- struct{}{}
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
