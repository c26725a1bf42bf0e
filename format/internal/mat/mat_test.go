package mat_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/carom-mc/carom/format/internal/mat"
	"github.com/carom-mc/carom/format/internal/modeltest"
	"github.com/carom-mc/carom/polytope"
)

// encoder writes MAT-files, with the codes of the format's specification.
type encoder struct{ order binary.ByteOrder }

func (e encoder) raw(data any) string {
	encoded, _ := binary.Append(nil, e.order, data)
	return string(encoded)
}

func (e encoder) element(kind uint32, data any) string {
	body := e.raw(data)
	if 0 < len(body) && len(body) <= 4 {
		return e.raw(uint32(len(body))<<16|kind) + body + strings.Repeat("\x00", 4-len(body))
	}
	return e.raw([]uint32{kind, uint32(len(body))}) + body + strings.Repeat("\x00", -len(body)&7)
}

func (e encoder) array(class uint32, name string, rows, columns int, content ...string) string {
	head := e.element(6, []uint32{class, 0}) + e.element(5, []int32{int32(rows), int32(columns)}) + e.element(1, []byte(name))
	return e.element(14, []byte(head+strings.Join(content, "")))
}

func (e encoder) dense(rows int, values ...float64) string {
	return e.array(6, "", rows, len(values)/rows, e.element(9, values))
}

func (e encoder) text(rows int, text string) string {
	units := utf16.Encode([]rune(text))
	return e.array(4, "", rows, len(units)/rows, e.element(4, units))
}

func (e encoder) cells(texts ...string) string {
	for k, text := range texts {
		texts[k] = e.text(1, text)
	}
	return e.array(1, "", len(texts), 1, texts...)
}

func (e encoder) structure(name string, fields map[string]string) string {
	var names, values string
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		names, values = names+field+strings.Repeat("\x00", 32-len(field)), values+fields[field]
	}
	return e.array(2, name, 1, 1, e.element(5, int32(32)), e.element(1, []byte(names)), values)
}

func (e encoder) compressed(variable string) string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = io.WriteString(w, variable)
	_ = w.Close()
	return e.raw([]uint32{15, uint32(packed.Len())}) + packed.String()
}

func (e encoder) file(variables ...string) string {
	return strings.Repeat(" ", 124) + e.raw([]uint16{0x0100, 'M'<<8 | 'I'}) + strings.Join(variables, "")
}

// branch is a metabolite that one reaction makes and two use, with some fields changed.
func (e encoder) branch(name string, changes map[string]string) string {
	fields := map[string]string{
		"S":     e.array(5, "", 1, 3, e.element(5, []int32{0, 0, 0}), e.element(5, []int32{0, 1, 2, 3}), e.element(9, []float64{1, -1, -1})),
		"lb":    e.array(6, "", 3, 1, e.element(1, []int8{-1, 0, 0})),
		"ub":    e.array(6, "", 3, 1, e.element(4, []uint16{10, 1000, 1000})),
		"rxns":  e.cells("in", "o1", "ö2"),
		"mets":  e.cells("a"),
		"other": e.structure("", map[string]string{"inner": e.dense(1, 1)}),
	}
	maps.Copy(fields, changes)
	return e.structure(name, fields)
}

var little = encoder{binary.LittleEndian}

func changed(changes map[string]string) string { return little.file(little.branch("model", changes)) }

const (
	variables = "in[-1,10] o1[0,1000] ö2[0,1000]"
	balance   = " | a: 1in -1o1 -1ö2 [0,0]"
)

func TestStorage(t *testing.T) {
	for _, e := range []encoder{little, {binary.BigEndian}} {
		modeltest.Reads(t, mat.Read, e.file(e.branch("anyName", nil)), variables+balance)
		modeltest.Reads(t, mat.Read, e.file(e.compressed(e.dense(1, 7)), e.compressed(e.branch("m", map[string]string{
			"S": e.dense(1, 1, -1, -1), "rxns": e.text(3, "ioön12"),
		}))), variables+balance)
	}
}

func TestFields(t *testing.T) {
	e := little
	for want, changes := range map[string]map[string]string{
		variables + balance + " | : 1o1 -1ö2 [2,+Inf]": {"C": e.dense(1, 0, 1, -1), "d": e.dense(1, 2), "dsense": e.text(1, "G")},
		variables + " | a: 1in -1o1 -1ö2 [-Inf,4]":     {"b": e.dense(1, 4), "csense": e.cells("L")},
		variables + " | a: 1in -1o1 -1ö2 [1,2]":        {"b": e.dense(1, 1, 2)},
		variables:                                      {"unconstrained": e.dense(1, 1)},
		variables + balance + " | max 1o1":             {"c": e.dense(3, 0, 1, 0)},
		variables + balance + " | min 1o1":             {"c": e.dense(3, 0, 1, 0), "osenseStr": e.text(1, "min")},
		variables + balance + " | min 2o1":             {"c": e.dense(3, 0, 2, 0), "osense": e.dense(1, 1)},
		variables + balance + " | : 1in [0,+Inf]":      {"A": e.dense(2, 1, 1, -1, 0, -1, 0), "csense": e.text(2, "EG")},
		"in[-1,10]{(g and h) or h} o1[0,1000] ö2[0,1000]" + balance: {
			"genes": e.cells("g", "h"), "rules": e.cells("(x(1) & x(2))|x(2)", "", ""),
		},
		variables + " w[0,3] | a: 1in -1o1 -1ö2 5w [0,0] | k: 1in 6w [2,2]": {
			"evars": e.cells("w"), "evarlb": e.dense(1, 0), "evarub": e.dense(1, 3), "E": e.dense(1, 5),
			"C": e.dense(1, 1, 0, 0), "D": e.dense(1, 6), "d": e.dense(1, 2), "dsense": e.text(1, "E"), "ctrs": e.cells("k"),
		},
	} {
		modeltest.Reads(t, mat.Read, changed(changes), want)
	}
}

func TestRepeatedIDs(t *testing.T) {
	modeltest.Reads(t, mat.Read, changed(map[string]string{"rxns": little.cells("r", "r", "r")}),
		strings.NewReplacer("in", "r", "o1", "r_2", "ö2", "r_3").Replace(variables+balance))
}

func TestSeveralModels(t *testing.T) {
	content := little.file(little.branch("first", nil), little.branch("second", map[string]string{"unconstrained": little.dense(1, 1)}))
	modeltest.Mentions(t, modeltest.Reads(t, mat.Read, content, variables+balance), ".mat:second")
	modeltest.Reads(t, func(r io.Reader) (*polytope.System, error) { return mat.ReadNamed(r, "second") }, content, variables)
}

func TestRefusals(t *testing.T) {
	e := little
	whole := e.file(e.compressed(e.branch("model", nil)))
	modeltest.Refuses(t, mat.Read, map[string]string{
		"text":                                                                    "not a MAT-file",
		strings.Repeat(" ", 124) + "\x00\x02IM":                                   "version 7.3",
		whole[:len(whole)-20]:                                                     "damaged",
		whole[:len(whole)-1] + "?":                                                "damaged",
		e.file(e.array(6, "answer", 0, 0)):                                        "(answer)",
		e.file(e.raw([]uint32{14, 3 << 30})):                                      "larger than the limit",
		changed(map[string]string{"ub": e.dense(1, 1, 2)}):                        "ub has 2 entries where 3 are needed",
		changed(map[string]string{"rxns": e.dense(1, 1, 2, 3)}):                   "cellstr",
		changed(map[string]string{"csense": e.text(1, "X")}):                      `csense(1) is "X"`,
		changed(map[string]string{"vartype": e.text(1, "CIC")}):                   "integer variables (o1)",
		changed(map[string]string{"E": e.dense(1, 1)}):                            "evarlb",
		changed(map[string]string{"C": e.dense(1, 0, 1, -1), "d": e.dense(1, 2)}): "no dsense",
		changed(map[string]string{"S": e.array(5, "", 1<<30, 1, e.element(5, []int32{}), e.element(5, []int32{0, 0}), e.element(9, []float64{}))}): "limit of 1000000 rows",
	})
}

func FuzzRead(f *testing.F) {
	e := little
	modeltest.Fuzz(f, mat.Read, changed(nil), e.file(e.compressed(e.branch("m", nil))), changed(map[string]string{
		"C": e.dense(1, 0, 1, -1), "d": e.dense(1, 2), "dsense": e.text(1, "G"), "genes": e.cells("g"), "rules": e.cells("x(1)", "", ""),
	}))
}
