package a64

import "fmt"

// Integer arithmetic. SUBS sets the flags, and SXTW extends the sign of
// the low 32 bits.

func MOV(dst X, src Integer)   { emit("MOVD", src, dst) }
func ADD(dst, a X, b Integer)  { emit("ADD", b, a, dst) }
func SUB(dst, a X, b Integer)  { emit("SUB", b, a, dst) }
func SUBS(dst, a X, b Integer) { emit("SUBS", b, a, dst) }
func MUL(dst, a, b X)          { emit("MUL", b, a, dst) }
func LSL(dst, a X, bits int)   { emit("LSL", Imm(bits), a, dst) }
func SXTW(dst, src X)          { emit("SXTW", src, dst) }

// Advance moves each pointer on by a number of bytes.
func Advance(bytes Integer, pointers ...X) {
	for _, pointer := range pointers {
		ADD(pointer, pointer, bytes)
	}
}

// Condition is what a branch asks of the flags, for signed numbers.
type Condition string

// The conditions.
const (
	Always Condition = ""
	LE     Condition = "LE"
	GT     Condition = "GT"
)

// Branches: on the flags, on a zero register, and on a zero bit.

func B(when Condition, label string) { emit("B"+string(when), label) }
func CBZ(x X, label string)          { emit("CBZ", x, label) }
func TBZ(x X, bit int, label string) { emit("TBZ", Imm(bit), x, label) }

// Loads and stores of general registers. The W forms load unsigned 32-bit numbers.

func LDR(dst X, src Mem)   { emit("MOVD", src, dst) }
func LDRW(dst X, src Mem)  { emit("MOVWU", src, dst) }
func LDP(a, b X, src Mem)  { emit("LDP", src, pair(a, b)) }
func LDPW(a, b X, src Mem) { emit("LDPW", src, pair(a, b)) }
func STR(src X, dst Mem)   { emit("MOVD", src, dst) }

// PRFM prefetches into the first-level cache.
func PRFM(src Mem) { emit("PRFM", src, "PLDL1KEEP") }

func pair(a, b any) string { return fmt.Sprintf("(%v, %v)", a, b) }
