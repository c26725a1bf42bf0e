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
	"regexp"
	"slices"
	"strconv"
	"strings"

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
	if draws.columnMajor {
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
	name        string
	data        *bufio.Reader
	kind        string // such as "<f", without the size
	size        int    // of an item: bytes for numbers, characters for text
	columnMajor bool
	shape       []int
	raw         []byte
}

var npyHeader = regexp.MustCompile(`^\{'descr': '([<>|][a-zA-Z])(\d{0,9})', 'fortran_order': (True|False), 'shape': \(((?:\d{1,9}(?:, ?|\b))*)\)`)

func openArray(archive *zip.Reader, name string) (*array, error) {
	file, err := archive.Open(name + ".npy")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("array %q: %w", name, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	a := &array{name: name, data: bufio.NewReader(file)}
	// NumPy writes later versions than 1.0 only for the headers of huge records.
	var fields [][]byte
	if a.readRaw(len(drawfile.NPYMagic)+2) == nil && string(a.raw[:len(drawfile.NPYMagic)]) == drawfile.NPYMagic &&
		a.readRaw(int(binary.LittleEndian.Uint16(a.raw[len(drawfile.NPYMagic):]))) == nil {
		fields = npyHeader.FindSubmatch(a.raw)
	}
	if fields == nil {
		return nil, fmt.Errorf("array %q is not a plain NumPy array", name)
	}
	a.kind, a.columnMajor = string(fields[1]), string(fields[3]) == "True"
	a.size, _ = strconv.Atoi(string(fields[2]))
	for _, digits := range strings.Fields(strings.ReplaceAll(string(fields[4]), ",", " ")) {
		extent, _ := strconv.Atoi(digits) // the pattern has checked it
		a.shape = append(a.shape, extent)
	}
	return a, nil
}

func (a *array) drawsShape() (chains, length, variables int, err error) {
	if a.kind != "<f" || (a.size != 8 && a.size != 4) {
		return 0, 0, 0, fmt.Errorf("the draws are of type %s%d, not float64 or float32", a.kind, a.size)
	}
	shape := a.shape
	if len(shape) == 2 {
		shape = []int{1, shape[0], shape[1]}
	}
	if len(shape) != 3 {
		return 0, 0, 0, fmt.Errorf("the draws have shape %v, not chain × draw × variable or draw × variable", a.shape)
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
	if err := a.readRaw(a.size * len(dst)); err != nil {
		return err
	}
	for i := range dst {
		if a.size == 8 {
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
	case a.kind != "<U":
		return nil, fmt.Errorf("array %q is not text; save it as numpy.array(%s, dtype=str)", name, name)
	case !slices.Equal(a.shape, []int{count}) && (count != 1 || a.shape != nil):
		return nil, fmt.Errorf("array %q has shape %v, not [%d]", name, a.shape, count)
	case 4*a.size > input.MaxBytes/count:
		return nil, fmt.Errorf("array %q: %w", name, input.ErrTooLarge)
	}
	texts, runes := make([]string, count), make([]rune, a.size)
	for i := range texts {
		if err := a.readRaw(4 * a.size); err != nil {
			return nil, err
		}
		for k := range runes {
			runes[k] = rune(binary.LittleEndian.Uint32(a.raw[4*k:]))
		}
		texts[i] = strings.Clone(strings.TrimRight(string(runes), "\x00"))
	}
	return texts, a.finish()
}
