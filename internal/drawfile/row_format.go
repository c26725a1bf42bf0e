package drawfile

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/drawfile/decimal"
)

// rowFormatter turns rows into text. In a metabolic model many columns never
// change and many more equal another up to sign. Such columns share a slot with
// the text of their magnitude, until a row shows that they differ after all.
type rowFormatter struct {
	separator byte
	slots     []int32 // by column
	// The first slots are constant. Each of the rest follows one of the leaders.
	leaders    []int32
	magnitudes []float64
	texts      []decimal.Text
	lines      []byte
}

func newRowFormatter(width int, separator byte) *rowFormatter {
	return &rowFormatter{separator: separator, slots: make([]int32, width)}
}

// format returns the lines of whole rows, which are valid until the next call.
func (f *rowFormatter) format(rows []float64) []byte {
	width := len(f.slots)
	if f.texts == nil {
		f.plan(rows[:width], rows[len(rows)-width:])
	}
	f.lines = f.lines[:0]
	for row := range slices.Chunk(rows, width) {
		constants := len(f.magnitudes) - len(f.leaders)
		changing := f.magnitudes[constants:]
		for k, j := range f.leaders {
			changing[k] = math.Abs(row[j])
		}
		decimal.Format(f.texts[constants:], changing)
		for !f.appendLine(row) {
			f.separate(row)
		}
	}
	return f.lines
}

// plan guesses from two rows which columns can share a slot.
func (f *rowFormatter) plan(first, last []float64) {
	known := make(map[[2]float64]int32)
	for _, constant := range []bool{true, false} {
		for j := range first {
			key := [2]float64{math.Abs(first[j]), math.Abs(last[j])}
			if (key[0] == key[1]) != constant {
				continue
			}
			slot, shared := known[key]
			if !shared {
				slot = f.addSlot(j, key[0], constant)
			}
			known[key], f.slots[j] = slot, slot
		}
	}
}

// separate gives a slot of its own to each column that has left its company.
func (f *rowFormatter) separate(row []float64) {
	for j := range row {
		if magnitude := math.Abs(row[j]); math.Float64bits(magnitude) != math.Float64bits(f.magnitudes[f.slots[j]]) {
			f.slots[j] = f.addSlot(j, magnitude, false)
		}
	}
}

func (f *rowFormatter) addSlot(column int, magnitude float64, constant bool) int32 {
	slot := len(f.texts)
	f.magnitudes, f.texts = append(f.magnitudes, magnitude), append(f.texts, decimal.Text{})
	decimal.Format(f.texts[slot:], f.magnitudes[slot:])
	if !constant {
		f.leaders = append(f.leaders, int32(column))
	}
	return int32(slot)
}

// appendLine adds nothing, and returns false, if a column differs from its slot.
func (f *rowFormatter) appendLine(row []float64) bool {
	const signBit, widest = 1 << 63, 32
	at, separator := len(f.lines), f.separator
	lines := slices.Grow(f.lines, len(row)*widest)[:at+len(row)*widest]
	slots, magnitudes, texts := f.slots[:len(row)], f.magnitudes, f.texts[:len(f.magnitudes)]
	for j, x := range row {
		bits, slot := math.Float64bits(x), slots[j]
		if bits&^signBit != math.Float64bits(magnitudes[slot]) {
			return false
		}
		// The sign is always written, and overwritten unless it is wanted.
		cell, text, sign := (*[widest]byte)(lines[at:at+widest]), &texts[slot], int(bits>>63)
		cell[0] = '-'
		*(*[16]byte)(cell[sign:]) = [16]byte(text.Bytes[:])
		binary.LittleEndian.PutUint64(cell[sign+16:], binary.LittleEndian.Uint64(text.Bytes[16:]))
		cell[(sign+text.Length)&(widest-1)] = separator
		at += sign + text.Length + 1
	}
	lines[at-1] = '\n'
	f.lines = lines[:at]
	return true
}
