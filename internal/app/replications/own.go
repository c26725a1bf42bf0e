package replications

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// isOwn reports whether a text starts as those that [Log.Copy] writes.
func isOwn(text []byte) bool {
	for bytes.HasPrefix(text, []byte(remarkMark)) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return bytes.HasPrefix(text, []byte(strings.Join(headings, ",")))
}

// readOwn reads such a text.
func (b *builder) readOwn(text []byte) error {
	for bytes.HasPrefix(text, []byte(remarkMark)) {
		var remark []byte
		remark, text, _ = bytes.Cut(text, []byte("\n"))
		b.remarks = append(b.remarks, string(remark))
	}
	header, _, _ := bytes.Cut(text, []byte("\n"))
	if err := checkWhole(text, string(header)); err != nil {
		return err
	}
	rows := csv.NewReader(bytes.NewReader(text))
	rows.ReuseRecord = true
	cells, err := rows.Read()
	if err != nil {
		return err
	}
	for b.ownHeadings = slices.Clone(cells[len(headings):]); ; {
		if cells, err = rows.Read(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := b.addOwn(cells); err != nil {
			line, _ := rows.FieldPos(0)
			return fmt.Errorf("line %d: %w", len(b.remarks)+line, err)
		}
	}
}

func (b *builder) addOwn(cells []string) (err error) {
	var whole [3]uint64
	for k, j := range []int{1, 2, 4} {
		if whole[k], err = parseWhole(cells[j]); err != nil {
			return err
		}
	}
	r := b.replication(whole)
	if r.System, err = b.system(nameIn(cells[0])); err != nil {
		return err
	}
	if r.Value = math.NaN(); cells[3] != "" {
		if r.Value, err = strconv.ParseFloat(cells[3], 64); err != nil || math.IsNaN(r.Value) || math.IsInf(r.Value, 0) {
			return fmt.Errorf("%.60q is not a finite number", cells[3])
		}
	}
	b.add(r, cells[len(headings):])
	return nil
}
