package draws

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/carom-mc/carom/internal/drawfile"
)

func readParquet(ctx context.Context, r io.ReaderAt, size int64) (run *Run, err error) {
	// The library trusts a file's own counts and offsets, and panics if they are wrong.
	defer func() {
		if cause := recover(); cause != nil {
			run, err = nil, fmt.Errorf("the Parquet file is damaged: %v", cause)
		}
	}()
	file, err := parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, fmt.Errorf("cannot be read as Parquet: %w", err)
	}
	names, indices, err := numericColumns(file)
	if err != nil {
		return nil, err
	}
	rows := int(file.NumRows())
	if run, err = newRun(names, rows); err != nil {
		return nil, err
	}
	if err := run.takeParquetInfo(file); err != nil {
		return nil, err
	}
	reader := chunkReader{run: run, values: make([]float64, 4096), boxed: make([]parquet.Value, 4096)}
	for j := 0; j < len(names) && ctx.Err() == nil; j++ {
		for _, group := range file.RowGroups() {
			if err := reader.readChunk(j, group.ColumnChunks()[indices[j]]); err != nil {
				return nil, err
			}
		}
		if run.columns[j].count != rows {
			return nil, fmt.Errorf("column %.60q has %d values for %d rows", names[j], run.columns[j].count, rows)
		}
	}
	return run, nil
}

func numericColumns(file *parquet.File) (names []string, indices []int, err error) {
	kinds := []parquet.Kind{parquet.Double, parquet.Float, parquet.Int32, parquet.Int64}
	for _, column := range file.Root().Columns() {
		if strings.HasPrefix(column.Name(), "__index_level_") { // the row labels of pandas
			continue
		}
		if !column.Leaf() || column.Repeated() || !slices.Contains(kinds, column.Type().Kind()) || isScaled(column.Type()) {
			return nil, nil, fmt.Errorf("column %.60q does not hold plain numbers", column.Name())
		}
		names, indices = append(names, column.Name()), append(indices, column.Index())
	}
	return names, indices, nil
}

// isScaled reports whether a type's integers stand for decimals, dates or the like.
func isScaled(t parquet.Type) bool {
	return t.LogicalType() != nil && !strings.HasPrefix(t.LogicalType().String(), "INT(")
}

func (r *Run) takeParquetInfo(file *parquet.File) (err error) {
	text, ok := file.Lookup(drawfile.ParquetInfoKey)
	if !ok {
		return nil
	}
	var chains int
	r.Info, chains, err = drawfile.DecodeInfo(text, len(r.names))
	if chains > 0 && file.NumRows()%int64(chains) == 0 {
		r.chains = chains
	}
	return err
}

type chunkReader struct {
	run    *Run
	values []float64
	boxed  []parquet.Value
}

func (c *chunkReader) readChunk(variable int, chunk parquet.ColumnChunk) error {
	pages := chunk.Pages()
	defer pages.Close()
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = c.readPage(variable, page)
			parquet.Release(page)
		}
		if err != nil {
			return fmt.Errorf("column %.60q: %w", c.run.names[variable], err)
		}
	}
}

func (c *chunkReader) readPage(variable int, page parquet.Page) error {
	if column := c.run.columns[variable]; page.NumValues() > int64(column.expected-column.count) {
		return errors.New("there are more values than rows")
	}
	if page.NumNulls() > 0 {
		return errors.New("some values are missing")
	}
	for source := page.Values(); ; {
		n, err := c.readDoubles(source)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if invalid := c.run.addToColumn(variable, c.values[:n]); invalid != nil || err != nil || n == 0 {
			return invalid
		}
	}
}

func (c *chunkReader) readDoubles(source parquet.ValueReader) (int, error) {
	if doubles, ok := source.(parquet.DoubleReader); ok {
		return doubles.ReadDoubles(c.values)
	}
	n, err := source.ReadValues(c.boxed)
	for i, value := range c.boxed[:n] {
		switch value.Kind() {
		case parquet.Double:
			c.values[i] = value.Double()
		case parquet.Float:
			c.values[i] = float64(value.Float())
		case parquet.Int32:
			c.values[i] = float64(value.Int32())
		default:
			c.values[i] = float64(value.Int64())
		}
	}
	return n, err
}
