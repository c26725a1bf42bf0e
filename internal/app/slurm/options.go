package slurm

import (
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/lazy"
)

// options are a user's options for sbatch.
type options struct {
	// others go to every job as they are.
	others []string
	// largest is the most elements that an array may have, and throttle is empty or
	// "%N", the most that may run at once.
	largest  int
	throttle string
}

var (
	arrayOption = lazy.Regexp(`^(?:--array=|-a ?)(.*)$`)
	arrayValue  = lazy.Regexp(`^(?:(\d{1,9})-(\d{1,9}))?(%[1-9]\d*)?$`)
)

// CheckOptions refuses what cannot be passed to sbatch.
func CheckOptions(given []string) error {
	_, err := parseOptions(given)
	return err
}

// parseOptions takes --array apart, since each stage has an array of its own size
// and the last job has none.
func parseOptions(given []string) (options, error) {
	o := options{largest: maxArray}
	for _, option := range given {
		array := arrayOption().FindStringSubmatch(option)
		if !strings.HasPrefix(option, "-") {
			return o, fault.Invalid("%q is not an option of sbatch; give each in one piece, such as --time=2:00:00", option)
		} else if array == nil {
			o.others = append(o.others, option)
			continue
		}
		parts := arrayValue().FindStringSubmatch(array[1])
		if parts != nil && parts[1] != "" {
			first, _ := strconv.Atoi(parts[1])
			last, _ := strconv.Atoi(parts[2])
			o.largest = last - first + 1
		}
		if parts == nil || o.largest < 1 {
			return o, fault.Invalid("%q is not of the form --array=1-50, --array=1-50%%10 or --array=%%10; the elements share all the tasks", option)
		}
		o.throttle = parts[3]
	}
	return o, nil
}
