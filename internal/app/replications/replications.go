// Package replications reads and writes the outcomes of simulated systems as CSV.
//
// A long table has a row for each replication, with the columns system and value,
// and optionally replication and seed. A wide table has a column for each system,
// headed by its name. [Log.Copy] writes the long form.
package replications

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/internal/suggest"
	"github.com/carom-mc/carom/selection"
)

// NoSeed stands for a seed that the file does not give.
const NoSeed = math.MaxUint64

// maxGaps bounds the replications that are missing between those in a file.
const maxGaps = 20_000_000

// Log is the content of a file of replications.
type Log struct {
	// Names lists the systems: whole numbers in rising order, other names as they
	// first appear.
	Names []string
	// Rows holds the replications that have a value, or a cell of the user's own.
	Rows []selection.Replication
	// Values holds the same as [selection.Problem.Recorded] takes them.
	Values [][]float64
	// CommonSeeds says that two systems share a seed in the same replication.
	CommonSeeds bool
	// RunSeed is the seed of the run that wrote the file, or [NoSeed].
	RunSeed uint64
	// Notes names the rows that are commented out.
	Notes []string

	// remarks are the file's titles and comments.
	remarks []string
	// own holds, by row, the cells of the user's own columns. It is nil if there are none.
	own         [][]string
	ownHeadings []string
}

// Made counts the replications that have a value.
func (l *Log) Made() (count int) {
	for _, r := range l.Rows {
		if !math.IsNaN(r.Value) {
			count++
		}
	}
	return count
}

// builder collects rows. Until they are numbered, Number holds the file's own
// replication number, or -1.
type builder struct {
	Log
	// index finds a system by its name, and failing that by the name's spelling.
	index map[string]int
	fixed bool // whether the names were given beforehand
}

func newBuilder(names []string) *builder {
	b := &builder{Log: Log{Names: names, RunSeed: NoSeed}, index: map[string]int{}, fixed: names != nil}
	for i, name := range names {
		b.index[table.Spelling(name)] = i
	}
	for i, name := range names {
		b.index[name] = i
	}
	return b
}

func (b *builder) add(r selection.Replication, own []string) {
	if b.Rows = append(b.Rows, r); len(own) > 0 {
		b.own = append(b.own, slices.Clone(own))
	}
}

// dropBlanks leaves out the rows that only ask for a replication.
func (b *builder) dropBlanks() {
	kept := 0
	for i, r := range b.Rows {
		if math.IsNaN(r.Value) && (b.own == nil || strings.Join(b.own[i], "") == "") {
			continue
		}
		if b.Rows[kept] = r; b.own != nil {
			b.own[kept] = b.own[i]
		}
		kept++
	}
	b.Rows = b.Rows[:kept]
}

func (b *builder) system(name string) (int, error) {
	if i, known := b.index[name]; known {
		return i, nil
	}
	if i, known := b.index[table.Spelling(name)]; known {
		return i, nil
	}
	if b.fixed {
		return 0, fmt.Errorf("%.60q is not one of the %d systems%s", name, len(b.Names), suggest.Hint(name, b.Names))
	}
	if err := checkName(name); err != nil {
		return 0, err
	}
	b.index[table.Spelling(name)] = len(b.Names)
	b.Names = append(b.Names, name)
	return len(b.Names) - 1, nil
}

func (b *builder) finish() (*Log, error) {
	if len(b.Names) < 2 {
		return nil, fmt.Errorf("a selection needs at least 2 systems, and this has replications of %d", len(b.Names))
	}
	if !b.fixed {
		b.sortNumberedSystems()
	}
	if b.RunSeed == NoSeed || slices.ContainsFunc(b.Rows, func(r selection.Replication) bool { return r.Number < 1 }) {
		b.renumber()
	} else {
		// A run's own numbers fix its seeds, so their gaps stay open.
		for i := range b.Rows {
			b.Rows[i].Number--
		}
	}
	b.CommonSeeds = sharesSeeds(b.Rows)
	b.dropBlanks()
	return &b.Log, b.tabulate()
}

func (b *builder) sortNumberedSystems() {
	numbers := map[string]int{}
	for _, name := range b.Names {
		number, err := strconv.Atoi(name)
		if err != nil {
			return
		}
		numbers[name] = number
	}
	before := slices.Clone(b.Names)
	slices.SortStableFunc(b.Names, func(x, y string) int { return cmp.Compare(numbers[x], numbers[y]) })
	for i, name := range b.Names {
		b.index[name] = i
	}
	for i, r := range b.Rows {
		b.Rows[i].System = b.index[before[r.System]]
	}
}

// renumber numbers the replications from 0. Where the systems share their
// replication numbers or seeds, equal ones get equal numbers, so that a gap does
// not put common random numbers out of step.
func (b *builder) renumber() {
	counts, ranks := make([]int, len(b.Names)), map[uint64]int{}
	longest, numbered, seeded := 0, true, true
	for _, r := range b.Rows {
		counts[r.System]++
		longest, numbered, seeded = max(longest, counts[r.System]), numbered && r.Number >= 0, seeded && r.Seed != NoSeed
	}
	key := func(r selection.Replication) uint64 {
		if numbered {
			return uint64(r.Number)
		}
		return r.Seed
	}
	for _, r := range b.Rows {
		if _, seen := ranks[key(r)]; !seen {
			ranks[key(r)] = len(ranks)
		}
	}
	if numbered {
		for rank, number := range slices.Sorted(maps.Keys(ranks)) {
			ranks[number] = rank
		}
	}
	shared := (numbered || seeded) && len(ranks) < len(b.Rows) && len(ranks) <= 2*longest
	clear(counts)
	for i, r := range b.Rows {
		b.Rows[i].Number = counts[r.System]
		if counts[r.System]++; shared {
			b.Rows[i].Number = ranks[key(r)]
		}
	}
}

func sharesSeeds(rows []selection.Replication) bool {
	first := map[int]selection.Replication{}
	for _, r := range rows {
		if earlier, seen := first[r.Number]; !seen || earlier.Seed == NoSeed {
			first[r.Number] = r
		} else if earlier.Seed == r.Seed && earlier.System != r.System {
			return true
		}
	}
	return false
}

func (l *Log) tabulate() error {
	l.Values = make([][]float64, len(l.Names))
	room := len(l.Rows) + maxGaps
	for _, r := range l.Rows {
		if math.IsNaN(r.Value) {
			continue
		}
		values := l.Values[r.System]
		if room -= max(0, r.Number+1-len(values)); room < 0 {
			return fmt.Errorf("replication %d of system %.60q leaves more than %d missing before it", r.Number+1, l.Names[r.System], maxGaps)
		}
		for len(values) <= r.Number {
			values = append(values, math.NaN())
		}
		if earlier := values[r.Number]; !math.IsNaN(earlier) {
			return fmt.Errorf("system %.60q has the same replication number or seed twice, with the values %v and %v", l.Names[r.System], earlier, r.Value)
		}
		values[r.Number] = r.Value
		l.Values[r.System] = values
	}
	return nil
}
