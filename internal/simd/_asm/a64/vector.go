package a64

import (
	"fmt"
	"log"
)

// Floating-point arithmetic. FMLA adds a·b to dst and FMLS subtracts it, with one
// rounding. FABD is |a − b|. FCMGT sets every bit of the elements where a > b.
// FADDP and FMAXP combine neighbours, those of a into the low half of dst.

func FADD(dst, a, b V)  { ternary("fadd", 0x4e20d400, dst, a, b) }
func FSUB(dst, a, b V)  { ternary("fsub", 0x4ea0d400, dst, a, b) }
func FMUL(dst, a, b V)  { ternary("fmul", 0x6e20dc00, dst, a, b) }
func FDIV(dst, a, b V)  { ternary("fdiv", 0x6e20fc00, dst, a, b) }
func FMLA(dst, a, b V)  { ternary("fmla", 0x4e20cc00, dst, a, b) }
func FMLS(dst, a, b V)  { ternary("fmls", 0x4ea0cc00, dst, a, b) }
func FMAX(dst, a, b V)  { ternary("fmax", 0x4e20f400, dst, a, b) }
func FMIN(dst, a, b V)  { ternary("fmin", 0x4ea0f400, dst, a, b) }
func FABD(dst, a, b V)  { ternary("fabd", 0x6ea0d400, dst, a, b) }
func FCMGT(dst, a, b V) { ternary("fcmgt", 0x6ea0e400, dst, a, b) }
func FADDP(dst, a, b V) { ternary("faddp", 0x6e20d400, dst, a, b) }
func FMAXP(dst, a, b V) { ternary("fmaxp", 0x6e20f400, dst, a, b) }
func FNEG(dst, a V)     { unary("fneg", 0x6ea0f800, dst, a) }
func FSQRT(dst, a V)    { unary("fsqrt", 0x6ea1f800, dst, a) }

// The same with one element as the second factor, which spares a broadcast.

func FMULBy(dst, a V, b Element) { byElement("fmul", 0x4f809000, dst, a, b) }
func FMLABy(dst, a V, b Element) { byElement("fmla", 0x4f801000, dst, a, b) }
func FMLSBy(dst, a V, b Element) { byElement("fmls", 0x4f805000, dst, a, b) }

// Integer arithmetic, named apart from that of general registers by a V. ZIP1
// interleaves the low halves of a and b, and ZIP2 the high ones.

func VADD(dst, a, b V) { ternary("add", 0x4ea08400, dst, a, b) }
func VSUB(dst, a, b V) { ternary("sub", 0x6ea08400, dst, a, b) }
func ZIP1(dst, a, b V) { ternary("zip1", 0x4e803800, dst, a, b) }
func ZIP2(dst, a, b V) { ternary("zip2", 0x4e807800, dst, a, b) }

// Bitwise operations. BIT copies the bits of src that are set in mask.

func ORR(dst, a, b V)      { bitwise("orr", 0x4ea01c00, dst, a, b) }
func EOR(dst, a, b V)      { bitwise("eor", 0x6e201c00, dst, a, b) }
func BIT(dst, src, mask V) { bitwise("bit", 0x6ea01c00, dst, src, mask) }
func VMOV(dst, src V)      { ORR(dst, src, src) }

// SHL shifts each element to the left.
func SHL(dst, a V, bits int) {
	word(0x4f005400|(int(dst.shape)+bits)<<16|a.number<<5, dst, "shl %v, %v, #%d", dst, a, bits)
}

// SSHR shifts each signed element to the right.
func SSHR(dst, a V, bits int) {
	word(0x4f000400|(2*int(dst.shape)-bits)<<16|a.number<<5, dst, "sshr %v, %v, #%d", dst, a, bits)
}

// USHR shifts each unsigned element to the right.
func USHR(dst, a V, bits int) {
	word(0x6f000400|(2*int(dst.shape)-bits)<<16|a.number<<5, dst, "ushr %v, %v, #%d", dst, a, bits)
}

// FCVTL widens the singles in the low (0) or the high (1) half of a.
func FCVTL(dst, a V, half int) {
	word(0x0e617800|half<<30|a.number<<5, dst, "fcvtl%s %v, v%d.%ds", []string{"", "2"}[half], dst, a.number, 2<<half)
}

// SCVTF converts signed integers to floating point.
func SCVTF(dst, a V) { unary("scvtf", 0x4e21d800, dst, a) }

// SXTL widens the signed integers in the low (0) or the high (1) half of a.
func SXTL(dst, a V, half int) {
	opcode := 0x0f00a400 | half<<30 | int(a.shape)<<16 | a.number<<5
	if half == 0 {
		word(opcode, dst, "sxtl %v, v%d.%d%s", dst, a.number, 64/a.shape, a.shape.letter())
	} else {
		word(opcode, dst, "sxtl2 %v, %v", dst, a)
	}
}

// DUP copies one element to all of dst.
func DUP(dst V, src Element) {
	place := (2*src.index + 1) * int(dst.shape) / 8
	word(0x4e000400|place<<16|src.of.number<<5, dst, "dup %v, %v", dst, src)
}

func unary(name string, opcode int, dst, a V) {
	word(opcode|sizeBit(dst, a)|a.number<<5, dst, "%s %v, %v", name, dst, a)
}

func ternary(name string, opcode int, dst, a, b V) {
	word(opcode|sizeBit(dst, a, b)|b.number<<16|a.number<<5, dst, "%s %v, %v, %v", name, dst, a, b)
}

func bitwise(name string, opcode int, dst, a, b V) {
	word(opcode|b.number<<16|a.number<<5, dst, "%s %v, %v, %v", name, dst.As(b16), a.As(b16), b.As(b16))
}

func byElement(name string, opcode int, dst, a V, b Element) {
	single := b.index * int(dst.shape/S4)
	opcode |= single>>1<<11 | single&1<<21
	word(opcode|sizeBit(dst, a, b.of)|b.of.number<<16|a.number<<5, dst, "%s %v, %v, %v", name, dst, a, b)
}

// sizeBit tells doubles from singles, of which the operands must all be one.
func sizeBit(operands ...V) int {
	shape := operands[0].shape
	for _, v := range operands {
		if v.shape != shape || shape < S4 {
			log.Panicf("the shapes of %v do not fit", operands)
		}
	}
	return int(shape/D2) << 22
}

func word(opcode int, dst V, format string, operands ...any) {
	emit(fmt.Sprintf("WORD $%#08x // ", opcode|dst.number) + fmt.Sprintf(format, operands...))
}
