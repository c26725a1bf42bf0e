package task

import (
	"strconv"

	"github.com/spf13/pflag"

	"github.com/carom-mc/carom/internal/fault"
)

// Optional is a number whose absence means something that no value does. It is a
// [pflag.Value].
type Optional struct {
	Value float64
	Given bool
}

// Set implements [pflag.Value].
func (o *Optional) Set(text string) (err error) {
	o.Value, err = strconv.ParseFloat(text, 64)
	o.Given = true
	return err
}

func (o *Optional) String() string { return strconv.FormatFloat(o.Value, 'g', -1, 64) }

// Type implements [pflag.Value].
func (*Optional) Type() string { return "float64" }

// RefuseZero fails if one of the named flags was given an empty text or a number
// that is not above zero, which a task would take for its default.
func RefuseZero(flags *pflag.FlagSet, names ...string) error {
	for _, name := range names {
		if !flags.Changed(name) {
			continue
		}
		value := flags.Lookup(name).Value
		number, _ := strconv.ParseFloat(value.String(), 64)
		switch isText := value.Type() == "string"; {
		case isText && value.String() == "":
			return fault.Invalid("--%s cannot be empty", name)
		case !isText && !(number > 0):
			return fault.Invalid("--%s must be above 0", name)
		}
	}
	return nil
}
