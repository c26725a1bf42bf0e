package batch

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/suggest"
	"github.com/carom-mc/carom/polytope"
)

// MaxTasks limits the conditions times their shards.
const MaxTasks = 1_000_000

// Combine pairs each model with each row, unless the row names its own model. The
// shared flags come first, so that a row's own override them or add to them.
func Combine(models []string, rows []Row, shared []string, seed uint64) ([]Condition, error) {
	if len(rows) == 0 {
		rows = []Row{{}}
	}
	if len(rows)*max(len(models), 1) > MaxTasks {
		return nil, fault.Invalid("a batch can have at most %d conditions", MaxTasks)
	}
	rows = toldApart(rows)
	var conditions []Condition
	origins := make(map[string]string)
	for _, row := range rows {
		chosen := models
		if row.Model != "" {
			chosen = []string{row.Model}
		}
		if len(chosen) == 0 {
			return nil, fault.Invalid("line %d of the table names no model, and the command gives none", row.Line)
		}
		for _, model := range chosen {
			c := Condition{Name: row.nameFor(model, len(chosen) > 1), Model: model, Flags: slices.Concat(shared, row.Flags), line: row.Line, row: row.nameFor(model, false)}
			// Some file systems do not tell letter case apart.
			key, origin := strings.ToLower(c.Name), row.describe(model)
			if earlier, taken := origins[key]; taken {
				return nil, fault.Invalid("%s and %s would both be called %q; tell them apart in a table's name column", earlier, origin, c.Name)
			}
			// A seed that follows from the name stays as rows are added or sorted.
			origins[key], c.Seed = origin, seed^uint64(crc32.ChecksumIEEE([]byte(c.Name)))
			conditions = append(conditions, c)
		}
	}
	return conditions, nil
}

// toldApart renames the rows whose own names differ only in what a file's name
// cannot hold, such as +O2 and -O2.
func toldApart(rows []Row) []Row {
	rows = slices.Clone(rows)
	signs := strings.NewReplacer("+", " plus ", "-", " minus ", "−", " minus ", "<", " below ", ">", " above ")
	for _, rename := range []func(string) string{
		signs.Replace,
		func(name string) string { return fmt.Sprintf("%s %08x", name, crc32.ChecksumIEEE([]byte(name))) },
	} {
		first, clashes := map[string]string{}, map[string]bool{}
		key := func(row Row) string { return strings.ToLower(fileName(row.Name)) }
		for _, row := range rows {
			if name, seen := first[key(row)]; !seen || name == "" {
				first[key(row)] = row.Name
			} else if row.Name != "" && !strings.EqualFold(name, row.Name) {
				clashes[key(row)] = true
			}
		}
		for i, row := range rows {
			if clashes[key(row)] && row.Name != "" && row.Name != fileName(row.Name) {
				rows[i].Name = rename(row.Name)
			}
		}
	}
	return rows
}

// Without returns the condition with one gene knocked out, under the given name.
func (c Condition) Without(gene polytope.Gene, id, name string, seed uint64) Condition {
	c.Name, c.Flags, c.Gene = fileName(name), append(slices.Clip(c.Flags), "--knockout="+id), gene
	c.Seed = seed ^ uint64(crc32.ChecksumIEEE([]byte(c.Name)))
	return c
}

// Refer makes the condition of a name the reference of the rest. Where a table's row is
// paired with several models, each model has its own.
func Refer(conditions []Condition, name string) error {
	byModel, names, general := make(map[string]string), make([]string, len(conditions)), ""
	for i, c := range conditions {
		if names[i] = c.Name; c.Name == name || c.Name == fileName(name) && general == "" {
			general = c.Name
		} else if c.row == fileName(name) {
			byModel[c.Model] = c.Name
		}
	}
	if general == "" && len(byModel) == 0 {
		return fault.Invalid("no condition is named %q%s", name, suggest.Hint(name, names))
	}
	for i, c := range conditions {
		conditions[i].Reference = cmp.Or(general, byModel[c.Model])
	}
	return nil
}

// Line returns the line of the table that a new condition comes from, or zero.
func (c Condition) Line() int { return c.line }

func (r Row) describe(model string) string {
	if r.Line == 0 {
		return model
	}
	return fmt.Sprintf("line %d of the table", r.Line)
}

// nameFor names the row's condition on a model, after its edits if it has no name.
func (r Row) nameFor(model string, amongSeveral bool) string {
	var values []string
	for _, flag := range r.Flags {
		_, value, _ := strings.Cut(flag, "=")
		values = append(values, value)
	}
	name := cmp.Or(r.Name, strings.Join(values, "_"))
	if amongSeveral || name == "" || r.Name == "" && r.Model != "" {
		file, part, _ := strings.Cut(filepath.Base(model), ":")
		file = strings.TrimSuffix(file, ".gz")
		name = strings.Join([]string{strings.TrimSuffix(file, filepath.Ext(file)), part, name}, " ")
	}
	return fileName(name)
}

// fileName keeps what is safe in a file's name on any system, and in a shell.
func fileName(name string) string {
	const longest = 120 // bytes
	name = strings.Join(strings.FieldsFunc(norm.NFC.String(name), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && !strings.ContainsRune("._-+", r)
	}), "_")
	if len(name) > longest {
		name = fmt.Sprintf("%s-%08x", strings.ToValidUTF8(name[:longest], ""), crc32.ChecksumIEEE([]byte(name)))
	}
	return cmp.Or(strings.Trim(name, ".-+"), "condition")
}
