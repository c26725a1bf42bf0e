// Package result declares what each task finds, once: a struct whose JSON is what
// --json prints, Python returns and 'carom report' reads, and which writes its own
// summary for a person.
package result

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/nullable"
)

// Result is a pointer to one of this package's structs. Its kind is the struct's
// name in lower case, so a struct's name is part of the stored format.
type Result interface {
	// WriteText writes the summary that a person reads.
	WriteText(w io.Writer)
}

// Number is a figure that may be undefined or infinite.
type Number = nullable.Float

func kindOf(r Result) string { return strings.ToLower(reflect.TypeOf(r).Elem().Name()) }

// Encode writes a result as one line of JSON, with its kind first.
func Encode(w io.Writer, r Result) error {
	object, err := json.Marshal(r)
	if err == nil {
		_, err = fmt.Fprintf(w, "{%q:%q,%s\n", "kind", kindOf(r), object[1:])
	}
	return err
}

// orderedObject encodes an object whose keys keep their order, as a map's would not.
func orderedObject(size int, member func(k int) (key string, value any)) ([]byte, error) {
	members := make([][]byte, size)
	for k := range members {
		key, value := member(k)
		name, _ := json.Marshal(key) // any string can be marshalled
		text, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		members[k] = slices.Concat(name, []byte(":"), text)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// ErrOtherKind says that some JSON is none of the results that were asked for.
var ErrOtherKind = errors.New("the JSON is another kind of result")

// Decode fills in whichever of the blank results is of the text's kind, and returns it.
func Decode(text []byte, blanks ...Result) (Result, error) {
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(text, &keys); err != nil {
		return nil, fmt.Errorf("not one JSON object, as --json prints: %w", err)
	}
	var kind string
	if json.Unmarshal(keys["kind"], &kind) != nil {
		kind = kindInVersion1(keys)
	}
	for _, blank := range blanks {
		if kindOf(blank) == kind {
			return blank, json.Unmarshal(text, blank)
		}
	}
	return nil, ErrOtherKind
}

// kindInVersion1 tells results that name no kind apart by a key that each alone has.
func kindInVersion1(keys map[string]json.RawMessage) string {
	for key, blank := range map[string]Result{
		"log_interval": new(Volume), "stationary": new(Mixing), "mean_meeting_time": new(Coupling), "standings": new(Selection), "run_values": new(Annealing),
	} {
		if keys[key] != nil {
			return kindOf(blank)
		}
	}
	return ""
}
