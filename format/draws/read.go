package draws

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/carom-mc/carom/internal/drawfile"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/table"
)

// Read loads the run at path, which may be gzipped. Besides what [Write] makes
// it takes the like from NumPy, pandas and spreadsheets.
func Read(ctx context.Context, path string) (*Run, error) {
	run, err := readFile(ctx, path)
	if _, retry := errors.AsType[notPlain](err); retry && isSmall(path) {
		if run, err = input.Read(path, readEditedTable); err != nil {
			return nil, err
		}
	}
	if err == nil && run.columns[0].count == 0 {
		err = errNoDraws
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return nil, fault.Invalid("%s: %w", path, err)
	}
	if run.Info != nil {
		run.Description = run.Info.Description
	} else if run.Info, err = readMarker(path); err != nil {
		return nil, err
	}
	return run, nil
}

// readMarker returns what the marker beside path says, or nil if there is none.
func readMarker(path string) (*Info, error) {
	text, err := input.Read(path+drawfile.MarkerSuffix, func(r io.Reader) ([]byte, error) {
		return io.ReadAll(io.LimitReader(r, 4<<10))
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	reason := strings.TrimSpace(strings.TrimPrefix(string(text), drawfile.MarkerWarning))
	return &Info{Reason: reason, MinESS: math.NaN(), MaxRHat: math.NaN()}, err
}

func isSmall(path string) bool {
	stat, err := os.Stat(path)
	return err == nil && stat.Mode().IsRegular() && stat.Size() <= table.MaxBytes
}

// readFile opens the file itself, since a run may exceed the size limit of other inputs.
func readFile(ctx context.Context, path string) (*Run, error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content io.Reader = file
	if strings.EqualFold(filepath.Ext(path), ".gz") {
		if content, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("not a gzip file: %w", err)
		}
	}
	switch input.Extension(path) {
	case ".csv":
		return readPlainTable(ctx, content, ',')
	case ".tsv":
		return readPlainTable(ctx, content, '\t')
	case ".xlsx":
		return nil, notPlain{errors.New("the workbook is larger than a table may be")}
	case ".npz":
		return readIndexed(ctx, content, readNPZ)
	case ".parquet":
		return readIndexed(ctx, content, readParquet)
	}
	return nil, errors.New("the extension names no format of draws; use .csv, .tsv, .xlsx, .npz or .parquet")
}

// readIndexed serves the formats that are read from their end, for which a
// gzipped file must first be inflated in memory.
func readIndexed(ctx context.Context, content io.Reader, read func(context.Context, io.ReaderAt, int64) (*Run, error)) (*Run, error) {
	if file, ok := content.(*os.File); ok {
		stat, err := file.Stat()
		if err != nil {
			return nil, err
		}
		return read(ctx, file, stat.Size())
	}
	data, err := io.ReadAll(input.Limit(content))
	if err != nil {
		return nil, fmt.Errorf("inflating it in memory: %w", err)
	}
	return read(ctx, bytes.NewReader(data), int64(len(data)))
}
