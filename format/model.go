package format

import (
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/carom-mc/carom/format/arrays"
	"github.com/carom-mc/carom/format/internal/cobra"
	"github.com/carom-mc/carom/format/internal/ine"
	"github.com/carom-mc/carom/format/internal/lp"
	"github.com/carom-mc/carom/format/internal/mat"
	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/format/internal/mps"
	"github.com/carom-mc/carom/format/internal/sbml"
	"github.com/carom-mc/carom/format/internal/sheet"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/output"
	"github.com/carom-mc/carom/polytope"
)

var modelReaders = map[string]func(io.Reader) (*polytope.System, error){
	".xml":    sbml.Read,
	".sbml":   sbml.Read,
	".json":   cobra.ReadJSON,
	".yml":    cobra.ReadYAML,
	".yaml":   cobra.ReadYAML,
	".lp":     lp.Read,
	".mat":    mat.Read,
	".mps":    mps.Read,
	".ine":    ine.Read,
	".arrays": arrays.Read,
	".csv":    sheet.Read,
	".tsv":    sheet.Read,
	".xlsx":   sheet.Read,
}

// ReadModel reads the constraint model in the file at path, which may be
// gzipped. It refuses a model with integer variables; see [ReadRelaxation].
// A path such as "models.mat:liver" picks one of the models of a MAT-file, and
// "diet.xlsx:June" one of the sheets of a workbook.
func ReadModel(path string) (*polytope.System, error) {
	read, ok := modelReaders[input.Extension(path)]
	if input.Extension(path) == ".ext" {
		return nil, fault.Invalid("%s lists points, and constraints are needed here; cdd or lrs can convert it to an .ine file", path)
	}
	if !ok {
		return nil, fault.Invalid("%s: the extension names no format of a model; use one of %s", path, extensions(modelReaders))
	}
	return input.Read(path, func(r io.Reader) (*polytope.System, error) {
		system, err := read(r)
		if integer, ok := errors.AsType[*model.IntegerError](err); ok {
			nameAfter(path, integer.Relaxation)
		} else if err == nil {
			nameAfter(path, system)
		}
		return system, err
	})
}

// ReadRelaxation is [ReadModel], but takes integer variables as continuous.
func ReadRelaxation(path string) (*polytope.System, error) {
	system, err := ReadModel(path)
	if integer, ok := errors.AsType[*model.IntegerError](err); ok {
		return integer.Relaxation, nil
	}
	return system, err
}

// ReadGenerators reads the points and rays of the cdd or lrs file at path,
// whose extension is usually .ext.
func ReadGenerators(path string) (*ine.Generators, error) {
	return input.Read(path, ine.ReadGenerators)
}

var modelWriters = map[string]func(io.Writer, *polytope.System) error{
	".lp":  lp.Write,
	".ine": ine.Write,
}

// WriteModel writes system to path, as .lp or .ine, whole or not at all.
func WriteModel(path string, system *polytope.System) error {
	if err := CheckWritable(path); err != nil {
		return err
	}
	write := modelWriters[strings.ToLower(filepath.Ext(path))]
	return output.Write(path, func(w io.Writer) error { return write(w, system) })
}

// CheckWritable reports whether [WriteModel] knows the format that path names.
func CheckWritable(path string) error {
	if modelWriters[strings.ToLower(filepath.Ext(path))] == nil {
		return fault.Invalid("cannot write %s: a model is written as one of %s", path, extensions(modelWriters))
	}
	return nil
}

// nameAfter gives a system that has no name that of its file.
func nameAfter(path string, system *polytope.System) {
	if system.Name == "" {
		file, _ := input.Split(path)
		name := strings.TrimSuffix(filepath.Base(file), ".gz")
		system.Name = strings.TrimSuffix(name, filepath.Ext(name))
	}
}

func extensions[F any](formats map[string]F) string {
	return strings.Join(slices.Sorted(maps.Keys(formats)), ", ")
}
