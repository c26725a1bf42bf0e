package draws

import (
	"archive/zip"
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/format/internal/npy"
	"github.com/carom-mc/carom/internal/drawfile"
	"github.com/carom-mc/carom/internal/fileio/input"
)

func readNPZ(ctx context.Context, r io.ReaderAt, size int64) (*Run, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("not an .npz file, or one cut short: %w", err)
	}
	draws, err := openArray(archive, "draws")
	if err != nil {
		return nil, err
	}
	chains, length, variables, err := draws.drawsShape()
	if err != nil {
		return nil, err
	}
	names, err := readStrings(archive, "names", variables)
	if errors.Is(err, fs.ErrNotExist) {
		names = numberedNames(variables)
	} else if err != nil {
		return nil, err
	}
	run, err := newRun(names, chains*length)
	if err != nil {
		return nil, err
	}
	run.chains = chains
	info, err := readStrings(archive, "info", 1)
	if err == nil {
		run.Info, _, err = drawfile.DecodeInfo(info[0], variables)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if draws.ColumnMajor {
		err = draws.readColumns(ctx, run, length)
	} else {
		err = run.fill(ctx, func(_ int, rows []float64) error { return draws.readFloats(rows) })
	}
	if err != nil {
		return nil, err
	}
	return run, draws.finish()
}

// array is an .npy file that has been read up to its data.
type array struct {
	name string
	data *bufio.Reader
	npy.Header
	raw []byte
}

func openArray(archive *zip.Reader, name string) (*array, error) {
	file, err := archive.Open(name + ".npy")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("array %q: %w", name, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	a := &array{name: name, data: bufio.NewReader(file)}
	var ok bool
	if a.Header, ok = npy.ReadHeader(a.data); !ok {
		return nil, fmt.Errorf("array %q is not a plain NumPy array", name)
	}
	return a, nil
}

func (a *array) drawsShape() (chains, length, variables int, err error) {
	if a.Kind != "<f" || (a.Size != 8 && a.Size != 4) {
		return 0, 0, 0, fmt.Errorf("the draws are of type %s%d, not float64 or float32", a.Kind, a.Size)
	}
	shape := a.Shape
	if len(shape) == 2 {
		shape = []int{1, shape[0], shape[1]}
	}
	if len(shape) != 3 {
		return 0, 0, 0, fmt.Errorf("the draws have shape %v, not chain × draw × variable or draw × variable", a.Shape)
	}
	if slices.Contains(shape, 0) {
		return 0, 0, 0, errNoDraws
	}
	return shape[0], shape[1], shape[2], checkSize(shape[0]*shape[1], shape[2])
}

// readColumns reads Fortran order, which is how NumPy saves a DataFrame's values.
func (a *array) readColumns(ctx context.Context, run *Run, length int) error {
	stored, values := make([]float64, run.chains*length), make([]float64, run.chains*length)
	for j := 0; j < len(run.names) && ctx.Err() == nil; j++ {
		if err := a.readFloats(stored); err != nil {
			return err
		}
		for i, x := range stored {
			values[i%run.chains*length+i/run.chains] = x
		}
		if err := run.addToColumn(j, values); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (a *array) readFloats(dst []float64) error {
	if err := a.readRaw(a.Size * len(dst)); err != nil {
		return err
	}
	for i := range dst {
		if a.Size == 8 {
			dst[i] = math.Float64frombits(binary.LittleEndian.Uint64(a.raw[8*i:]))
		} else {
			dst[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(a.raw[4*i:])))
		}
	}
	return nil
}

func (a *array) readRaw(size int) error {
	a.raw = slices.Grow(a.raw[:0], size)[:size]
	if _, err := io.ReadFull(a.data, a.raw); err != nil {
		return fmt.Errorf("array %q is damaged or cut short: %w", a.name, err)
	}
	return nil
}

// finish reaches the end of the file, which is when its checksum is tested.
func (a *array) finish() error {
	_, err := a.data.ReadByte()
	switch {
	case err == nil:
		return fmt.Errorf("array %q is longer than its shape", a.name)
	case !errors.Is(err, io.EOF):
		return fmt.Errorf("array %q is damaged: %w", a.name, err)
	}
	return nil
}

func readStrings(archive *zip.Reader, name string, count int) ([]string, error) {
	a, err := openArray(archive, name)
	switch {
	case err != nil:
		return nil, err
	case a.Kind != "<U":
		return nil, fmt.Errorf("array %q is not text; save it as numpy.array(%s, dtype=str)", name, name)
	case !slices.Equal(a.Shape, []int{count}) && (count != 1 || a.Shape != nil):
		return nil, fmt.Errorf("array %q has shape %v, not [%d]", name, a.Shape, count)
	case 4*a.Size > input.MaxBytes/count:
		return nil, fmt.Errorf("array %q: %w", name, input.ErrTooLarge)
	}
	texts, runes := make([]string, count), make([]rune, a.Size)
	for i := range texts {
		if err := a.readRaw(4 * a.Size); err != nil {
			return nil, err
		}
		for k := range runes {
			runes[k] = rune(binary.LittleEndian.Uint32(a.raw[4*k:]))
		}
		texts[i] = strings.Clone(strings.TrimRight(string(runes), "\x00"))
	}
	return texts, a.finish()
}
